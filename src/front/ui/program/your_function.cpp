#include "ui/program/your_function.hpp"

#include "platform/system.hpp"
#include "program/run_tally.hpp"
#include "scene/secrets.hpp"
#include "session/session.hpp"
#include "text/files.hpp"
#include "text/words.hpp"
#include "ui/imgui_compat.hpp"
#include "ui/program/answer_view.hpp"
#include "ui/status.hpp"
#include "ui/widgets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>
#include <utility>

namespace carom {
namespace {

constexpr std::string_view dialog_title = "Use your own function";
constexpr const char* try_again_key = "F6";

class YourFunction final : public Feature {
public:
    explicit YourFunction(Workspace& workspace) : workspace_(workspace), session_(workspace.session) {}
    YourFunction(const YourFunction&) = delete;
    YourFunction& operator=(const YourFunction&) = delete;
    ~YourFunction() override { stop_program(); }

    std::vector<Action> actions() override {
        return {{.menu = Menu::scene,
                 .order = 61,
                 .label = "Use your own function…",
                 .run = [this] { is_choosing_ = is_allowed(); }},
                {.label = "Try your function again", .key = try_again_key, .run = [this] {
                     if (law_) start(law_->options());
                 }}};
    }

    void start(ProgramOptions options);
    void update() override;
    void tick() override;
    void scene_opened() override { carries_over_ = carries_over_ || law_ != nullptr; }
    void draw_over() override;
    void report(Status& status) const override;

private:
    bool is_allowed();
    void stop_program();
    void carry_over();
    void follow_run();
    void draw_dialog();
    void draw_card();
    void draw_findings();
    void draw_output(bool has_failed) const;
    const NumberedImpact* opened_impact() const;

    Workspace& workspace_;
    Session& session_;
    ProgramOptions chosen_;  // in the dialog; never saved, so that no file can start a program
    bool is_choosing_ = false;
    bool carries_over_ = false;            // to the scene that has just been opened
    std::shared_ptr<ProgramLaw> started_;  // the only one that may be running
    std::shared_ptr<ProgramLaw> law_;      // of the run; after an undo it is an earlier one, or none
    bool has_told_failure_ = false;
    RunTally tally_;
    std::tuple<std::uint64_t, std::size_t, std::uint64_t> tallied_at_;
    AnswerView answer_;
    float card_height_ = 0;
    std::function<void()> clicked_;  // it waits for the next frame, as this one has been built from the run
};

bool YourFunction::is_allowed() {
    if (runs_in_browser) {
        tell(workspace_, "A browser cannot start your program. This needs the desktop Carom.", Tone::warning);
        return false;
    }
    if (!Secrets(session_.scene()).hides_anything()) return true;
    tell(workspace_, "This lab hides values that your function would be given, so it cannot be used here.",
         Tone::warning);
    return false;
}

void YourFunction::stop_program() {
    if (started_) started_->stop();
}

void YourFunction::start(ProgramOptions options) {
    if (!is_allowed()) return;
    stop_program();
    chosen_ = options;
    started_ = std::make_shared<ProgramLaw>(std::move(options));
    has_told_failure_ = false;
    session_.editor().set_outside_law(started_, law_ ? "Try your function again" : dialog_title);
    follow_run();
}

// The program that is already running goes on. A scene that comes with a ghost is a record of an engine's log.
void YourFunction::carry_over() {
    if (session_.what_if().ghost() || !is_allowed()) return stop_program();
    session_.editor().set_outside_law(started_, dialog_title);
}

void YourFunction::follow_run() {
    const auto law = std::dynamic_pointer_cast<ProgramLaw>(session_.outside_law());
    const bool is_another = law != std::exchange(law_, law);
    if (is_another) {
        answer_.forget();
        workspace_.selected_impact.reset();
        request_frame(workspace_);
    }
    const std::span<const NumberedImpact> impacts = session_.record().impacts();
    const std::tuple now(session_.editor().edit_revision(), impacts.size(),
                         impacts.empty() ? 0 : impacts.back().number);
    if (std::exchange(tallied_at_, now) != now || is_another) tally_ = law_ ? tally_run(*law_, impacts) : RunTally();
    workspace_.flagged_impact = tally_.first_difference;
}

void YourFunction::update() {
    if (std::exchange(carries_over_, false)) carry_over();
    if (clicked_) std::exchange(clicked_, {})();
    follow_run();
    // What follows a failure would be Carom's law, and must not pass for the user's.
    if (law_ && law_ == started_ && !law_->failure().empty() && !std::exchange(has_told_failure_, true))
        session_.transport().pause();
    draw_dialog();
}

void YourFunction::tick() {
    if (!law_) return;
    const std::vector<std::string> output = law_->output();
    law_->look_in();
    if (output != law_->output() || (!has_told_failure_ && !law_->failure().empty())) request_frame(workspace_);
}

void YourFunction::draw_dialog() {
    if (!begin_dialog(dialog_title, is_choosing_, {460, 0})) return;
    paragraph(
        "Your program decides the impacts, and Carom's law runs beside it as a ghost. It reads a line for each "
        "impact and prints one back, as your-function.md in the manual shows.");
    if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
    text_field("Command", chosen_.command, "python3 mine.py");
    const bool is_entered = ImGui::IsItemDeactivated() && key_pressed(Key::enter);
    std::error_code ignored;
    note("It is run by the shell, in " + path_text(std::filesystem::current_path(ignored)));
    checkbox("It is 2D", chosen_.kinds.only_2d,
             "Ask it only about impacts in the x-y plane, with two numbers a vector");
    checkbox("It has only ordinary friction", chosen_.kinds.only_coulomb,
             "Ask it only where f is 0 and rotation is on");
    const bool has_command = !trim_spaces(chosen_.command).empty();
    ImGui::BeginDisabled(!has_command);
    if ((primary_button("Start", "Run this command", -1) || is_entered) && has_command) {
        is_choosing_ = false;
        start(chosen_);
    }
    ImGui::EndDisabled();
    end_dialog();
}

const NumberedImpact* YourFunction::opened_impact() const {
    const NumberedImpact* impact =
        law_ && workspace_.selected_impact ? session_.record().impact(*workspace_.selected_impact) : nullptr;
    if (!impact) return nullptr;
    const Decision decision = law_->decision_of(impact->record);
    return decision == Decision::differs || decision == Decision::other_method ? impact : nullptr;
}

void YourFunction::draw_findings() {
    const UiColors& colors = ui_colors();
    const std::size_t wrong = tally_.of(Decision::differs);
    const std::size_t sound = tally_.of(Decision::other_method);
    const std::string answered = fmt::format("{} impact{}", tally_.answered(), tally_.answered() == 1 ? "" : "s");
    if (wrong > 0) {
        paragraph(fmt::format("Differs in {} of {}", wrong, answered), colors.error, Font::bold);
    } else if (sound > 0) {
        paragraph("No mistake in " + answered, colors.good, Font::bold);
        note(fmt::format("In {} it follows another sound method, so the ghost drifts away.", sound));
    } else if (tally_.answered() > 0) {
        paragraph("No difference in " + answered, colors.good, Font::bold);
    } else if (law_->is_running()) {
        paragraph(session_.step_is_long() ? "Waiting for your program…" : "No impact yet. Throw something.");
    }
    if (tally_.first_refused) {
        paragraph(fmt::format("Your answer to impact {} {}. Carom's law is used in place of such answers.",
                              *tally_.first_refused, tally_.refusal),
                  colors.warning, Font::small);
    }
    note(tally_.where_not_used());
    if (tally_.first_difference && button("Show the first difference", "Go to it, and see the verdict", -1)) {
        clicked_ = [this, number = *tally_.first_difference] {
            session_.transport().seek_impact(number);
            workspace_.selected_impact = number;
            workspace_.selected_contact.reset();
        };
    }
}

// While all is well, only its last line.
void YourFunction::draw_output(bool has_failed) const {
    const std::vector<std::string> lines = law_->output();
    if (lines.empty()) return;
    if (!has_failed)
        return note(elide("It printed: " + printable(lines.back()), ImGui::GetContentRegionAvail().x, Font::small));
    for (const std::string& line : lines) note(printable(line));
}

void YourFunction::draw_card() {
    const UiColors& colors = ui_colors();
    const NumberedImpact* opened = opened_impact();
    const float buttons = px(150);
    const float left = ImGui::GetCursorPosX();
    const float width = ImGui::GetContentRegionAvail().x;
    ImGui::AlignTextToFramePadding();
    label(opened ? fmt::format("Impact {}", opened->number) : "Your function", 0, Font::bold);
    ImGui::SameLine();
    ImGui::SetCursorPosX(left + width - buttons);
    const bool tries_again = button(fmt::format("Try again ({})", try_again_key),
                                    "Start your program afresh, and go through this run again with the same throws",
                                    buttons - ImGui::GetFrameHeight() - px(4));
    name_control("Try again");
    ImGui::SameLine(0, px(4));
    const bool closes = opened ? icon_button(Icon::close, "Close the verdict", "Back to the whole run")
                               : icon_button(Icon::close, "Stop your function", "Go back to Carom's law");
    if (opened) {
        answer_.draw(workspace_, *law_, opened->record);
    } else {
        note(elide(law_->options().command, width, Font::small));
        const std::string failure = law_->failure();
        if (!failure.empty()) paragraph(failure, colors.error);
        if (failure.empty() && !law_->is_running()) paragraph("Your program has been stopped.", colors.warning);
        draw_output(!failure.empty());
        draw_findings();
    }
    if (tries_again) {
        clicked_ = [this] { start(law_->options()); };
    } else if (closes && opened) {
        clicked_ = [this] { workspace_.selected_impact.reset(); };
    } else if (closes) {
        clicked_ = [this] {
            stop_program();
            session_.editor().set_outside_law(nullptr, "Stop your function");
        };
    }
}

void YourFunction::draw_over() {
    if (!law_) return;
    const ViewArea& view = workspace_.view;
    const float padding = px(10);
    const float top = px(48);  // below the buttons that add bodies
    const Vec2 corner = view.corner + Vec2(padding, top);
    const float room = static_cast<float>(view.size.y * view.scale) - top - padding;
    const ImVec2 size{px(330), std::clamp(card_height_, px(40), std::max(px(40), room))};
    const ImVec2 from{static_cast<float>(corner.x), static_cast<float>(corner.y)};
    ImGui::GetWindowDrawList()->AddRectFilled(from, {from.x + size.x, from.y + size.y}, ui_colors().panel, px(7));
    ImGui::SetCursorScreenPos(from);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {padding, padding});
    begin_child("your function", size, true, card_height_ > room ? 0 : ImGuiWindowFlags_NoScrollbar);
    ImGui::PopStyleVar();
    draw_card();
    const float height = std::ceil(ImGui::GetCursorPosY() - ImGui::GetStyle().ItemSpacing.y + padding);
    if (std::exchange(card_height_, height) != height || clicked_) request_frame(workspace_);
    ImGui::EndChild();
}

void YourFunction::report(Status& status) const {
    status.text("function.command", law_ ? law_->options().command : "");
    status.text("function.failure", law_ ? law_->failure() : "");
    status.text("function.verdict", opened_impact() ? answer_.verdict_word() : "");
    status.number("function.answered", static_cast<double>(tally_.answered()));
    status.number("function.first_difference", static_cast<double>(tally_.first_difference.value_or(0)));
}

}  // namespace

std::unique_ptr<Feature> make_your_function(Workspace& workspace) { return std::make_unique<YourFunction>(workspace); }

void start_your_function(Workspace& workspace, const ProgramOptions& options) {
    for (const auto& feature : workspace.features) {
        if (auto* function = dynamic_cast<YourFunction*>(feature.get())) function->start(options);
    }
}

}  // namespace carom
