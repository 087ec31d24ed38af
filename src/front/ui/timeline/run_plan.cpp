#include "ui/timeline/run_plan.hpp"

#include "scene/staging_keys.hpp"
#include "session/session.hpp"
#include "text/numbers.hpp"
#include "ui/key_fields.hpp"

#include <algorithm>

namespace carom {

std::optional<double> planned_end(const Workspace& workspace) {
    const Staging& staging = workspace.staging;
    if (staging.stop_at || !staging.loop) return staging.stop_at;
    return std::max(lesson_seconds(workspace.session.scene()), workspace.session.settings().time_step);
}

void play_as_planned(Workspace& workspace, double seconds) {
    Session& session = workspace.session;
    Transport& transport = session.transport();
    if (transport.playing()) workspace.paused_by_scene = false;
    const double end = planned_end(workspace).value_or(infinity);
    const double left = end - session.time();
    // Play goes on from a stop, so only a run that is still short of it is held back.
    const bool is_short_of_end = left > same_instant;
    session.update(is_short_of_end ? std::min(seconds, left / transport.speed()) : seconds);
    if (!transport.playing() || transport.seeking() || session.time() < end - same_instant) return;

    if (!workspace.staging.loop) {
        if (!is_short_of_end) return;
        transport.seek(end);
        workspace.paused_by_scene = true;
    } else if (!workspace.is_dragging_body) {
        session.what_if().replay();
        transport.play();
    }
}

void start_as_planned(Workspace& workspace) {
    Transport& transport = workspace.session.transport();
    if (workspace.staging.start_paused) {
        workspace.paused_by_scene |= transport.playing();
        transport.pause();
    } else if (workspace.paused_by_scene) {
        transport.play();
    }
}

void restart_as_planned(Workspace& workspace) {
    // Pausing finishes the step under way, so it comes before the restart.
    if (workspace.staging.start_paused) start_as_planned(workspace);
    workspace.session.editor().restart();
    start_as_planned(workspace);
}

void draw_run_plan(Workspace& workspace) {
    Staging& staging = workspace.staging;
    const auto info = [](std::string_view name) -> const KeyInfo& { return staging_keys().find(name)->info; };
    checkbox(info("start_paused").label, staging.start_paused, info("start_paused").help);

    bool stops = staging.stop_at.has_value();
    double end =
        staging.stop_at.value_or(std::max(info("stop_at").range.least, lesson_seconds(workspace.session.scene())));
    checkbox(info("stop_at").label, stops, info("stop_at").help);
    ImGui::SameLine(px(120));
    NumberSpec field = field_of(info("stop_at"));
    field.label = "Stop time";
    stops |= number_box(field, end, px(90)).changed;
    staging.stop_at = stops ? std::optional(end) : std::nullopt;

    checkbox(info("loop").label, staging.loop, "The scene starts again at " + rounded_text(end) + " s.");
    note("These three are saved with the scene.");
    ImGui::Separator();
    Transport& transport = workspace.session.transport();
    bool pauses = transport.pause_on_impact();
    if (checkbox("Pause on impact", pauses, "Stop at every impact while playing"))
        transport.set_pause_on_impact(pauses);
}

}  // namespace carom
