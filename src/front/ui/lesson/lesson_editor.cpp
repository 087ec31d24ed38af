// The dialog in which a teacher writes a lesson or a lab and hands it out, and the way to see it as a student does.
#include "document/folders.hpp"
#include "render/data_files.hpp"
#include "scene/lab.hpp"
#include "scene/limits.hpp"
#include "scene/placeholders.hpp"
#include "scene/scene_file.hpp"
#include "text/files.hpp"
#include "text/words.hpp"
#include "ui/editor/editor_widgets.hpp"
#include "ui/files/file_browser.hpp"
#include "ui/files/file_features.hpp"
#include "ui/files/workspace_host.hpp"
#include "ui/imgui_compat.hpp"
#include "ui/lesson/editor_pages.hpp"
#include "ui/lesson/lesson_features.hpp"
#include "ui/status.hpp"

#include <algorithm>
#include <random>
#include <utility>

namespace carom {
namespace {

enum EditorPage : std::uint8_t { page_text, page_questions, page_readouts, page_values, page_hand_out };

double fresh_seed() {
    constexpr unsigned seeds = 1'000'000;
    return 1 + std::random_device()() % seeds;
}

// A file with a longer text would not open again.
Problem problem_with_texts(Scene& draft) {
    const auto is_too_long = [](const std::string* text) { return text->size() > limits::text_bytes; };
    if (!is_too_long(&draft.name) && std::ranges::none_of(lesson_texts(draft.description, draft.lesson), is_too_long))
        return std::nullopt;
    return "A text is longer than the limit of " + std::to_string(limits::text_bytes) + " bytes.";
}

class LessonEditor final : public Feature {
public:
    explicit LessonEditor(Workspace& workspace) : workspace_(workspace), session_(workspace.session) {}
    LessonEditor(const LessonEditor&) = delete;
    LessonEditor& operator=(const LessonEditor&) = delete;
    ~LessonEditor() override { drop_key(); }

    std::vector<Action> actions() override {
        const auto is_teachers = [this] { return !session_.scene().lab.is_students_copy; };
        return {{Menu::edit, 51, "Write a lesson or a lab…", "Ctrl+E", [this] { open(); }, is_teachers},
                {Menu::scene, 24, "Open the teacher's version", "",
                 [this] { open_lab(std::filesystem::path(teachers_file_), false); },
                 [this] { return !teachers_file_.empty(); }}};
    }

    void open() {
        session_.transport().pause();
        draft_ = session_.scene_at_start();
        is_open_ = true;
    }

    void update() override {
        if (!begin_dialog("Write a lesson or a lab", is_open_, {1040, 680})) return;
        live_.follow(draft_);
        live_.update();
        if (!live_.is_current() || key_job_.is_pending()) request_frame(workspace_, 0.03);
        segments("Page", page_, {"Text", "Questions", "Readouts", "Hide and lock", "Hand out"});
        draw_page();
        const Problem problem = problem_with_texts(draft_);
        const bool is_cancelled = button("Cancel", "Leave the lesson as it was", px(110));
        ImGui::SameLine();
        if (primary_button("Done", "Keep the changes, as one step of undo. Esc keeps them too.", px(110)))
            is_open_ = false;
        if (problem) {
            ImGui::SameLine();
            label(*problem, ui_colors().error);
        }
        end_dialog();
        is_open_ = !is_cancelled && (is_open_ || problem);
        const std::function<void()> next = std::exchange(once_closed_, {});
        if (is_open_ || is_cancelled) return;
        session_.editor().set_text(draft_);
        show_panel(workspace_, "Lesson");
        if (next) next();
    }

    bool before_open(const std::filesystem::path& /*file*/) override { return before_quit(); }

    // What has been written joins the scene, so that it is copied and asked about as any unsaved work is.
    bool before_quit() override {
        if (!is_open_) return true;
        if (problem_with_texts(draft_)) return false;
        is_open_ = false;
        session_.editor().set_text(draft_);
        return true;
    }

    // A lab that comes with Carom opens as its students would see it.
    bool open_other_file(const std::filesystem::path& file) override {
        if (!is_inside_folder(file, labs_folder())) return false;
        open_lab(whole_path(file), true);
        return true;
    }

    void scene_opened() override {
        is_open_ = false;
        // Typing a student number opens the copy afresh.
        if (!session_.scene().lab.student || workspace_.scene_path != shown_path_) teachers_file_.clear();
    }

    void report(Status& status) const override {
        status.flag("students' copy", session_.scene().lab.is_students_copy);
        status.number("key rows", static_cast<double>(key_.rows.size()));
    }

private:
    void open_lab(const std::filesystem::path& file, bool as_student) {
        try {
            Scene scene = read_scene(file);
            // The copy has no file, or Save would write it over the teacher's own. Shipped files are never written.
            shown_path_ = !as_student || is_inside_folder(file, labs_folder()) ? file : std::filesystem::path();
            open_scene(workspace_, as_student ? students_copy(std::move(scene)) : std::move(scene), shown_path_);
            teachers_file_ = as_student ? file : std::filesystem::path();
        } catch (const InputError& error) {
            tell_error(workspace_, "Cannot open " + path_text(file.filename()), error.what());
        }
    }

    void draw_page() {
        const float footer = ImGui::GetFrameHeightWithSpacing();
        const bool has_help = page_ <= page_readouts && ImGui::GetContentRegionAvail().x > px(680);
        const bool did_vary = !draft_.lab.varied.empty();
        ImGui::PushID(page_);
        if (begin_child("page", {has_help ? -px(250) : 0, -footer}, true)) {
            if (page_ == page_text) draw_text_page(draft_, live_);
            if (page_ == page_questions) draw_questions_page(draft_, live_);
            if (page_ == page_readouts) draw_readouts_page(draft_, live_);
            if (page_ == page_values) draw_values_page(draft_, owner_);
            if (page_ == page_hand_out) draw_hand_out();
            if (page_ <= page_readouts && !has_help) draw_expression_help(draft_);
        }
        ImGui::EndChild();
        ImGui::PopID();
        if (!did_vary && !draft_.lab.varied.empty() && draft_.lab.seed == 0) draft_.lab.seed = fresh_seed();
        if (!has_help) return;
        ImGui::SameLine();
        if (begin_child("help", {0, -footer}, true)) draw_expression_help(draft_);
        ImGui::EndChild();
    }

    // The file browser is a dialog too, so this one closes first.
    void close_and(std::function<void()> next) {
        once_closed_ = std::move(next);
        is_open_ = false;
    }

    void draw_hand_out() {
        follow_draft();
        if (problem_) {
            callout("No copy can be made yet: " + *problem_ + ".", ui_colors().error);
            if (Scene mended = draft_; forget_lost_keys(mended) && button("Forget the keys that name nothing"))
                draft_ = std::move(mended);
            return;
        }
        paragraph(
            "The students' copy hides and locks what you chose, and is scrambled. That deters; it does not secure. "
            "Keep your own file, since a copy cannot be turned back.");
        for (const std::string& warning : warnings_) callout(warning, ui_colors().warning);
        if (primary_button("Save the students' copy…")) close_and([this] { save_students_copy(); });
        ImGui::SameLine();
        if (button("Save, and try it as a student", "Saves your own file, and opens the copy that students would get"))
            close_and([this] { once_scene_is_in_a_file(workspace_, [this] { try_as_student(); }); });

        heading("Answer key");
        ImGui::AlignTextToFramePadding();
        label("Students", ui_colors().muted);
        ImGui::SameLine();
        text_field("Students", students_, "1-30, 41", px(150));
        ImGui::SameLine();
        ImGui::BeginDisabled(key_.rows.empty());
        if (button("Save the key as CSV…")) close_and([this] { save_key(); });
        ImGui::EndDisabled();
        ImGui::SameLine();
        ImGui::BeginDisabled(draft_.lab.varied.empty());
        if (button("Deal new values", "For another class. Copies made before this no longer match the key."))
            draft_.lab.seed = fresh_seed();
        ImGui::EndDisabled();
        if (key_job_.is_pending()) note("Running the scene for each student…");
        if (!key_problem_.empty()) note("No key: " + key_problem_ + ".");
        if (begin_child("key", {0, 0}, false, ImGuiWindowFlags_HorizontalScrollbar) && !key_.rows.empty())
            draw_key_table(key_);
        ImGui::EndChild();
    }

    void follow_draft() {
        if (draft_ != checked_ || students_ != checked_students_) {
            checked_ = draft_;
            checked_students_ = students_;
            problem_ = problem_with_lab(draft_);
            warnings_ = lab_warnings(draft_);
            drop_key();
            key_is_unwanted_ = std::make_shared<std::atomic<bool>>(false);
            key_job_.start([scene = draft_, students = students_, unwanted = key_is_unwanted_] {
                return answer_key(scene, student_numbers(students), [&] { return unwanted->load(); });
            });
        }
        try {
            if (key_job_.is_done()) key_ = key_job_.take();
        } catch (const std::runtime_error& error) {
            key_problem_ = error.what();
        }
    }

    void drop_key() {
        if (key_is_unwanted_) *key_is_unwanted_ = true;
        key_job_.abandon();
        key_ = {};
        key_problem_.clear();
    }

    void ask_where(const std::string& title, const std::string& ending, const std::string& extension,
                   const std::function<void(const std::filesystem::path&)>& write) {
        const std::filesystem::path& own = workspace_.scene_path;
        const bool has_own = !own.empty() && !is_inside_folder(own, scenes_folder());
        const std::string stem = has_own ? path_text(own.stem()) : file_name_for(open_scene_title(workspace_));
        const auto chosen = [this, write](const std::filesystem::path& file) {
            if (!workspace_.scene_path.empty() && same_file(file, workspace_.scene_path))
                throw InputError("this is your own file of the lab; choose another name");
            write(file);
            const bool is_at_risk = session_.editor().unsaved() || session_.editor().sliders_moved();
            tell(workspace_, "Saved " + in_quotes(path_text(file.filename())) +
                                 (is_at_risk ? ". Save your own file too, since the key is made from it." : ""));
        };
        browse_for_file(workspace_, {title,
                                     true,
                                     {extension},
                                     stem + ending + extension,
                                     has_own ? whole_path(own).parent_path() : std::filesystem::path(),
                                     chosen});
    }

    void save_students_copy() {
        Scene scene = draft_;
        WorkspaceHost(workspace_).add_view(scene);
        ask_where("Save the students' copy", " for students", ".json",
                  [scene](const std::filesystem::path& file) { save_scene(file, students_copy(scene)); });
    }

    void save_key() {
        ask_where("Save the answer key", " key", ".csv",
                  [csv = answer_key_csv(key_)](const std::filesystem::path& file) { save_atomically(file, csv); });
    }

    void try_as_student() {
        open_lab(std::filesystem::path(workspace_.scene_path), true);
        tell(workspace_, "This is what students get. Scene → Open the teacher's version leads back.");
    }

    Workspace& workspace_;
    Session& session_;
    bool is_open_ = false;
    int page_ = page_text;
    int owner_ = 0;
    Scene draft_;
    LiveLesson live_{true};
    std::function<void()> once_closed_;

    std::string students_ = "1-30";
    Scene checked_;  // the draft that the rest of this group is about
    std::string checked_students_;
    Problem problem_;
    std::vector<std::string> warnings_;
    AnswerKey key_;
    std::string key_problem_;
    std::shared_ptr<std::atomic<bool>> key_is_unwanted_;
    Job<AnswerKey> key_job_;

    std::filesystem::path teachers_file_;  // while the copy that is open was made from it here
    std::filesystem::path shown_path_;     // that copy's own
};

}  // namespace

std::unique_ptr<Feature> make_lesson_editor(Workspace& workspace) { return std::make_unique<LessonEditor>(workspace); }

void open_lesson_editor(Workspace& workspace) {
    if (auto* editor = find_feature<LessonEditor>(workspace)) editor->open();
}

}  // namespace carom
