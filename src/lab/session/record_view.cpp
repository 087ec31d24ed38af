#include "session/record_view.hpp"

#include "session/paths.hpp"

#include <algorithm>

namespace carom {

std::span<const NumberedImpact> RecordView::impacts() const { return playback_.run().history.impacts(); }

std::span<const NumberedImpact> RecordView::recent_impacts(double seconds) const {
    const auto passed = impacts_up_to(playback_.latest_impacts(), impacts_passed());
    const auto is_old = [&](const NumberedImpact& impact) { return impact.record.time < playback_.time() - seconds; };
    return {std::ranges::partition_point(passed, is_old), passed.end()};
}

const NumberedImpact* RecordView::impact(std::uint64_t number) const {
    const NumberedImpact* latest = find_impact(playback_.latest_impacts(), number);
    return latest ? latest : find_impact(impacts(), number);
}

std::uint64_t RecordView::impacts_passed() const { return playback_.impacts_passed(); }

std::optional<std::uint64_t> RecordView::impact_at_cursor() const {
    return playback_.on_impact() ? std::optional(impacts_passed()) : std::nullopt;
}

std::vector<BodyPath> RecordView::trails(double seconds) const { return trails_of(playback_, seconds); }

std::span<const Sample> RecordView::samples() const { return playback_.run().history.samples(); }

std::vector<ActionMark> RecordView::action_marks() const {
    constexpr double longest_gap = 0.3;  // s; commands closer than this are one action
    std::vector<ActionMark> marks;
    bool holding = false;
    for (const Command& command : playback_.run().commands.all()) {
        const auto* hand = std::get_if<std::optional<Hand>>(&command.change);
        ActionKind kind = hand ? ActionKind::hand : ActionKind::edit;
        if (std::holds_alternative<Settings>(command.change)) kind = ActionKind::settings;
        ActionMark* last = marks.empty() ? nullptr : &marks.back();
        const bool is_release = last && last->kind == ActionKind::hand && last->end == command.time;
        if (kind == ActionKind::edit && is_release) continue;
        if (last && last->kind == kind && ((hand && holding) || command.time - last->end < longest_gap)) {
            last->end = command.time;
        } else {
            marks.push_back({kind, command.time, command.time});
        }
        if (hand) holding = hand->has_value();
    }
    return marks;
}

}  // namespace carom
