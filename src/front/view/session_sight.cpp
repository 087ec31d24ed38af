#include "view/session_sight.hpp"

#include "view/frame_history.hpp"
#include "view/frame_parts.hpp"

#include <utility>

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

// That of the selected body, if it has had one lately.
const NumberedImpact* latest_impact(const Session& session, std::span<const BodyId> selected) {
    const RecordView& record = session.record();
    const std::uint64_t last = record.impacts_passed();
    const NumberedImpact* latest = nullptr;
    for (std::uint64_t number = last; number > 0 && last - number < most_impacts_ranked; --number) {
        const NumberedImpact* impact = record.impact(number);
        if (impact == nullptr) continue;
        if (selected.empty() || impact->record.a.id == selected.front() || impact->record.b.id == selected.front())
            return impact;
        if (latest == nullptr) latest = impact;
    }
    return latest;
}

// The body in the hand, or else the selected one, or else the one that the scene names, or else the only one that
// moves.
BodyId body_of_diagram(const World& world, const Shown& shown, std::span<const BodyId> selected,
                       std::span<const std::uint8_t> gone) {
    const auto moves = [&](BodyId id) { return id < gone.size() && gone[id] == 0 && world.models()[id].moves(); };
    if (const auto& hand = world.hand(); hand && moves(hand->body)) return hand->body;
    if (!selected.empty() && moves(selected.back())) return selected.back();
    if (const BodyId named = find_named(shown.free_body_of, world.labels(), gone); moves(named)) return named;
    BodyId only = no_body;
    for (BodyId id = 0; id < gone.size(); ++id) {
        if (moves(id) && std::exchange(only, id) != no_body) return no_body;
    }
    return only;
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
    ghosts_.back().parts = {&ghost->world->mechanism(), ghost->world->joint_states()};
    ghost_trail_points_ = session.what_if().ghost_trails(trail_seconds);
    append_views(ghost_trail_points_, ghost_paths_);
    append_views(session.what_if().ghost_prediction().paths, ghost_paths_);
}

void SessionSight::gather_contacts(const World& world, const Shown& shown, std::span<const BodyId> selected) {
    constexpr std::size_t most_points = 8 * most_contacts_drawn;  // a pair of boxes touches at up to eight
    constexpr std::size_t most_pairs_of_a_pile = 16;              // each takes a search through all its contacts
    contacts_.clear();
    // A pile shows its contacts only as forces, and finding its strongest takes time.
    if (shown.forces || (shown.contact_points && world.body_count() <= 4 * most_contacts_drawn))
        contacts_ = world.strongest_contacts(shown.forces ? most_points : most_contacts_drawn);
    // Where the list was cut off, a pair may have lost some of its points, and with them a part of its force.
    if (contacts_.size() >= most_points) {
        std::vector<PairForce> pairs = pair_forces(std::exchange(contacts_, {}));
        keep_highest(pairs, most_pairs_of_a_pile, [](const PairForce& pair) { return length_squared(pair.total()); });
        for (const PairForce& pair : pairs) {
            for (const ContactRecord& contact :
                 world.contacts_of(world.models()[pair.by].moves() ? pair.by : pair.on)) {
                if (contact.a == pair.by && contact.b == pair.on) contacts_.push_back(contact);
            }
        }
    }
    for (const BodyId id : selected.first(std::min(selected.size(), most_bodies_with_own_contacts))) {
        if (id >= gone_.size() || gone_[id] != 0 || !world.models()[id].moves()) continue;
        const std::vector<ContactRecord> own = world.contacts_of(id);
        contacts_.insert(contacts_.end(), own.begin(), own.end());
    }
}

const FreeBody* SessionSight::gather_free_body(const Session& session, const Shown& shown,
                                               std::span<const BodyId> selected) {
    const BodyId id = shown.free_body ? body_of_diagram(session.world(), shown, selected, gone_) : no_body;
    if (id == no_body) return nullptr;
    if (session.transport().playing()) {
        free_body_ = free_body(session.world(), id);
    } else if (free_body_.body != id || free_body_revision_ != session.revision()) {
        free_body_ = free_body_from_now(session.world(), id);
    }
    free_body_revision_ = session.revision();
    return &free_body_;
}

Sight SessionSight::gather(const Session& session, const Shown& shown, std::span<const BodyId> selected,
                           std::optional<std::uint64_t> selected_impact, double linger, double trail_seconds) {
    const World& world = session.world();
    mark_gone(world, gone_);
    gather_impacts(session, selected, linger);
    gather_ghost(session, trail_seconds);
    gather_contacts(world, shown, selected);

    const ReferenceFrame frame = frame_in_use(session, shown);
    const FrameMotion motion = frame.motion(world.models(), session.states(), gone_);
    trails_.clear();
    trail_points_.clear();
    predicted_.clear();
    if (frame.is_ground()) {
        if (shown.trails) trail_points_ = session.record().trails(trail_seconds);
        append_views(session.what_if().prediction().paths, predicted_);
    } else {
        if (shown.trails) trail_points_ = trails_in(session, frame, motion.position, trail_seconds);
        ghost_paths_.clear();  // like the prediction, they are paths over the ground
        for (ImpactRecord& impact : impacts_) {
            impact.point += motion.position - origin_at(session, frame, impact.time).value_or(motion.position);
            impact.round.reset();
        }
    }
    append_views(trail_points_, trails_);
    if (shown.plot.in_view) plot_ = make_plot(session, shown, selected);

    const NumberedImpact* chosen = selected_impact ? session.record().impact(*selected_impact) : nullptr;
    const NumberedImpact* compared = chosen ? chosen : shown.bars ? latest_impact(session, selected) : nullptr;
    return {.labels = world.labels(),
            .models = world.models(),
            .states = session.states(),
            .gone = gone_,
            .parts = {&world.mechanism(), world.joint_states()},
            .time = session.time(),
            .linger = linger,
            .impacts = impacts_,
            .contacts = contacts_,
            .trails = trails_,
            .predicted = predicted_,
            .ghost_paths = ghost_paths_,
            .ghosts = ghosts_,
            .selected = selected,
            .selected_impact = chosen ? &chosen->record : nullptr,
            .frame = frame,
            .frame_motion = motion,
            .free_body = gather_free_body(session, shown, selected),
            .compared = compared && shown.bars ? compared_in(session, frame, *compared) : ComparedImpact{},
            .secrets = Secrets(session.scene()),
            .plot = shown.plot.in_view ? &plot_ : nullptr};
}

}  // namespace carom
