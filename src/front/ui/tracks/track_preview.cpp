#include "session/session.hpp"
#include "text/numbers.hpp"
#include "ui/tracks/track_views.hpp"
#include "ui/widgets.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace carom {
namespace {

using TrackTopic = TrackQuestion::About;

// In points.
constexpr float role_width = 84;
constexpr float owner_width = 84;
constexpr float answer_width = 130;

class TrackPreview {
public:
    TrackPreview(const Workspace& workspace, TrackDesk& desk)
        : scene_(workspace.session.scene()), desk_(desk), reading_(desk.reading()), answers_(desk.answers()) {}

    void draw() {
        if (!reading_.runs.empty() || is_asked(TrackTopic::run)) draw_runs();
        if (!is_asked(TrackTopic::run)) {
            draw_columns();
            draw_units();
        }
        if (desk_.is_matched() || answers_.from || answers_.to) draw_times();
        if (is_changed_) desk_.answer(std::move(answers_));
    }

private:
    bool is_asked(TrackTopic topic) const { return desk_.question() && desk_.question()->about == topic; }

    // Leaves the cursor where a control of this width ends at the panel's edge.
    static void lead_in(std::string_view text, bool is_wanted, float width) {
        const float end = ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x;
        ImGui::AlignTextToFramePadding();
        label(elide(text, ImGui::GetContentRegionAvail().x - width - px(4)), is_wanted ? ui_colors().warning : 0);
        ImGui::SameLine(end - width);
    }

    void draw_runs() {
        const std::vector<std::string_view> names(reading_.runs.begin(), reading_.runs.end());
        int chosen = answers_.run ? static_cast<int>(std::ranges::find(names, *answers_.run) - names.begin()) : -1;
        lead_in("Run", is_asked(TrackTopic::run), px(answer_width));
        if (!dropdown("Which run", chosen, names, px(answer_width))) return;
        answers_.run = names[chosen];
        is_changed_ = true;
    }

    void draw_columns() {
        constexpr std::size_t most_rows = 40;
        const Sheet& sheet = desk_.sheet();
        ImGuiStorage& storage = *ImGui::GetStateStorage();
        bool shows_all = storage.GetBool(ImGui::GetID("all columns"));
        const bool needs_all =
            is_asked(TrackTopic::columns) &&
            std::ranges::none_of(reading_.uses, [](const ColumnUse& use) { return use.role == ColumnRole::position; });
        std::size_t rows = 0;
        std::size_t unused = 0;
        for (std::size_t i = 0; i < sheet.columns.size(); ++i) {
            const bool is_used = reading_.uses[i].role != ColumnRole::none;
            unused += is_used ? 0 : 1;
            if ((is_used || shows_all || needs_all) && rows++ < most_rows) draw_column(i);
        }
        if (rows > most_rows) note("There are " + std::to_string(rows - most_rows) + " more columns.");
        if (unused > 0 && !needs_all && checkbox("Show unused columns", shows_all))
            storage.SetBool(ImGui::GetID("all columns"), shows_all);
    }

    void draw_column(std::size_t index) {
        static constexpr auto roles =
            std::to_array<std::string_view>({"x", "y", "z", "angle", "time", "frame", "not used"});
        const SheetColumn& column = desk_.sheet().columns[index];
        ColumnUse use = reading_.uses[index];

        std::string numbers;
        for (std::size_t row = 0, shown = 0; row < column.values.size() && shown < 3; ++row) {
            if (!std::isnan(column.values[row]))
                numbers += (shown++ > 0 ? ", " : "") + rounded_text(column.values[row], 3);
        }
        const std::string& object = column.heading.object;
        const bool names_object =
            object.empty() || column.title.find(object) != std::string::npos || object.find('#') != std::string::npos;
        const std::string title = names_object ? column.title : object + ": " + column.title;
        const float controls = px(role_width + owner_width + 4);
        const float end = ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x;
        const float room = ImGui::GetContentRegionAvail().x - controls - px(4);
        ImGui::AlignTextToFramePadding();
        label(elide(title, room), use.role == ColumnRole::position ? ui_colors().warning : 0);
        tooltip(title + "\n" + numbers + ", …" +
                (use.shift != 0 || use.is_flipped ? "\nRead as " + use_text(use, scene_) : ""));
        if (const float left = room - text_size(title).x - px(8); left > px(30)) {
            ImGui::SameLine(0, px(8));
            label(elide(numbers + ", …", left), ui_colors().muted);
        }

        ImGui::SameLine(end - controls);
        // The list has every role but that of a position along an unknown axis.
        const int unknown = static_cast<int>(ColumnRole::position);
        int role = static_cast<int>(use.role);
        role = role == unknown ? -1 : role > unknown ? role - 1 : role;
        ImGui::PushID(static_cast<int>(index));
        bool is_changed = dropdown("Axis", role, roles, px(role_width));
        if (is_changed) use.role = static_cast<ColumnRole>(role >= unknown ? role + 1 : role);
        if (is_measured(use.role)) {
            ImGui::SameLine(0, px(4));
            is_changed |= draw_owner(use.body);
        }
        ImGui::PopID();
        if (!is_changed) return;
        if (!is_measured(use.role)) use = {use.role};
        answers_.columns[index] = use;
        is_changed_ = true;
    }

    bool draw_owner(BodyId& body) const {
        constexpr std::size_t most_listed = 200;
        std::vector<BodyId> ids;
        std::vector<std::string_view> names;
        for (BodyId id = 0; id < scene_.bodies.size() && ids.size() < most_listed; ++id) {
            if (!scene_.bodies[id].model.moves()) continue;
            ids.push_back(id);
            names.push_back(scene_.bodies[id].label.name);
        }
        const auto found = std::ranges::find(ids, body);
        int chosen = found == ids.end() ? -1 : static_cast<int>(found - ids.begin());
        if (!dropdown("Body", chosen, names, px(owner_width))) return false;
        body = ids[chosen];
        return true;
    }

    const TrackUnit* unit_in_use(UnitKind kind) const {
        const auto index = static_cast<std::size_t>(kind);
        if (answers_.units[index] != nullptr) return answers_.units[index];
        return is_asked(static_cast<TrackTopic>(kind)) ? nullptr : reading_.units[index];
    }

    void draw_unit(UnitKind kind, std::string_view text, std::string_view name) {
        const TrackUnit* unit = unit_in_use(kind);
        if (unit == nullptr && !is_asked(static_cast<TrackTopic>(kind))) return;
        std::vector<std::string_view> names;
        int chosen = -1;
        for (const TrackUnit& one : track_units()) {
            if (&one == unit) chosen = static_cast<int>(names.size());
            if (one.kind == kind) names.push_back(one.name);
        }
        lead_in(text, unit == nullptr, px(answer_width));
        if (!dropdown(name, chosen, names, px(answer_width))) return;
        answers_.units[static_cast<std::size_t>(kind)] = find_track_unit(names[chosen]);
        is_changed_ = true;
    }

    void draw_amount(TrackTopic topic, std::string_view text, std::optional<double>& amount) {
        if (!amount && !is_asked(topic)) return;
        double value = amount.value_or(0);
        lead_in(text, !amount, px(answer_width));
        if (!number_box({.label = text, .lowest = 0}, value, px(answer_width)) || value == 0) return;
        amount = value;
        is_changed_ = true;
    }

    void draw_units() {
        const auto is_counted = [&](UnitKind kind) {
            return unit_in_use(kind) == nullptr || unit_in_use(kind)->size == 0;
        };
        draw_unit(UnitKind::time, "Times are in", "Unit of time");
        if (is_counted(UnitKind::time)) draw_amount(TrackTopic::rate, "Frames in a second", answers_.frames_per_second);
        draw_unit(UnitKind::length, "Lengths are in", "Unit of length");
        if (is_counted(UnitKind::length))
            draw_amount(TrackTopic::scale, "Pixels in a metre", answers_.pixels_per_metre);
        draw_unit(UnitKind::angle, "Angles are in", "Unit of angle");

        const bool has_y =
            std::ranges::any_of(reading_.uses, [](const ColumnUse& use) { return use.role == ColumnRole::y; });
        if (!is_asked(TrackTopic::y_direction) && !(has_y && (desk_.is_matched() || answers_.y_is_down))) return;
        int direction = is_asked(TrackTopic::y_direction) ? -1 : answers_.y_is_down.value_or(false) ? 1 : 0;
        lead_in("y counts", direction < 0, px(answer_width));
        if (!segments("y counts", direction, {"up", "down"}, px(answer_width))) return;
        answers_.y_is_down = direction == 1;
        is_changed_ = true;
    }

    void draw_times() {
        const float width = px(role_width);
        const auto field = [&](std::string_view name, std::optional<double>& time, double otherwise) {
            double value = time.value_or(std::round(otherwise * 1000) / 1000);
            if (!number_box({name, "s", "By the file's clock. The rest of the track is left out.", -1e12, 1e12}, value,
                            width))
                return;
            time = value;
            is_changed_ = true;
        };
        const Track& whole = reading_.track;
        lead_in("Use from, to", false, 2 * width + px(4));
        field("Use from", answers_.from, whole.clock);
        ImGui::SameLine(0, px(4));
        field("Use to", answers_.to, whole.clock + whole.duration());
    }

    const Scene& scene_;
    TrackDesk& desk_;
    const TrackReading& reading_;
    TrackAnswers answers_;
    bool is_changed_ = false;
};

}  // namespace

std::string track_summary(const Workspace& workspace, const TrackDesk& desk) {
    constexpr std::size_t most_listed = 7;
    const TrackReading& reading = desk.reading();
    std::string text;
    for (std::size_t i = 0, listed = 0; i < reading.uses.size(); ++i) {
        const ColumnUse& use = reading.uses[i];
        if (use.role == ColumnRole::none || listed++ > most_listed) continue;
        const UnitKind kind = is_clock(use.role)              ? UnitKind::time
                              : use.role == ColumnRole::angle ? UnitKind::angle
                                                              : UnitKind::length;
        const TrackUnit* unit = reading.units[static_cast<std::size_t>(kind)];
        text += text.empty() ? "Read as " : ", ";
        text += listed > most_listed ? "…" : use_text(use, workspace.session.scene());
        if (listed <= most_listed && unit != nullptr) text.append(" in ").append(unit->name);
    }
    return text.ends_with("…") ? text : text + '.';
}

void draw_track_preview(const Workspace& workspace, TrackDesk& desk) { TrackPreview(workspace, desk).draw(); }

}  // namespace carom
