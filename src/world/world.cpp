#include "world/world.hpp"

#include "dynamics/free_flight.hpp"
#include "solver/exact/exact_solver.hpp"

#include <algorithm>
#include <chrono>
#include <numeric>

namespace carom {

class Snapshot {
public:
    Settings settings;
    std::optional<Hand> hand;
    std::vector<BodyLabel> labels;
    std::vector<BodyModel> models;
    std::vector<BodyState> states;
    std::vector<bool> exists;
    std::vector<ContactRecord> contacts;
    double base_time = 0;
    std::uint64_t base_step = 0;
    std::uint64_t step_count = 0;
    std::uint64_t impact_count = 0;
    double initial_energy = 0;
    EnergyFlow flow;
};

std::size_t snapshot_bytes(const Snapshot& snapshot) {
    return sizeof(Snapshot) + snapshot.states.size() * sizeof(BodyDef) +
           snapshot.contacts.size() * sizeof(ContactRecord);
}

struct World::Parts {
    Snapshot now;
    std::vector<ImpactRecord> impacts;
    StepProfile profile;
    ExactSolver exact;

    bool moves(BodyId id) const { return now.exists[id] && now.models[id].moves(); }

    double energy_of(BodyId id) const {
        if (!moves(id)) return 0;
        const BodyModel& model = now.models[id];
        return kinetic_energy(model.mass, model.inertia(), now.states[id]) +
               potential_energy(model.mass, now.settings.gravity, now.states[id].position);
    }

    double energy() const {
        double sum = 0;
        for (BodyId id = 0; id < now.states.size(); ++id) sum += energy_of(id);
        return sum;
    }

    void tidy(BodyId id) {
        if (!now.models[id].moves()) now.states[id].velocity = Vec3(0);
        if (!now.models[id].moves() || !now.settings.rotation) now.states[id].angular_velocity = Vec3(0);
    }

    void forget_contacts(BodyId id) {
        std::erase_if(now.contacts, [&](const ContactRecord& c) { return c.a == id || c.b == id; });
    }
};

World::World(const Settings& settings, std::span<const BodyDef> bodies, int /*threads*/)
    : parts_(std::make_unique<Parts>()) {
    parts_->now.settings = settings;
    for (const BodyDef& body : bodies) add_body(body);
    parts_->now.flow = {};
    parts_->now.initial_energy = parts_->energy();
}

World::World(const Snapshot& snapshot, int /*threads*/) : parts_(std::make_unique<Parts>()) { restore(snapshot); }
World::World(World&&) noexcept = default;
World& World::operator=(World&&) noexcept = default;
World::~World() = default;

void World::step(const Recording& recording) {
    const auto start = std::chrono::steady_clock::now();
    Snapshot& now = parts_->now;
    const double h = now.settings.time_step;
    std::vector<BodyId> members;
    double fastest = 0;
    for (BodyId id = 0; id < now.states.size(); ++id) {
        if (!parts_->moves(id)) continue;
        members.push_back(id);
        fastest =
            std::max(fastest, glm::length(now.states[id].velocity) +
                                  glm::length(now.states[id].angular_velocity) * now.models[id].shape.outer_radius());
    }
    const double reach = 4 * (fastest + glm::length(now.settings.gravity) * h + (now.hand ? 200 * h : 0)) * h + 0.02;
    std::vector<BodyPair> pairs;
    for (const BodyId a : members) {
        for (BodyId b = 0; b < now.states.size(); ++b) {
            if (!now.exists[b] || (parts_->moves(b) && b <= a)) continue;
            const Shape& other = now.models[b].shape;
            if (other.kind == ShapeKind::plane || glm::distance(now.states[a].position, now.states[b].position) <
                                                      now.models[a].shape.outer_radius() + other.outer_radius() + reach)
                pairs.push_back({a, b});
        }
    }
    Push push;
    if (now.hand && now.hand->body < now.states.size() && parts_->moves(now.hand->body))
        push = hand_push(*now.hand, now.models[now.hand->body], now.states[now.hand->body], now.settings);
    const ExactResult& result = parts_->exact.step({&now.settings, now.models, now.states, members, pairs, now.contacts,
                                                    push, time(), recording.impacts, 20'000'000});
    parts_->impacts.clear();
    if (result.finished) {
        for (std::size_t i = 0; i < members.size(); ++i) now.states[members[i]] = result.states[i];
        now.contacts = result.contacts;
        now.flow += result.energy;
        now.impact_count += result.impact_count;
        parts_->impacts = result.impacts;
    }
    ++now.step_count;
    parts_->profile.exact_bodies = members.size();
    parts_->profile.exact = parts_->profile.total =
        std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

std::shared_ptr<const Snapshot> World::snapshot() const { return std::make_shared<Snapshot>(parts_->now); }

void World::restore(const Snapshot& snapshot) {
    parts_->now = snapshot;
    parts_->impacts.clear();
}

void World::set_settings(const Settings& settings) {
    Snapshot& now = parts_->now;
    if (settings.time_step != now.settings.time_step) {
        now.base_time = time();
        now.base_step = now.step_count;
    }
    const double before = parts_->energy();
    now.settings = settings;
    for (BodyId id = 0; id < now.states.size(); ++id) parts_->tidy(id);
    now.flow.added_by_user += parts_->energy() - before;
}

BodyId World::add_body(const BodyDef& body) {
    Snapshot& now = parts_->now;
    const auto id = static_cast<BodyId>(now.states.size());
    now.labels.emplace_back();
    now.models.emplace_back();
    now.states.emplace_back();
    now.exists.push_back(false);
    set_body(id, body);
    return id;
}

void World::remove_body(BodyId id) {
    Snapshot& now = parts_->now;
    now.flow.added_by_user -= parts_->energy_of(id);
    now.exists[id] = false;
    parts_->forget_contacts(id);
    if (now.hand && now.hand->body == id) now.hand.reset();
}

void World::set_body(BodyId id, const BodyDef& body) {
    Snapshot& now = parts_->now;
    const double before = parts_->energy_of(id);
    now.labels[id] = body.label;
    now.models[id] = body.model;
    now.states[id] = body.state;
    now.exists[id] = true;
    parts_->tidy(id);
    parts_->forget_contacts(id);
    now.flow.added_by_user += parts_->energy_of(id) - before;
}

void World::set_state(BodyId id, const BodyState& state) {
    if (exists(id)) set_body(id, {labels()[id], models()[id], state});
}

void World::set_hand(const std::optional<Hand>& hand) { parts_->now.hand = hand; }

const Settings& World::settings() const { return parts_->now.settings; }
const std::optional<Hand>& World::hand() const { return parts_->now.hand; }

double World::time() const {
    const Snapshot& now = parts_->now;
    return now.base_time + static_cast<double>(now.step_count - now.base_step) * now.settings.time_step;
}

std::uint64_t World::step_count() const { return parts_->now.step_count; }
std::uint64_t World::impact_count() const { return parts_->now.impact_count; }
std::uint64_t World::approximate_impact_count() const { return 0; }
std::size_t World::body_count() const { return parts_->now.states.size(); }
std::span<const BodyLabel> World::labels() const { return parts_->now.labels; }
std::span<const BodyModel> World::models() const { return parts_->now.models; }
std::span<const BodyState> World::states() const { return parts_->now.states; }
BodyDef World::body(BodyId id) const { return {labels()[id], models()[id], states()[id]}; }
bool World::exists(BodyId id) const { return id < body_count() && parts_->now.exists[id]; }
bool World::is_asleep(BodyId /*id*/) const { return false; }
bool World::is_approximate(BodyId /*id*/) const { return false; }
std::span<const ImpactRecord> World::impacts() const { return parts_->impacts; }

std::vector<ContactRecord> World::strongest_contacts(std::size_t most) const {
    std::vector<ContactRecord> found = parts_->now.contacts;
    std::ranges::stable_sort(found, std::greater{}, [](const ContactRecord& c) { return length_squared(c.force); });
    found.resize(std::min(most, found.size()));
    return found;
}

std::vector<ContactRecord> World::contacts_of(BodyId id) const {
    std::vector<ContactRecord> found = parts_->now.contacts;
    std::erase_if(found, [&](const ContactRecord& c) { return c.a != id && c.b != id; });
    return found;
}

Totals World::totals() const {
    const Snapshot& now = parts_->now;
    Totals sum{.energy = {now.initial_energy, 0, 0, now.flow.lost_to_restitution, now.flow.lost_to_friction,
                          now.flow.added_by_user}};
    for (BodyId id = 0; id < body_count(); ++id) {
        if (!parts_->moves(id)) continue;
        const BodyModel& model = now.models[id];
        const BodyState& state = now.states[id];
        sum.energy.kinetic += kinetic_energy(model.mass, model.inertia(), state);
        sum.energy.potential += potential_energy(model.mass, now.settings.gravity, state.position);
        sum.momentum += model.mass * state.velocity;
        sum.angular_momentum +=
            model.mass * glm::cross(state.position, state.velocity) + spin_momentum(model.inertia(), state);
    }
    return sum;
}

const StepProfile& World::profile() const { return parts_->profile; }

std::optional<BodyHit> World::pick(const Ray& ray) const {
    std::optional<BodyHit> nearest;
    for (BodyId id = 0; id < body_count(); ++id) {
        if (!exists(id)) continue;
        const auto hit = cast_ray(ray, place(models()[id].shape, states()[id]));
        if (hit && (!nearest || hit->distance < nearest->hit.distance)) nearest = BodyHit{id, *hit};
    }
    return nearest;
}

}  // namespace carom
