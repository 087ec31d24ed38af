#include "ui/workspace.hpp"

#include "platform/paths.hpp"
#include "scene/scene_file.hpp"
#include "session/session.hpp"
#include "text/files.hpp"
#include "ui/feature.hpp"
#include "ui/timeline/run_plan.hpp"
#include "view/camera.hpp"

#include <algorithm>

namespace carom {
namespace {

constexpr std::size_t most_messages = 3;

void post_message(Workspace& workspace, Message message) {
    std::erase_if(workspace.messages, [&](const Message& old) { return old.title == message.title; });
    if (workspace.messages.size() == most_messages) {
        const auto passing = std::find_if(workspace.messages.begin(), workspace.messages.end(),
                                          [](const Message& old) { return old.tone != Tone::error; });
        workspace.messages.erase(passing == workspace.messages.end() ? workspace.messages.begin() : passing);
    }
    workspace.messages.push_back(std::move(message));
    request_frame(workspace);
}

std::optional<Bounds> bounds_of_ids(const Session& session, std::span<const BodyId> ids) {
    std::optional<Bounds> all;
    for (const BodyId id : ids) {
        if (!session.exists(id)) continue;
        const Bounds one = bounds_around(session.world().models()[id], session.states()[id]);
        all = all ? merged(*all, one) : one;
    }
    return all;
}

}  // namespace

Workspace::Workspace(Session& run) : session(run) {}

// Features may use the rest of the workspace as they go.
Workspace::~Workspace() { features.clear(); }

Lens Workspace::lens() const { return lens_of(camera, view.size); }

Look Workspace::look() const {
    return {.camera = camera, .size = view.size, .theme = theme(), .shown = shown, .fitted = fit.scales};
}

void tell(Workspace& workspace, std::string text, Tone tone) { post_message(workspace, {tone, std::move(text)}); }

void tell_error(Workspace& workspace, std::string title, std::string detail) {
    post_message(workspace, {Tone::error, std::move(title), std::move(detail)});
}

void show_panel(Workspace& workspace, std::string_view title) {
    workspace.panel_to_show = title;
    request_frame(workspace);
}

void fold_panel(Workspace& workspace, std::string_view title) {
    workspace.panel_to_fold = title;
    request_frame(workspace);
}

void request_frame(Workspace& workspace, double within_seconds) {
    workspace.next_frame_in = std::min(workspace.next_frame_in, within_seconds);
}

void select_body(Workspace& workspace, BodyId id) {
    workspace.selection.clear();
    workspace.selection.push_back(id);
}

void select_part(Workspace& workspace, std::string name) {
    workspace.selection.clear();
    workspace.selected_impact.reset();
    workspace.selected_contact.reset();
    workspace.selected_part = std::move(name);
    request_frame(workspace);
}

void select_impact(Workspace& workspace, std::uint64_t number) {
    workspace.selected_impact = number;
    workspace.selected_contact.reset();
    show_panel(workspace, "Impacts");
}

void select_contact(Workspace& workspace, const BodyPair& pair) {
    workspace.selected_contact = {workspace.session.stable_id(pair.a), workspace.session.stable_id(pair.b)};
    workspace.selected_impact.reset();
    show_panel(workspace, "Impacts");
}

void frame_selection(Workspace& workspace) {
    const Session& session = workspace.session;
    std::optional<Bounds> bounds = bounds_of_ids(session, workspace.selection);
    const NumberedImpact* impact =
        workspace.selected_impact ? session.record().impact(*workspace.selected_impact) : nullptr;
    if (!bounds && impact != nullptr && session.exists(impact->record.a.id)) {
        const Vec3 reach(2 * session.world().models()[impact->record.a.id].shape.outer_radius());
        bounds = {impact->record.point - reach, impact->record.point + reach};
    }
    if (bounds) {
        // Arrows reach well beyond the bodies that they start from.
        const Vec3 room(glm::length(bounds->upper - bounds->lower) / 4);
        bounds = {bounds->lower - room, bounds->upper + room};
    } else {
        std::vector<std::uint8_t> gone(session.states().size());
        for (BodyId id = 0; id < gone.size(); ++id) gone[id] = session.exists(id) ? 0 : 1;
        bounds = subject_bounds(session.world().models(), session.states(), gone);
    }
    workspace.camera.follow.clear();
    frame_bounds(workspace.camera, *bounds, workspace.view.size);
}

void request_open(Workspace& workspace, const std::filesystem::path& file) {
    request_frame(workspace);
    for (const auto& feature : workspace.features) {
        if (!feature->before_open(file)) return;
    }
    open_scene_file(workspace, file);
}

void request_quit(Workspace& workspace) {
    request_frame(workspace);
    for (const auto& feature : workspace.features) {
        if (!feature->before_quit()) return;
    }
    workspace.is_quitting = true;
}

bool open_scene_file(Workspace& workspace, const std::filesystem::path& file) {
    for (const auto& feature : workspace.features) {
        if (feature->open_other_file(file)) return true;
    }
    Scene scene;
    try {
        scene = read_scene(file);
    } catch (const InputError& error) {
        tell_error(workspace, "Cannot open " + path_text(file.filename()), error.what());
        return false;
    }
    open_scene(workspace, std::move(scene), absolute_path(file));
    return true;
}

void open_scene(Workspace& workspace, Scene scene, const std::filesystem::path& file) {
    workspace.fit = fit_scene(scene, workspace.view.size, workspace.session.steps_in_background());
    workspace.camera = workspace.fit.camera;
    workspace.shown = scene.shown;
    workspace.staging = scene.staging;
    workspace.scene_path = file;
    workspace.scene_is_new = true;
    workspace.selection.clear();
    workspace.hovered = no_body;
    workspace.selected_impact.reset();
    workspace.selected_contact.reset();
    workspace.selected_part.clear();
    workspace.part_to_place.reset();
    workspace.sight = {};
    workspace.drawn.part_marks.clear();
    workspace.drawn.sources.clear();
    std::erase_if(workspace.messages, [](const Message& message) { return message.title.starts_with("Cannot open"); });
    workspace.session.load(std::move(scene));
    start_as_planned(workspace);
    for (const auto& feature : workspace.features) feature->scene_opened();
    request_frame(workspace);
}

}  // namespace carom
