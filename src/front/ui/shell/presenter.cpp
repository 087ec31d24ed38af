#include "ui/shell/presenter.hpp"

#include "explain/joint_impulse.hpp"
#include "explain/school_working.hpp"
#include "session/session.hpp"
#include "study/worked_lesson.hpp"
#include "ui/imgui_compat.hpp"
#include "ui/inspector/math_layout.hpp"
#include "ui/shell/action_list.hpp"
#include "ui/status.hpp"
#include "ui/widgets.hpp"
#include "view/seen_impact.hpp"

#include <algorithm>

namespace carom {
namespace {

// In points.
constexpr float headline_height = 96;
constexpr float slider_row_height = 46;
constexpr float stage_margin = 14;
constexpr int most_sliders_in_a_row = 4;

constexpr float largest_headline = 2.1F;  // times the usual size of text

std::vector<Math> plain_lines(std::string_view text) {
    std::vector<Math> lines;
    while (!text.empty()) {
        const std::size_t end = std::min(text.find('\n'), text.size());
        lines.push_back(math_leaf(Math::Kind::word, std::string(text.substr(0, end))));
        text.remove_prefix(std::min(end + 1, text.size()));
    }
    return lines;
}

struct SetHeadline {
    std::vector<std::vector<MathBox>> rows;
    float factor = 0;
};

float row_width(const std::vector<MathBox>& row) {
    float width = 0;
    for (const MathBox& box : row) width += box.width;
    return width;
}

MathBox row_extent(const std::vector<MathBox>& row) {
    MathBox extent{row_width(row)};
    for (const MathBox& box : row) {
        extent.above = std::max(extent.above, box.above);
        extent.below = std::max(extent.below, box.below);
    }
    return extent;
}

// The last lines share a row if that lets the letters be larger. A wide gap parts two equations.
SetHeadline set_headline(const std::vector<Math>& lines, ImVec2 room) {
    SetHeadline best;
    for (std::size_t joins_from = 1; joins_from <= lines.size(); ++joins_from) {
        SetHeadline tried{{}, largest_headline};
        for (std::size_t i = 0; i < lines.size(); ++i) {
            const std::string text = math_text(lines[i]);
            const std::size_t first = text.find_first_not_of(' ');
            const bool joins = i >= joins_from;
            const bool goes_on = first != std::string::npos && text[first] == '=';
            if (joins) tried.rows.back().back().width += px(goes_on ? 5 : 32);
            if (!joins) tried.rows.emplace_back();
            tried.rows.back().push_back(set_math(lines[i], FLT_MAX));
        }
        float height = 0;
        for (const std::vector<MathBox>& row : tried.rows) {
            height += row_extent(row).height() + px(2);
            tried.factor = std::min({tried.factor, room.x / row_width(row), room.y / height});
        }
        if (tried.factor >= best.factor) best = std::move(tried);
    }
    return best;
}

}  // namespace

double presenting_scale(int width, int height) {
    constexpr double points_wide = 850;
    constexpr double points_high = 480;
    return std::clamp(std::floor(std::min(width / points_wide, height / points_high) * 4) / 4, 1.0, 4.0);
}

std::vector<Action> Presenter::actions() {
    return {{.menu = Menu::view,
             .order = 41,
             .label = "Present",
             .key = "F5",
             .run = [this] { workspace_.is_presenting = !workspace_.is_presenting; },
             .checked = [this] { return workspace_.is_presenting; }},
            {Menu::view, 42, "Sliders for presenting…", "", [this] { sliders_.open_dialog(); }}};
}

void Presenter::scene_opened() {
    sliders_.forget();
    lesson_revision_.reset();
}

float Presenter::buttons_width() const { return px(workspace_.is_presenting ? 232 : 76); }

void Presenter::draw_buttons() {
    if (!workspace_.is_presenting) {
        workspace_.is_presenting =
            button("Present", with_keys("For a projector: the scene, a few sliders and one large equation ({Present})"),
                   buttons_width());
        return;
    }
    if (button("Sliders…", "Choose the sliders to show", px(84))) sliders_.open_dialog();
    ImGui::SameLine(0, px(6));
    if (primary_button("Stop presenting", with_keys("Back to the whole window ({Present} or Esc)"), px(142)))
        workspace_.is_presenting = false;
}

int Presenter::slider_rows() const {
    return (static_cast<int>(sliders_.in_use().size()) + most_sliders_in_a_row - 1) / most_sliders_in_a_row;
}

ScreenRect Presenter::view_within(const ScreenRect& area) const {
    const float below = px(headline_height) + px(slider_row_height) * static_cast<float>(slider_rows());
    return {area.from, {area.to.x, area.to.y - below}};
}

Presenter::Headline Presenter::lesson_headline() {
    const Session& session = workspace_.session;
    if (std::exchange(lesson_revision_, session.editor().edit_revision()) == session.editor().edit_revision())
        return of_lesson_;
    of_lesson_ = {"At every impact", plain_lines("speed of parting = e × speed of approach")};
    // An equation that waits for a question would give its answer away.
    const auto is_open = [](const Readout& readout) { return !readout.equation.empty() && !readout.after_question; };
    if (std::ranges::none_of(session.scene().lesson.readouts, is_open)) return of_lesson_;
    const WorkedLesson worked = worked_at_start(session.scene_at_start());
    const Readout& readout = *std::ranges::find_if(worked.lesson.readouts, is_open);
    return of_lesson_ = {readout.label, plain_lines(readout.equation)};
}

Presenter::Headline Presenter::headline() {
    const Session& session = workspace_.session;
    const RecordView& record = session.record();
    const std::uint64_t passed = record.impacts_passed();
    const NumberedImpact* impact = record.impact(std::min(workspace_.selected_impact.value_or(passed), passed));
    const std::span<const BodyLabel> labels = session.world().labels();
    if (impact == nullptr || std::max(impact->record.a.id, impact->record.b.id) >= labels.size())
        return lesson_headline();
    const SeenImpact seen = impact_as_seen(session, workspace_.shown, *impact, school_level_suffices(impact->record));
    return {"Impact " + std::to_string(impact->number) + ": " + labels[impact->record.a.id].name + " and " +
                partner_name(impact->record, labels) + (seen.frame.empty() ? "" : " · " + seen.frame),
            headline_of(seen.record, labels, Secrets(session.scene()))};
}

void Presenter::draw_headline(const ScreenRect& band) {
    const Headline shown = headline();
    const float middle = (band.from.x + band.to.x) / 2;
    const float width = band.size().x - 2 * px(stage_margin);
    const std::string caption = elide(shown.caption, width, Font::small);
    draw_text(*ImGui::GetWindowDrawList(), {middle - text_size(caption, Font::small).x / 2, band.from.y + px(5)},
              ui_colors().muted, caption, Font::small);

    const ImVec2 room{width, band.size().y - px(24)};
    const SetHeadline set = set_headline(shown.lines, room);
    float height = 0;
    for (const std::vector<MathBox>& row : set.rows) height += set.factor * (row_extent(row).height() + px(2));
    float y = band.from.y + px(22) + (room.y - height) / 2;
    for (const std::vector<MathBox>& row : set.rows) {
        const MathBox extent = enlarged(row_extent(row), set.factor);
        float x = middle - extent.width / 2;
        for (const MathBox& box : row) {
            const MathBox large = enlarged(box, set.factor);
            draw_math(large, {x, y + extent.above - large.above}, Term::none);
            x += large.width;
        }
        y += extent.height() + set.factor * px(2);
    }
    drawn_size_ = set.factor * font_size(Font::body);
    drawn_text_.clear();
    for (const Math& line : shown.lines) drawn_text_ += math_text(line) + '\n';
}

void Presenter::draw_below_view(const ScreenRect& area) {
    const float top = view_within(area).to.y;
    const float sliders_top = top + px(headline_height);
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled({area.from.x, top}, area.to, ui_colors().panel);
    list.AddRectFilled({area.from.x, top}, {area.to.x, top + 1}, ui_colors().line);
    list.AddRectFilled({area.from.x, sliders_top}, area.to, ui_colors().bar);
    draw_headline({{area.from.x, top}, {area.to.x, sliders_top}});

    const std::vector<ChosenSlider> chosen = sliders_.in_use();
    const int count = static_cast<int>(chosen.size());
    const int columns = count == 0 ? 1 : (count + slider_rows() - 1) / slider_rows();
    const float pitch = std::min(px(400), (area.size().x - px(stage_margin)) / static_cast<float>(columns));
    const float left = area.from.x + (area.size().x - pitch * static_cast<float>(columns) + px(stage_margin)) / 2;
    for (int i = 0; i < count; ++i) {
        const int row = i / columns;
        ImGui::SetCursorScreenPos({left + pitch * static_cast<float>(i % columns),
                                   sliders_top + px(5) + px(slider_row_height) * static_cast<float>(row)});
        ImGui::PushID(i);
        const ImVec2 size{std::max(1.0F, pitch - px(stage_margin)), px(slider_row_height - 5)};
        if (begin_child("slider", size, false, ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse))
            sliders_.draw(chosen[i]);
        ImGui::EndChild();
        ImGui::PopID();
    }
}

void Presenter::report(Status& status) const {
    status.flag("presenting", workspace_.is_presenting);
    if (!workspace_.is_presenting) return;
    status.text("headline", drawn_text_);
    status.number("headline.pixels", drawn_size_);
}

}  // namespace carom
