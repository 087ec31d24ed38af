// The Scene menu, and the questions that keep work from being lost.
#include "document/document.hpp"
#include "document/folders.hpp"
#include "platform/system.hpp"
#include "render/data_files.hpp"
#include "text/files.hpp"
#include "text/words.hpp"
#include "ui/files/file_browser.hpp"
#include "ui/files/file_features.hpp"
#include "ui/files/question.hpp"
#include "ui/files/workspace_host.hpp"
#include "ui/status.hpp"
#include "ui/widgets.hpp"

#include <utility>

namespace carom {
namespace {

namespace fs = std::filesystem;

using NextStep = std::function<void()>;

std::string quoted_file_name(const fs::path& file) { return in_quotes(path_text(file.filename())); }

std::string where_work_came_from(const WorkCopy& copy) {
    if (copy.file().empty()) return "It has no file yet.";
    if (runs_in_browser) return "It came from " + quoted_file_name(copy.file()) + ".";
    std::string origin = "Its file is " + quoted_file_name(copy.file()) + ", in " +
                         printable(path_text(copy.file().parent_path())) + ".";
    const FileChange change = change_since(copy.file(), copy.fingerprint());
    if (change == FileChange::none) return origin;
    return origin +
           (change == FileChange::changed ? " That file has changed since." : " That file may have changed since.") +
           " Restoring leaves it as it is.";
}

class SceneKeeper final : public Feature {
public:
    explicit SceneKeeper(Workspace& workspace)
        : workspace_(workspace),
          session_(workspace.session),
          host_(workspace),
          document_(session_, host_, {config_folder(), state_folder(), scenes_folder()}),
          left_behind_(document_.work_left_behind()) {}

    std::vector<Action> actions() override {
        return {{Menu::scene, 10, "New", "Ctrl+N", [this] { once_saved([this] { start_new(); }); }},
                {Menu::scene, 11, "Open…", "Ctrl+O", [this] { browse(); }},
                {.menu = Menu::scene, .order = 12, .label = "Open recent", .submenu = [this] { draw_recent(); }},
                {Menu::scene, 30, "Save", "Ctrl+S", [this] { save({}); }},
                {Menu::scene, 31, "Save as…", "Ctrl+Shift+S", [this] { save_as({}); }},
                {Menu::scene, 32, "Save a copy of this moment…", "", [this] { save_moment_aside(); }},
                {Menu::scene, 33, "Go back to the saved file", "",
                 [this] { once_saved([this] { open_scene_file(workspace_, fs::path(workspace_.scene_path)); }); },
                 [this] { return !workspace_.scene_path.empty(); }}};
    }

    void update() override {
        // Neither may pull the scene from under a dialog or a drag.
        if (!is_dialog_open() && !question_.is_open() && !ImGui::IsAnyItemActive()) {
            if (std::exchange(changed_on_disk_, false)) {
                reload_or_ask();
            } else if (!left_behind_.empty()) {
                offer_work_back();
            }
        }
        question_.draw();
        if (!question_.is_open()) on_offer_.reset();
    }

    void tick() override {
        if (workspace_.is_quitting) return;
        const bool was_current = document_.copy_is_current();
        document_.keep_copy();
        changed_on_disk_ = document_.changed_on_disk() || changed_on_disk_;
        const bool has_news = changed_on_disk_ || (!left_behind_.empty() && !question_.is_open());
        if (has_news || was_current != document_.copy_is_current()) request_frame(workspace_);
    }

    bool before_open(const fs::path& file) override {
        if (!document_.unsaved()) return true;
        once_saved([this, file] { open_scene_file(workspace_, file); });
        return false;
    }

    bool before_quit() override {
        if (!document_.unsaved()) {
            document_.discard_copy();
            return true;
        }
        // Being asked to quit may be the last thing before being killed, as when the user logs out.
        document_.keep_copy_now();
        once_saved([this] {
            document_.discard_copy();
            workspace_.is_quitting = true;
        });
        return false;
    }

    void scene_opened() override {
        document_.opened();
        changed_on_disk_ = false;
    }

    void report(Status& status) const override {
        status.text("question", question_.is_open() ? question_.title() : "");
        status.text("question.text", question_.is_open() ? question_.text() : "");
        status.flag("work is copied", document_.copy_is_current());
    }

    void once_in_a_file(const NextStep& next) {
        if (!document_.unsaved() && !session_.editor().sliders_moved() && !workspace_.scene_path.empty()) return next();
        save(next);
    }

private:
    void once_saved(const NextStep& next) {
        if (!document_.unsaved()) {
            next();
            return;
        }
        question_.ask({"Save your changes?",
                       in_quotes(open_scene_title(workspace_)) + " has changes that will be lost unless you save them.",
                       {{"Don't save", "Lose the changes", next},
                        {"Cancel", "Go back to the scene (Esc)", {}},
                        {"Save", "Save, and go on (Enter)", [this, next] { save(next); }}}});
        request_frame(workspace_);
    }

    void start_new() {
        Scene scene;
        scene.bodies.push_back({{"floor"}, {.shape = Shape::plane({0, 1, 0}), .is_static = true}});
        scene.camera.emplace();
        scene.shown.velocity = true;
        open_scene(workspace_, std::move(scene));
        session_.transport().pause();
        show_panel(workspace_, "Bodies");
    }

    void browse() {
        browse_for_file(workspace_, {.title = "Open a scene",
                                     .extensions = {".json", ".jsonc"},
                                     .chosen = [this](const fs::path& file) { request_open(workspace_, file); }});
    }

    void draw_recent() {
        std::vector<fs::path>& recent = workspace_.preferences.recent_files;
        if (recent.empty()) menu_item("Nothing yet", {}, false, false);
        fs::path chosen;
        for (const fs::path& file : recent) {
            ImGui::PushID(&file);
            if (menu_item(path_text(file.filename()), path_text(file.parent_path().filename()))) chosen = file;
            tooltip(path_text(file));
            ImGui::PopID();
        }
        if (!chosen.empty()) request_open(workspace_, chosen);
        if (recent.empty()) return;
        ImGui::Separator();
        if (menu_item("Clear this list")) recent.clear();
    }

    void write(const fs::path& file, Target what, const NextStep& next) {
        document_.save(file, what);
        changed_on_disk_ = false;
        tell(workspace_,
             (what == Target::start ? "Saved the start as " : "Saved this moment as ") + quoted_file_name(file));
        if (next) next();
    }

    void save_in_place(Target what, const NextStep& next) {
        const FileChange change = document_.change_at_risk();
        if (change == FileChange::none) {
            write_in_place(what, next);
            return;
        }
        const std::string name = quoted_file_name(workspace_.scene_path);
        question_.ask(
            {"Write over the file?",
             change == FileChange::changed
                 ? name + " has changed since your work on it began. If you write over it, those changes are lost."
                 : "Carom cannot tell whether " + name +
                       " has changed since your work on it began. If you write over it, any such changes are lost.",
             {{"Write over it", "Lose what the file holds now", [this, what, next] { write_in_place(what, next); }},
              {"Cancel", "Go back to the scene (Esc)", {}},
              {"Save mine as…", "Keep both, in two files (Enter)", [this, next] { save_as(next, " mine"); }}}});
        request_frame(workspace_);
    }

    void write_in_place(Target what, const NextStep& next) {
        try {
            write(fs::path(workspace_.scene_path), what, next);
        } catch (const std::exception& error) {
            question_.ask({"The scene was not saved",
                           std::string(error.what()) + "\n\nThe old file is as it was.",
                           {{"Cancel", "Go back to the scene (Esc)", {}},
                            {"Save elsewhere…", "Choose another file", [this, next] { save_as(next); }}}});
        }
    }

    void save(const NextStep& next) {
        if (!document_.can_save_in_place()) {
            save_as(next);
        } else if (!has_moment_to_lose()) {
            save_in_place(Target::start, next);
        } else {
            session_.transport().pause();
            question_.ask(
                {"Save the start or this moment?",
                 "You edited bodies while the scene ran. Those edits belong to this moment, and the start does not "
                 "have them. If you save this moment, it becomes the scene's new start.",
                 {{"Cancel", "Go back to the scene (Esc)", {}},
                  {"Save the start", "Leave out what was edited during the run",
                   [this, next] { save_in_place(Target::start, next); }},
                  {"Save this moment", "The bodies as they are now",
                   [this, next] { save_in_place(Target::moment, next); }}}});
        }
    }

    bool has_moment_to_lose() const { return session_.editor().moment_edited() && !session_.transport().at_start(); }

    FileRequest saving_request(std::string title, const std::string& suffix) const {
        const bool has_own_file = document_.can_save_in_place();
        const std::string stem =
            has_own_file ? path_text(workspace_.scene_path.stem()) : file_name_for(open_scene_title(workspace_));
        return {std::move(title),
                true,
                {".json", ".jsonc"},
                stem + suffix + ".json",
                has_own_file ? whole_path(workspace_.scene_path).parent_path() : fs::path()};
    }

    void save_as(const NextStep& next, const std::string& suffix = "") {
        session_.transport().pause();
        what_to_save_ = has_moment_to_lose() ? 1 : 0;
        FileRequest request = saving_request("Save the scene", suffix);
        request.chosen = [this, next](const fs::path& file) {
            write(file, what_to_save_ == 1 ? Target::moment : Target::start, next);
        };
        request.options = [this] {
            if (!session_.transport().at_start()) {
                segments("What to save", what_to_save_, {"The start", "This moment"}, 0);
                ImGui::SameLine();
                ImGui::SetCursorPosY(ImGui::GetCursorPosY() + px(5));
            }
            const char* start = has_moment_to_lose()
                                    ? "Edits made during the run are left out."
                                    : "The start is saved, with the sliders, the camera and what is shown.";
            note(what_to_save_ == 1 ? "The bodies as they are now become the scene's start." : start);
        };
        browse_for_file(workspace_, std::move(request));
    }

    void save_moment_aside() {
        session_.transport().pause();
        FileRequest request = saving_request("Save a copy of this moment", " moment");
        request.chosen = [this](const fs::path& file) {
            document_.save_moment_aside(file);
            tell(workspace_, "Saved this moment as " + quoted_file_name(file));
        };
        browse_for_file(workspace_, std::move(request));
    }

    void reload_or_ask() {
        const std::string name = quoted_file_name(workspace_.scene_path);
        const std::string failure = name + " has changed, but cannot be read. The open scene stays.";
        std::erase_if(workspace_.messages, [&](const Message& message) { return message.title == failure; });
        std::shared_ptr<Scene> scene;
        try {
            scene = std::make_shared<Scene>(document_.read_from_disk());
        } catch (const std::exception& error) {
            tell_error(workspace_, failure, error.what());
            return;
        }
        const auto reload = [this, scene, name] {
            document_.reload(std::move(*scene));
            tell(workspace_, "Reloaded " + name);
        };
        if (!document_.unsaved()) {
            reload();
            return;
        }
        question_.ask({"The file has changed",
                       "Another program changed " + name + ", and you have changes here that are not saved.",
                       {{"Reload", "Lose the changes made here", reload},
                        {"Save mine as…", "Keep both, in two files", [this] { save_as({}, " mine"); }},
                        {"Keep mine",
                         "Go on as you were. Save will ask before it writes over the other program's changes.",
                         {}}}});
    }

    void offer_work_back() {
        on_offer_ = std::make_unique<WorkCopy>(std::move(left_behind_.front()));
        left_behind_.erase(left_behind_.begin());
        WorkCopy* copy = on_offer_.get();
        const auto restoring = [this, copy](Target what) { return [this, copy, what] { restore(*copy, what); }; };
        Question question{"Restore your unsaved work?",
                          (runs_in_browser ? "The page was closed before " : "Carom stopped before ") +
                              (copy->title().empty() ? "your scene" : in_quotes(copy->title())) +
                              " was saved. It kept a copy " + age_text(copy->kept_at()) + ".",
                          {{"Discard", "Delete the copy", [copy] { copy->discard(); }},
                           {"Later", "Ask again at the next start (Esc)", {}}}};
        if (copy->has_moment()) {
            question.text += " You had edited bodies during the run, so it also kept that moment.";
            question.answers.push_back(
                {"Restore the start", "Without the edits made during the run", restoring(Target::start)});
        }
        question.answers.push_back({copy->has_moment() ? "Restore the moment" : "Restore", "Open the copy (Enter)",
                                    restoring(Target::moment)});
        question.text += "\n\n" + where_work_came_from(*copy);
        question_.ask(std::move(question));
    }

    void restore(WorkCopy& copy, Target what) {
        try {
            document_.restore(copy, what);
            left_behind_.clear();  // another would replace this one; they are offered at the next start
            tell(workspace_, "Your work is back. It is not saved yet.");
        } catch (const std::exception& error) {
            tell_error(workspace_, "The copy cannot be read", error.what());
        }
    }

    Workspace& workspace_;
    Session& session_;
    WorkspaceHost host_;
    Document document_;
    QuestionDialog question_;
    std::vector<WorkCopy> left_behind_;
    std::unique_ptr<WorkCopy> on_offer_;
    bool changed_on_disk_ = false;
    int what_to_save_ = 0;
};

}  // namespace

std::unique_ptr<Feature> make_scene_keeper(Workspace& workspace) { return std::make_unique<SceneKeeper>(workspace); }

void once_scene_is_in_a_file(Workspace& workspace, const std::function<void()>& next) {
    if (auto* keeper = find_feature<SceneKeeper>(workspace)) keeper->once_in_a_file(next);
}

std::string open_scene_title(const Workspace& workspace) {
    if (const std::string& name = workspace.session.scene().name; !name.empty()) return name;
    return workspace.scene_path.empty() ? "Untitled" : path_text(workspace.scene_path.stem());
}

}  // namespace carom
