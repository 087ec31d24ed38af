#include "view/session_sight.hpp"

#include "view/frame_parts.hpp"

namespace carom {
namespace {

constexpr std::size_t most_impacts_gathered = 5 * most_impacts_drawn;
// In a storm of impacts, the older ones would lose to newer ones anyway.
constexpr std::size_t bodies_in_a_storm = 1000;
constexpr std::size_t most_impacts_ranked = 600;
constexpr std::size_t most_bodies_with_own_contacts = 8;

void mark_gone(const World& world, std::vector<std::uint8_t>& gone) {
    gone.resize(world.body_count());
    for (BodyId id = 0; id < gone.size(); ++id) gone[id] = world.exists(id) ? 0 : 1;
}

void append_views(std::span<const BodyPath> paths, std::vector<PathView>& views) {
    for (const BodyPath& path : paths) views.push_back({path.body, path.points});
}

}  // namespace

void SessionSight::gather_impacts(const Session& session, std::span<const BodyId> selected, double linger) {
    const BodyId watched = selected.empty() ? no_body : selected.front();
    const double now = session.time();
    std::vector<std::pair<double, const NumberedImpact*>> ranked;
    std::span<const NumberedImpact> recent = session.record().recent_impacts(linger);
    if (session.states().size() > bodies_in_a_storm) recent = recent.last(std::min(recent.size(), most_impacts_ranked));
    ranked.reserve(recent.size());
    for (const NumberedImpact& impact : recent) {
        const ImpactRecord& record = impact.record;
        const double strength = glm::length(record.solution.impulse) * square(1 - (now - record.time) / linger);
        ranked.emplace_back(record.a.id == watched || record.b.id == watched ? 1e30 * strength : strength, &impact);
    }
    keep_highest(ranked, most_impacts_gathered, [](const auto& entry) { return entry.first; });
    impacts_.clear();
    numbers_.clear();
    for (const auto& entry : ranked) {
        impacts_.push_back(entry.second->record);
        numbers_.push_back(entry.second->number);
    }
}

void SessionSight::gather_ghost(const Session& session, double trail_seconds) {
    ghosts_.clear();
    ghost_paths_.clear();
    const std::optional<Ghost> ghost = session.what_if().ghost();
    if (!ghost || !ghost->world) return;
    mark_gone(*ghost->world, ghost_gone_);
    ghosts_.push_back({ghost->world->models(), ghost->states, ghost_gone_});
    ghost_trail_points_ = session.what_if().ghost_trails(trail_seconds);
    append_views(ghost_trail_points_, ghost_paths_);
    append_views(session.what_if().ghost_prediction().paths, ghost_paths_);
}

Sight SessionSight::gather(const Session& session, const Shown& shown, std::span<const BodyId> selected,
                           std::optional<std::uint64_t> selected_impact, double linger, double trail_seconds) {
    const World& world = session.world();
    mark_gone(world, gone_);
    gather_impacts(session, selected, linger);
    gather_ghost(session, trail_seconds);

    contacts_.clear();
    // A pile shows its contacts only as forces, and finding its strongest takes time.
    if (shown.forces || (shown.contact_points && world.body_count() <= 4 * most_contacts_drawn)) {
        contacts_ = world.strongest_contacts(most_contacts_drawn);
    }
    for (const BodyId id : selected.first(std::min(selected.size(), most_bodies_with_own_contacts))) {
        if (!session.exists(id) || !world.models()[id].moves()) continue;
        const std::vector<ContactRecord> own = world.contacts_of(id);
        contacts_.insert(contacts_.end(), own.begin(), own.end());
    }

    trails_.clear();
    trail_points_ = shown.trails ? session.record().trails(trail_seconds) : std::vector<BodyPath>();
    append_views(trail_points_, trails_);
    predicted_.clear();
    append_views(session.what_if().prediction().paths, predicted_);

    const NumberedImpact* chosen = selected_impact ? session.record().impact(*selected_impact) : nullptr;
    return {.labels = world.labels(),
            .models = world.models(),
            .states = session.states(),
            .gone = gone_,
            .time = session.time(),
            .linger = linger,
            .impacts = impacts_,
            .contacts = contacts_,
            .trails = trails_,
            .predicted = predicted_,
            .ghost_paths = ghost_paths_,
            .ghosts = ghosts_,
            .selected = selected,
            .selected_impact = chosen ? &chosen->record : nullptr};
}

}  // namespace carom
