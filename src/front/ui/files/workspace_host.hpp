// The window's side of a Document.
#pragma once

#include "document/document.hpp"
#include "ui/workspace.hpp"

namespace carom {

class WorkspaceHost final : public DocumentHost {
public:
    explicit WorkspaceHost(Workspace& workspace) : workspace_(workspace) {}

    const std::filesystem::path& scene_path() const override { return workspace_.scene_path; }
    Preferences& preferences() override { return workspace_.preferences; }
    void add_view(Scene& scene) const override;
    void open(Scene scene, const std::filesystem::path& file, bool keeps_camera) override;
    void saved(const std::filesystem::path& file, Target what) override;
    void copy_failed(const std::string& cause) override;

private:
    Workspace& workspace_;
};

}  // namespace carom
