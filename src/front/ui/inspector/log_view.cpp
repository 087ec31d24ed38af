#include "ui/inspector/log_view.hpp"

#include "check/engine_working.hpp"
#include "check/judge.hpp"
#include "check/log_reader.hpp"
#include "check/log_scene.hpp"
#include "explain/board_writer.hpp"
#include "session/session.hpp"
#include "text/files.hpp"
#include "ui/imgui_compat.hpp"
#include "ui/status.hpp"
#include "ui/widgets.hpp"
#include "view/camera.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace carom {
namespace {

// The record is shown this many steps after its impact, by when the two outcomes have drawn apart.
constexpr int steps_shown = 30;

// Of a longer log the list has these first records, as many more that are not right, and the clearest.
constexpr std::size_t most_listed = 5000;

struct Framing {
    double size = 0;  // of the larger body
    Bounds bounds;
    double seconds = 0;
};

Framing framing_of(const Scene& right, const std::optional<Scene>& theirs, const Vec3& point) {
    Framing framing{.bounds = {point, point}};
    double speed = 1e-9;
    const auto each_body = [&](const auto& visit) {
        for (const Scene* scene : {&right, theirs ? &*theirs : &right}) {
            for (const BodyDef& body : scene->bodies) {
                if (body.model.moves()) visit(body);
            }
        }
    };
    each_body([&](const BodyDef& body) {
        const double radius = body.model.shape.outer_radius();
        framing.size = std::max(framing.size, radius);
        speed =
            std::max(speed, glm::length(body.state.velocity) + radius * glm::length(body.state.angular_velocity) / 2);
    });
    framing.seconds = std::clamp(5 * framing.size / speed, 0.003, 1.0);
    each_body([&](const BodyDef& body) {
        for (const Vec3& place : {body.state.position, body.state.position + framing.seconds * body.state.velocity}) {
            framing.bounds = merged(framing.bounds, {place - 1.5 * framing.size, place + 1.5 * framing.size});
        }
    });
    return framing;
}

Math logged_math(const Vec3& value, Term term) {
    if (!std::isfinite(length_squared(value))) return math_leaf(Math::Kind::word, "NaN or infinite");
    return value_math(glm::length(value) < 1e-12 ? Vec3(0) : value, term);
}

std::string verdict_word(const Verdict& verdict) {
    if (verdict.finding == Finding::approximate) return "not judged";
    if (verdict.finding == Finding::unsure || verdict.finding == Finding::other_terms) return "unsure";
    return verdict.ok() ? "right" : verdict.finding == Finding::spoilt ? "spoilt" : std::string(verdict.mistake_name());
}

ImU32 verdict_color(const Verdict& verdict) {
    if (verdict.finding == Finding::unsure || verdict.finding == Finding::other_terms) return ui_colors().warning;
    return verdict.ok() ? ui_colors().good : ui_colors().error;
}

// From plain text with _ before a subscript. A line breaks at a space, but not inside brackets.
MathBox set_plain(std::string_view text, float width, Font font) {
    std::vector<Math> words(1);
    for (int depth = 0; !text.empty();) {
        const std::size_t word_end = std::min(text.find(' '), text.size() - 1) + 1;
        const std::size_t low = std::min(text.find('_'), word_end);
        const std::size_t end =
            low == word_end ? low : std::min(text.size(), text.find_first_not_of("abdnoty12", low + 1));
        Math& piece = words.back().parts.emplace_back(math_leaf(Math::Kind::number, std::string(text.substr(0, low))));
        if (low < end) piece.sub = text.substr(low + 1, end - low - 1);
        for (const char c : piece.text) depth += c == '(' ? 1 : c == ')' ? -1 : 0;
        if (depth == 0 && low == word_end) words.emplace_back();
        text.remove_prefix(end);
    }
    return set_math(math_around(Math::Kind::row, std::move(words)), width, font);
}

}  // namespace

void draw_plain_card(std::string_view text, ImU32 color, Font font) {
    const float width = ImGui::GetContentRegionAvail().x;
    std::vector<MathBox> boxes;
    float height = px(9);
    while (!text.empty()) {
        const std::string_view statement = text.substr(0, text.find("; "));
        height += boxes.emplace_back(set_plain(statement, width - px(16), font)).height() + px(5);
        text.remove_prefix(std::min(text.size(), statement.size() + 2));
    }
    ImGui::Dummy({width, height});
    ImGui::GetWindowDrawList()->AddRectFilled(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(), color, px(6));
    ImVec2 corner(ImGui::GetItemRectMin().x + px(8), ImGui::GetItemRectMin().y + px(7));
    for (const MathBox& box : boxes) {
        draw_math(box, corner, Term::none);
        corner.y += box.height() + px(5);
    }
}

void draw_results(const LoggedImpact& record, const Verdict& verdict, std::string_view theirs) {
    draw_pair_heading("Result", theirs, "right");
    constexpr std::array<std::string_view, 4> symbols{"v_a′", "ω_a′", "v_b′", "ω_b′"};
    for (std::size_t i = 0; i < 4; ++i) {
        if (!record.is_logged[i]) continue;
        const Term term = i % 2 == 0 ? Term::velocity_a_after : Term::spin_a_after;
        draw_value_pair(
            {symbol_math(symbols[i], "", term, true), i % 2 == 0 ? "m/s" : "rad/s",
             logged_math(record.after[i], Term::none), logged_math(verdict.mended.value_or(verdict.right)[i], term)},
            Term::none);
    }
    if (!verdict.broken.empty()) heading(verdict.broken.size() == 1 ? "The broken rule" : "The broken rules");
    for (const BrokenRule& broken : verdict.broken) {
        draw_plain_card(fmt::format("{}: {}", broken.rule, broken.how), with_opacity(ui_colors().error, 0.13F),
                        Font::small);
    }
}

void LogView::stop_checking() {
    is_stopping_ = true;
    checking_.drop();  // waits for the thread
    is_stopping_ = false;
}

void LogView::open(const std::filesystem::path& file) {
    stop_checking();
    checking_name_ = path_text(file.filename());
    checking_.start([this, file] {
        CheckedLog log{path_text(file.filename())};
        const auto pause = [this] {
            share_the_thread();
            if (is_stopping_) throw InputError("stopped");
        };
        Judge judge({.pause = pause, .each_record = [&](const JudgedRecord& judged) {
                         if (log.records.size() < (judged.verdict.ok() ? 1 : 2) * most_listed)
                             log.records.push_back(judged);
                     }});
        log.summary = judge.finish(read_impact_file(
            file, [&](LoggedImpact record) { judge.add(std::move(record)); }, pause));
        return log;
    });
    request_frame(workspace_);
}

void LogView::update() {
    if (next_index_) show_record(*next_index_);
    if (!checking_.is_pending()) return;
    if (!checking_.is_done(std::chrono::milliseconds(5))) {
        workspace_.hint = "Checking " + checking_name_ + "…";
        return request_frame(workspace_, 0.05);
    }
    try {
        log_ = checking_.take();
    } catch (const InputError& error) {
        return tell_error(workspace_, "Cannot open " + checking_name_, error.what());
    }
    const JudgedRecord& best = log_.summary.best ? *log_.summary.best : log_.records[0];
    auto place = std::find_if(log_.records.begin(), log_.records.end(),
                              [&](const JudgedRecord& r) { return r.index >= best.index; });
    if (place == log_.records.end() || place->index != best.index) place = log_.records.insert(place, best);
    page_ = 0;
    show_record(place - log_.records.begin());
}

void LogView::scene_opened() {
    if (is_opening_record_) return;
    log_ = {};
    next_index_.reset();
}

void LogView::go_to(std::size_t index) {
    next_index_ = index;
    request_frame(workspace_);
}

void LogView::show_record(std::size_t index) {
    next_index_.reset();
    index_ = index;
    const LoggedImpact& record = log_.records[index].record;
    const Verdict& verdict = log_.records[index].verdict;
    Velocities logged = verdict.right;
    for (std::size_t i = 0; i < 4; ++i) logged[i] = record.is_logged[i] ? record.after[i] : logged[i];
    Scene scene = scene_after(record, verdict.mended.value_or(verdict.right)).value_or(Scene());
    std::optional<Scene> theirs = scene_after(record, logged);
    right_ = right_record(facing_closing(record.given));
    std::optional<Working> in_turn = work_out_in_turn(record, verdict);
    is_in_turn_ = in_turn.has_value();
    Working working = in_turn ? std::move(*in_turn)
                              : work_out(right_, std::array<BodyLabel, 2>{{{record.names[0]}, {record.names[1]}}});
    if (record.given.is_whole_step())
        working.notices.emplace_back("This is the law at the first point alone, without the rest of the step.");
    if (is_in_turn_ && verdict.finding != Finding::matches_law && verdict.ok())
        working.notices.emplace_back(
            "The arrows and the solid bodies show the coupled answer, and the ghost shows this one.");
    board_.show(std::move(working));

    // The arrows show the impulse that the bodies on the screen took.
    if (verdict.mended)
        right_.solution.impulse = impulse_shown(record.given, *verdict.mended, right_.a.is_static ? 1 : 0);

    const Framing framing = framing_of(scene, theirs, right_.point);
    scene.name = fmt::format("{}, record {}", log_.name, log_.records[index].index + 1);
    scene.settings.time_step = framing.seconds / steps_shown;
    scene.camera = {.yaw = record.is_flat ? 0.0 : 25.0,
                    .pitch = record.is_flat ? 0.0 : 20.0,
                    .side_view = record.is_flat,
                    .up = log_.summary.up};
    if (framing.size > 0) frame_bounds(*scene.camera, framing.bounds, workspace_.view.size);
    scene.shown.trails = true;
    if (const double impulse = glm::length(right_.solution.impulse); impulse > 0 && framing.size > 0) {
        scene.shown.impulse_scale = round_number_below(3 * framing.size / impulse);
    }
    if (theirs) theirs->settings = scene.settings;

    is_opening_record_ = true;
    open_scene(workspace_, std::move(scene));
    is_opening_record_ = false;
    has_ghost_ = theirs.has_value();
    if (theirs) workspace_.session.what_if().set_ghost(std::move(*theirs), "your engine");
    workspace_.session.transport().pause();
    for (int step = 0; step < steps_shown; ++step) workspace_.session.transport().step_forward();
    show_panel(workspace_, "Impacts");
}

void LogView::add_to_sight(Sight& sight) const {
    if (is_open() && sight.selected_impact == nullptr && sight.models.size() >= 2) sight.selected_impact = &right_;
}

void LogView::draw_toolbar() {
    const std::vector<JudgedRecord>& records = log_.records;
    const auto is_wrong = [](const JudgedRecord& judged) { return !judged.verdict.ok(); };
    ImGui::BeginDisabled(index_ == 0);
    if (icon_button(Icon::left, "Previous record", "The record before")) go_to(index_ - 1);
    ImGui::EndDisabled();
    ImGui::SameLine(0, px(2));
    ImGui::BeginDisabled(index_ + 1 == records.size());
    if (icon_button(Icon::right, "Next record", "The record after")) go_to(index_ + 1);
    ImGui::EndDisabled();
    ImGui::SameLine();
    ImGui::AlignTextToFramePadding();
    label(elide(fmt::format("Record {} of {}", records[index_].index + 1, log_.summary.records),
                ImGui::GetContentRegionAvail().x - px(100), Font::bold),
          0, Font::bold);
    ImGui::SameLine();
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x - px(92));
    auto next = std::find_if(records.begin() + static_cast<std::ptrdiff_t>(index_) + 1, records.end(), is_wrong);
    if (next == records.end()) next = std::find_if(records.begin(), records.end(), is_wrong);
    ImGui::BeginDisabled(next == records.end());
    if (button("Next wrong", "Go to the next record that is wrong", px(92))) go_to(next - records.begin());
    ImGui::EndDisabled();
    segments("Log page", page_, {"Verdict", "Working", "All records"});
}

void LogView::draw_advice() {
    const UiColors& colors = ui_colors();
    const LogSummary& summary = log_.summary;
    const LogOutcome outcome = summary.outcome;
    paragraph(fmt::format("The log is {}", outcome == LogOutcome::unsure ? "not clear" : outcome_name(outcome)),
              outcome == LogOutcome::right   ? colors.good
              : outcome == LogOutcome::wrong ? colors.error
                                             : colors.warning,
              Font::title);
    if (!summary.advice.empty()) paragraph(summary.advice);
    for (const Mistake mistake : summary.to_mend) draw_plain_card(text_of(mistake).formula, colors.card, Font::body);
    note(summary.findings);
}

void LogView::draw_verdict() {
    const UiColors& colors = ui_colors();
    const LoggedImpact& record = log_.records[index_].record;
    const Verdict& verdict = log_.records[index_].verdict;
    const std::vector<Mistake>& to_mend = log_.summary.to_mend;
    draw_advice();
    heading("This record");
    paragraph(verdict_word(verdict), verdict_color(verdict), Font::bold);
    note(fmt::format("{} → {}, line {} of {}", record.names[0], record.names[1], record.line, log_.name));
    const bool is_advised =
        !verdict.mistakes.empty() && std::count(to_mend.begin(), to_mend.end(), verdict.mistakes[0]) > 0;
    if (!is_advised) paragraph(verdict.diagnosis.empty() ? verdict.message : verdict.diagnosis);
    if (!is_advised && !verdict.mistakes.empty())
        draw_plain_card(text_of(verdict.mistakes.front()).formula, colors.card, Font::body);
    draw_results(record, verdict, has_ghost_ ? "yours: the ghost" : "yours");
}

void LogView::draw_all_records() {
    if (log_.records.size() < log_.summary.records)
        note(fmt::format("Only {} of them are listed.", log_.records.size()));
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(log_.records.size()), row_height());
    while (clipper.Step()) {
        for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
            const auto index = static_cast<std::size_t>(i);
            const auto& [number, record, verdict] = log_.records[index];
            const std::string text = fmt::format("{}  {} → {}", number + 1, record.names[0], record.names[1]);
            if (row(text, index == index_, verdict_word(verdict), verdict_color(verdict))) go_to(index);
        }
    }
}

void LogView::draw() {
    draw_toolbar();
    ImGui::PushID(page_);
    if (begin_child("log", {0, 0})) {
        if (page_ == 0) draw_verdict();
        if (page_ == 1) board_.draw(workspace_);
        if (page_ == 2) draw_all_records();
    }
    ImGui::EndChild();
    ImGui::PopID();
}

void LogView::report(Status& status) const {
    if (!is_open()) return;
    status.number("log.record", static_cast<double>(log_.records[index_].index + 1));
    status.text("log.outcome", std::string(outcome_name(log_.summary.outcome)));
    status.text("log.advice", log_.summary.advice);
    status.flag("log.in_turn", is_in_turn_);
    const Lens lens = lens_of(workspace_.camera, workspace_.view.size);
    status.vector("log.up", glm::round(lens.up));
    status.vector("log.right", glm::round(lens.right));
    status.text("log.verdict", verdict_word(log_.records[index_].verdict));
    status.flag("log.ghost", workspace_.session.what_if().ghost().has_value());
}

}  // namespace carom
