#include "ui/shell/body_names.hpp"

#include "scene/expression/part_words.hpp"
#include "scene/tunable.hpp"
#include "session/session.hpp"
#include "text/words.hpp"

namespace carom {
namespace {

std::vector<std::string*> names_in_view(Workspace& workspace) {
    std::vector<std::string*> names{&workspace.camera.follow, &workspace.fit.camera.follow, &workspace.shown.frame,
                                    &workspace.shown.free_body_of};
    for (std::string& name : workspace.shown.plot.bodies) names.push_back(&name);
    std::erase_if(names, [](const std::string* name) { return name->empty() || *name == centre_of_mass_word; });
    return names;
}

}  // namespace

// A part has no id but its name. So a renaming, or the undoing of one, is known by a new name in the old one's place.
void BodyNameKeeper::follow_part_renames(Workspace& workspace) {
    const Scene& scene = workspace.session.scene();
    const std::uint64_t revision = workspace.session.editor().edit_revision();
    if (std::exchange(parts_revision_, revision) == revision) return;
    const std::vector<std::string> old_names = std::exchange(part_names_, {});
    for (const NamedPart& part : named_parts(scene.mechanism)) part_names_.emplace_back(part.name);
    if (old_names.size() != part_names_.size()) return;
    for (ChosenSlider& slider : workspace.staging.sliders) {
        const std::string owner = slider.key.substr(0, slider.key.rfind('.'));
        const auto old = std::ranges::find(old_names, owner);
        if (old != old_names.end() && !find_tunable(scene, slider.key))
            slider.key.replace(0, owner.size(), part_names_[old - old_names.begin()]);
    }
}

void BodyNameKeeper::follow_renames(Workspace& workspace) {
    follow_part_renames(workspace);
    const Session& session = workspace.session;
    for (const Known& known : std::exchange(known_, {})) {
        const BodyId id = session.find(known.body);
        if (id == no_body || session.world().labels()[id].name == known.name) continue;
        const std::string& renamed = session.world().labels()[id].name;
        for (std::string* name : names_in_view(workspace)) {
            if (*name == known.name) *name = renamed;
        }
        // A slider is about the start, so it goes by the name there.
        for (ChosenSlider& slider : workspace.staging.sliders) {
            if (slider.key.starts_with(known.name + '.') && !find_tunable(session.scene(), slider.key))
                slider.key.replace(0, known.name.size(), renamed);
        }
    }
    const auto remember = [&](BodyId id) {
        if (session.exists(id)) known_.push_back({session.stable_id(id), session.world().labels()[id].name});
    };
    for (const std::string* name : names_in_view(workspace)) remember(frame_named(*name, session.world()).body);
    for (const ChosenSlider& slider : workspace.staging.sliders) {
        if (const auto tunable = find_tunable(session.scene(), slider.key)) remember(tunable->body);
    }
}

void BodyNameKeeper::scene_opened(Workspace& workspace) {
    known_.clear();
    part_names_.clear();
    parts_revision_ = 0;
    for (const std::string* name : names_in_view(workspace)) {
        if (frame_named(*name, workspace.session.world()).is_ground())
            tell(workspace, "This scene's view names a body that it lacks: " + in_quotes(*name), Tone::warning);
    }
}

}  // namespace carom
