// The open scene's text and questions, and each of its formulas beside what was measured.
#include "document/folders.hpp"
#include "render/data_files.hpp"
#include "scene/catalog.hpp"
#include "scene/lab.hpp"
#include "text/files.hpp"
#include "text/numbers.hpp"
#include "ui/files/file_features.hpp"
#include "ui/lesson/cards.hpp"
#include "ui/lesson/lesson_features.hpp"
#include "ui/lesson/lesson_values.hpp"
#include "ui/lesson/live_lesson.hpp"
#include "ui/shell/action_list.hpp"
#include "ui/status.hpp"
#include "ui/widgets.hpp"

#include <algorithm>

namespace carom {
namespace {

constexpr int whole_digits = 16;  // enough for any student number

class LessonPanel final : public Feature {
public:
    explicit LessonPanel(Workspace& workspace) : workspace_(workspace) {}

    std::vector<Panel> panels() override {
        return {{"Lesson", Place::right, 10, [this] { draw(); }}};
    }

    std::vector<Action> actions() override {
        return {
            {Menu::scene, 22, "Next lesson", "PageDown", [this] { go(1); }, [this] { return neighbour(1) != nullptr; }},
            {Menu::scene, 23, "Previous lesson", "PageUp", [this] { go(-1); },
             [this] { return neighbour(-1) != nullptr; }}};
    }

    void scene_opened() override {
        values_.forget();
        followed_at_.reset();
        replies_.clear();
        const Scene& scene = workspace_.session.scene();
        student_ = scene.lab.student ? lesson_number(*scene.lab.student, whole_digits) : "";
        if (!scene.lesson.questions.empty() || scene.lab.is_students_copy) show_panel(workspace_, "Lesson");
        course_.clear();
        place_ = -1;
        const std::filesystem::path& file = workspace_.scene_path;
        if (file.empty() || !(workspace_.session.scene().lesson.number || is_inside_folder(file, scenes_folder())))
            return;
        course_ = list_scenes(whole_path(file).parent_path());
        std::erase_if(course_, [](const SceneEntry& entry) { return !entry.number; });
        for (std::size_t i = 0; i < course_.size(); ++i) {
            if (same_file(course_[i].path, file)) place_ = static_cast<int>(i);
        }
        if (place_ >= 0) show_panel(workspace_, "Lesson");
    }

    // The dashed paths would make a student's prediction for them.
    void add_to_sight(Sight& sight) override {
        const Session& session = workspace_.session;
        const bool is_open = !replies_.empty() && std::ranges::any_of(lesson_.readouts, [&](const Readout& readout) {
            return is_waiting(readout) && (readout.after_question == 1 || session.scene().lab.is_students_copy);
        });
        if (is_open && (session.editor().undo_label().empty() || session.scene().lab.is_students_copy))
            sight.predicted = {};
    }

    void report(Status& status) const override {
        for (std::size_t i = 0; i < values_.values().size(); ++i) {
            const ReadoutValue& value = values_.values()[i];
            if (i < lesson_.readouts.size() && is_waiting(lesson_.readouts[i])) continue;
            if (value.formula) status.number("formula " + std::to_string(i), *value.formula);
            if (value.measured) status.number("measured " + std::to_string(i), *value.measured);
        }
        for (std::size_t i = 0; i < replies_.size(); ++i) {
            const Reply::Mark mark = replies_[i].mark;
            status.text("reply " + std::to_string(i + 1), mark == Reply::Mark::right   ? "right"
                                                          : mark == Reply::Mark::wrong ? "wrong"
                                                                                       : "");
            status.flag("explanation " + std::to_string(i + 1), replies_[i].is_unfolded);
        }
    }

private:
    const SceneEntry* neighbour(int step) const {
        const int index = place_ + step;
        return index >= 0 && index < std::ssize(course_) ? &course_[index] : nullptr;
    }

    void go(int step) {
        if (const SceneEntry* entry = neighbour(step)) request_open(workspace_, std::filesystem::path(entry->path));
    }

    void draw_step_button(int step) {
        const SceneEntry* entry = neighbour(step);
        const std::string name = step > 0 ? "Next lesson" : "Previous lesson";
        ImGui::BeginDisabled(entry == nullptr);
        const bool clicked =
            icon_button(step > 0 ? Icon::right : Icon::left, name, entry != nullptr ? name + ": " + entry->name : name);
        ImGui::EndDisabled();
        if (clicked) go(step);
    }

    void draw_course() {
        const float sides = 2 * (ImGui::GetFrameHeight() + ImGui::GetStyle().ItemSpacing.x);
        const float width = std::max(px(40), ImGui::GetContentRegionAvail().x - sides);
        draw_step_button(-1);
        ImGui::SameLine();
        const std::string text = place_ < 0 ? "All lessons"
                                            : (workspace_.session.scene().lab.is_students_copy ? "Lab " : "Lesson ") +
                                                  std::to_string(place_ + 1) + " of " + std::to_string(course_.size());
        if (button(text, with_keys("Open the gallery ({Gallery…})"), width)) open_gallery(workspace_);
        ImGui::SameLine();
        draw_step_button(1);
    }

    void follow_scene() {
        const Session& session = workspace_.session;
        if (followed_at_ != session.editor().edit_revision()) {
            followed_at_ = session.editor().edit_revision();
            if (session.scene().lesson.questions != lesson_.questions) replies_.clear();
            lesson_ = session.scene().lesson;
            replies_.resize(lesson_.questions.size());
            live_.follow(session.scene_at_start());
        }
        live_.update();
        values_.update(session);
        if (values_.is_working() || !live_.is_current()) request_frame(workspace_, 0.03);
    }

    bool is_waiting(const Readout& readout) const {
        const auto question = static_cast<std::size_t>(readout.after_question.value_or(0));
        return question >= 1 && question <= replies_.size() && !replies_[question - 1].is_unfolded;
    }

    void draw() {
        follow_scene();
        draw_course();
        const WorkedLesson& worked = live_.worked();
        const Lab& lab = workspace_.session.scene().lab;
        paragraph(open_scene_title(workspace_), 0, Font::title);
        if (!lab.is_students_copy && is_lab(workspace_.session.scene()))
            callout("This is the teacher's version, in which nothing is hidden.", ui_colors().warning);
        if (lab.is_students_copy && !lab.varied.empty() && draw_student_number()) return;
        if (!worked.description.empty()) paragraph(worked.description);
        // A lab's questions are answered from its measurements, while a lesson's are asked before them.
        if (!is_lab(workspace_.session.scene())) draw_questions(worked);
        draw_readouts(worked.lesson);
        if (is_lab(workspace_.session.scene()) && !replies_.empty() && section("Questions")) draw_questions(worked);
        draw_things_to_try(worked.lesson);
        const bool invites_writing = worked.description.empty() || is_lab(workspace_.session.scene());
        if (invites_writing && !workspace_.session.scene().lab.is_students_copy &&
            button("Write a lesson or a lab…", "Its text, its questions, and what students may not see", -1))
            open_lesson_editor(workspace_);
    }

    // True if the scene was opened afresh, with that student's values.
    bool draw_student_number() {
        const std::optional<double> student = workspace_.session.scene().lab.student;
        bool is_given = false;
        draw_card([&] {
            if (!student) paragraph("Each student gets values of their own. Type your number to begin.");
            ImGui::AlignTextToFramePadding();
            label("Student number", 0, Font::bold);
            ImGui::SameLine();
            text_field("Student number", student_);
            is_given = ImGui::IsItemDeactivated() && parse_number(student_) != student;
        });
        if (!is_given) return false;
        try {
            Scene scene = workspace_.session.scene_at_start();
            const std::optional<double> number = parse_number(student_);
            if (!number) throw InputError("a student number must be a whole number");
            give_student_values(scene, *number);
            open_scene(workspace_, std::move(scene), std::filesystem::path(workspace_.scene_path));
            return true;
        } catch (const InputError& error) {
            tell(workspace_, std::string("Not changed: ") + error.what(), Tone::warning);
            student_ = student ? lesson_number(*student, whole_digits) : "";
            return false;
        }
    }

    void draw_questions(const WorkedLesson& worked) {
        const Lab& lab = workspace_.session.scene().lab;
        ImGui::BeginDisabled(lab.is_students_copy && !lab.varied.empty() && !lab.student);
        for (std::size_t i = 0; i < replies_.size(); ++i) {
            draw_question(worked.lesson.questions[i],
                          {i + 1, worked.answers[i], live_.is_current(), lab.is_students_copy}, replies_[i]);
        }
        ImGui::EndDisabled();
    }

    static void draw_things_to_try(const Lesson& lesson) {
        if (lesson.things_to_try.empty() || !section("Try this")) return;
        for (const std::string& thing : lesson.things_to_try) {
            const ImVec2 from = ImGui::GetCursorScreenPos();
            ImGui::GetWindowDrawList()->AddCircleFilled({from.x + px(4), from.y + font_size(Font::body) / 2}, px(2.5F),
                                                        ui_colors().accent);
            ImGui::Indent(px(14));
            paragraph(thing);
            ImGui::Unindent(px(14));
        }
    }

    void draw_readouts(const Lesson& lesson) {
        const bool has_formula =
            std::ranges::any_of(lesson.readouts, [](const Readout& one) { return !one.formula.empty(); });
        if (lesson.readouts.empty() || !section(has_formula ? "Formula and measurement" : "Measurements")) return;
        const bool is_early = values_.source() != LessonValues::Source::fresh_run &&
                              workspace_.session.time() < lesson.seconds.value_or(0);
        double next_question = infinity;
        for (std::size_t i = 0; i < std::min(lesson.readouts.size(), values_.values().size()); ++i) {
            const Readout& readout = lesson.readouts[i];
            if (!is_waiting(readout)) {
                draw_readout(readout, values_.values()[i], is_early && !readout.formula.empty());
            } else {
                next_question = std::min(next_question, std::floor(readout.after_question.value_or(0)));
            }
        }
        if (next_question < infinity)
            note("More appears here once you have answered question " + lesson_number(next_question) + ".");
        if (values_.source() == LessonValues::Source::fresh_run) {
            note(
                with_keys("You changed this run, so these were measured in a fresh one with the present values. "
                          "Restart ({Restart}) to "
                          "watch it."));
        } else if (values_.source() == LessonValues::Source::disturbed) {
            note(with_keys("You changed this run, so the two may differ until you restart ({Restart})."));
        }
    }

    Workspace& workspace_;
    std::optional<std::uint64_t> followed_at_;  // the edit revision
    Lesson lesson_;                             // as it was then
    LiveLesson live_{false};
    std::vector<Reply> replies_;  // one for each question
    std::string student_;
    LessonValues values_;
    std::vector<SceneEntry> course_;  // the numbered lessons in the open scene's folder
    int place_ = -1;
};

}  // namespace

std::unique_ptr<Feature> make_lesson_panel(Workspace& workspace) { return std::make_unique<LessonPanel>(workspace); }

}  // namespace carom
