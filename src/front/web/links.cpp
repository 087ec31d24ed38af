// Links that hold a whole scene. The page packs and unpacks them.
#include "scene/lab.hpp"
#include "scene/scene_file.hpp"
#include "text/files.hpp"
#include "ui/files/workspace_host.hpp"
#include "web/page.hpp"
#include "web/page_features.hpp"

namespace carom {
namespace {

class Links final : public Feature {
public:
    explicit Links(Workspace& workspace) : workspace_(workspace) {}

    std::vector<Action> actions() override {
        return {{Menu::scene, 39, "Share as a link…", "", [this] { share(); }},
                {Menu::help, 11, "Carom in a browser", "", page_show_differences}};
    }

    bool open_other_file(const std::filesystem::path& file) override {
        if (file != link_file) return false;
        try {
            Scene scene = parse_scene(read_text_file(file), "its scene");
            linked_name_ = scene.name;
            workspace_.panel_to_show.clear();  // at the start, the playground has just asked for its own
            open_scene(workspace_, std::move(scene));
        } catch (const InputError& error) {
            tell_error(workspace_, "Cannot open the link", error.what());
        }
        std::error_code ignored;
        std::filesystem::remove(file, ignored);
        return true;
    }

    // The address must not go on naming a scene that has been left. Typing a student number opens the same one afresh.
    void scene_opened() override {
        if (!linked_name_ || (workspace_.scene_path.empty() && workspace_.session.scene().name == linked_name_)) return;
        linked_name_.reset();
        page_forget_link();
    }

private:
    void share() {
        try {
            Scene scene = workspace_.session.scene_at_start();
            WorkspaceHost(workspace_).add_view(scene);
            // A teacher's own version would give a lab's answers away.
            if (is_lab(scene) && !scene.lab.is_students_copy) scene = students_copy(std::move(scene));
            const std::string text = scene_text(scene);
            parse_scene(text, "the scene");  // as saving does, so that no link is given that would not open
            workspace_.session.transport().pause();
            page_show_link(text.c_str(), scene.lab.is_students_copy);
        } catch (const InputError& error) {
            tell_error(workspace_, "No link can be made", error.what());
        }
    }

    Workspace& workspace_;
    std::optional<std::string> linked_name_;
};

}  // namespace

std::unique_ptr<Feature> make_links(Workspace& workspace) { return std::make_unique<Links>(workspace); }

}  // namespace carom
