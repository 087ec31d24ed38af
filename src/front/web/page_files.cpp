// In place of the file browser: the browser's own picker to open, and a download to save.
#include "document/folders.hpp"
#include "text/files.hpp"
#include "ui/files/file_browser.hpp"
#include "ui/files/file_features.hpp"
#include "ui/imgui_compat.hpp"
#include "ui/widgets.hpp"
#include "web/page.hpp"
#include "web/page_features.hpp"

#include <cstdlib>
#include <utility>

namespace carom {
namespace {

class PageFiles final : public Feature {
public:
    explicit PageFiles(Workspace& workspace) : workspace_(workspace) {}

    void open(FileRequest request) {
        if (is_open_) cancel();
        request_ = std::move(request);
        is_open_ = wants_name_field_ = request_.writing;
        name_ = request_.name;
        problem_.clear();
        request_frame(workspace_);
        if (request_.writing) return;
        std::string extensions;
        for (const std::string& extension : request_.extensions) extensions += extension + ",";
        page_pick_file(extensions.c_str());
    }

    void read(const std::filesystem::path& file) {
        if (request_.writing || !request_.chosen) return;
        try {
            std::exchange(request_, {}).chosen(file);
        } catch (const std::exception& error) {
            tell_error(workspace_, "Cannot open " + path_text(file.filename()), error.what());
        }
    }

    void update() override {
        if (!begin_dialog(request_.title, is_open_, {620, 0})) return;
        if (std::exchange(wants_name_field_, false)) ImGui::SetKeyboardFocusHere();
        text_field("File name", name_, "A name for the file", ImGui::GetContentRegionAvail().x);
        const bool entered = ImGui::IsItemDeactivated() && key_pressed(Key::enter);
        if (request_.options) request_.options();
        callout(problem_, ui_colors().error);
        const float buttons = px(200) + ImGui::GetStyle().ItemSpacing.x;
        ImGui::SetCursorPosX(ImGui::GetCursorPosX() + std::max(0.0F, ImGui::GetContentRegionAvail().x - buttons));
        if (button("Cancel", "Save nothing (Esc)", px(100))) is_open_ = false;
        ImGui::SameLine();
        const bool saves = primary_button("Download", "The file goes where this browser puts downloads", px(100));
        end_dialog();

        // Both may open the dialog anew, so they wait until it has been drawn.
        if (!is_open_) {
            cancel();
        } else if (saves || entered) {
            write();
        }
    }

    // Restored work names a folder of an earlier visit, and Save writes there.
    void scene_opened() override {
        std::error_code ignored;
        std::filesystem::create_directories(workspace_.scene_path.parent_path(), ignored);
    }

private:
    void cancel() {
        is_open_ = false;
        if (const std::function<void()> cancelled = std::exchange(request_, {}).cancelled) cancelled();
    }

    void write() {
        FileRequest request = std::exchange(request_, {});
        is_open_ = false;
        try {
            const std::unique_ptr<char, void (*)(void*)> folder(page_new_folder(), std::free);
            request.chosen(folder.get() / with_extension(path_from_text(file_name_for(name_)), request.extensions));
        } catch (const std::exception& error) {
            request_ = std::move(request);
            is_open_ = true;
            problem_ = error.what();
        }
        request_frame(workspace_);
    }

    Workspace& workspace_;
    FileRequest request_;
    bool is_open_ = false;
    bool wants_name_field_ = false;
    std::string name_;
    std::string problem_;
};

}  // namespace

std::unique_ptr<Feature> make_file_browser(Workspace& workspace) { return std::make_unique<PageFiles>(workspace); }

void browse_for_file(Workspace& workspace, FileRequest request) {
    find_feature<PageFiles>(workspace)->open(std::move(request));
}

void file_was_picked(Workspace& workspace, const std::filesystem::path& file) {
    find_feature<PageFiles>(workspace)->read(file);
}

}  // namespace carom
