#include "solver/exact/lasting_joints.hpp"

#include <algorithm>
#include <utility>

namespace carom {
namespace {

// A gap up to this share of the joint's size is closed by the forces, over no less than this share of a step. Closing
// it sooner would take a force that shows. A wider gap is left to parting.hpp.
constexpr double mended_share = 1e-4;
constexpr double mending_steps = 1.0 / 16;

// The forces are good enough once they miss by this share of what they move the bodies or stretch a spring, but at most
// by this share of the joint's size. Less than the rounding of a position cannot be asked.
constexpr double path_share = 1e-4;
constexpr double greatest_miss_share = 1e-7;
constexpr double position_rounding = 1e-15;

// Joints that are close to locking need vast forces, whose errors could fling the bodies. So they count as strained for
// the rest of a step that has cost this much, or has made this share of its kinetic energy from nothing, or whose
// forces would be stable only for this share of their interval.
constexpr std::int64_t hopeless_work = 800'000;
constexpr double made_energy_share = 0.05;
constexpr double energy_rounding = 1e-9;
constexpr double locked_pace_share = 0.3;

constexpr double least_link_bearing = 1e-6;  // m/s² that a rope's force must give to count as a load

double amount_of(const ConstraintRow& row) { return glm::dot(row.impulse, row.normal); }

}  // namespace

void LastingJoints::choose(ExactIsland& island, bool closing_ones_too) {
    island_ = &island;
    first_row_ = island.rows.size();
    entries_.clear();
    mends_ = closing_ones_too;
    fastest_spring_ = 0;
    Rigging& rigging = island.rigging;
    if (std::exchange(rigging.jolted, false)) guess_.clear();
    strained_ = std::ranges::any_of(rigging.joints, [](const IslandJoint& joint) { return joint.state.strained; });
    if (!strained_ && (island.result.work > hopeless_work || (rigging.has_loop && has_made_energy()))) give_up();
    const double still = island.still_speed();
    for (int index = 0; index < std::ssize(rigging.links); ++index) {
        Link& link = rigging.links[index];
        const double closing = closing_of(island, link);
        bool bears = !link.yields && rigging.is_tight(link);
        if (link.row.kind == RowKind::limit && rigging.joint_of(link).is_spring()) {
            bears = link.gap < -bumper_margin(closing) || (link.gap <= bumper_margin(closing) && closing >= 0);
        } else if (link.row.kind == RowKind::limit) {
            bears = bears && closing >= -still && (closing_ones_too || closing <= still);
        }
        link.lasting = bears;
        if (!bears) {
            if (closing_ones_too) link.force = 0;
            continue;
        }
        const Mat3 response = row_response(link.row, island.mobility[link.row.a], island.mobility[link.row.b]);
        entries_.push_back({index, closing, glm::dot(link.row.normal, response * link.row.normal)});
        island.rows.push_back(link.row);
        if (const IslandJoint& joint = rigging.joint_of(link); joint.is_spring())
            fastest_spring_ = std::max(fastest_spring_, std::sqrt(joint.model().stiffness * entries_.back().ease));
    }
}

bool LastingJoints::has_made_energy() {
    const ExactIsland& island = *island_;
    double kinetic = 0;
    double falling = 0;
    for (const IslandBody& body : std::span(island.bodies).first(island.member_count)) {
        kinetic += kinetic_energy(body.mass, body.inertia, body.state());
        falling += body.mass * length_squared(body.outside_acceleration * island.settings->time_step);
    }
    const EnergyFlow& flow = island.result.energy;
    const double total = kinetic + stored_energy(island) + flow.lost_to_restitution + flow.lost_to_friction +
                         flow.lost_to_damping - flow.added_by_user - flow.added_by_forces;
    if (intervals_ == 0 || !first_energy_) first_energy_ = total;
    const double gain = total - *first_energy_;
    // A large island then goes in bulk, which does better, so for it a loss counts too.
    const double made = island.member_count > most_strained_bodies ? std::abs(gain) : gain;
    return made > made_energy_share * (kinetic + falling) + energy_rounding * std::abs(total);
}

// The joint that bears the most takes the blame.
void LastingJoints::give_up() {
    Rigging& rigging = island_->rigging;
    const auto load = [&](const Link& link) { return rigging.is_rigid(link) ? std::abs(link.force) : -1; };
    const auto worst = std::ranges::max_element(rigging.links, {}, load);
    if (worst == rigging.links.end()) return;
    strained_ = rigging.joints[worst->joint].state.strained = true;
}

bool LastingJoints::gives_up(double seconds) {
    if (strained_ || !island_->rigging.has_loop || pace().stable > locked_pace_share * seconds) return false;
    give_up();
    return true;
}

void LastingJoints::aim(double seconds) {
    ExactIsland& island = *island_;
    planned_ = seconds;
    guess_.resize(island.member_count);
    for (int i = 0; i < island.member_count; ++i) {
        island.bodies[i].acceleration = guess_[i].linear;
        island.bodies[i].torque = guess_[i].angular;
    }
    const double mended = !mends_ ? 0 : std::min(1.0, seconds / (mending_steps * island.settings->time_step));
    for (Entry& entry : entries_) {
        const Link& link = link_of(entry);
        const bool is_small =
            std::abs(island.rigging.length_of(link, link.gap)) <= mended_share * island.rigging.joint_of(link).size;
        entry.aim = is_small ? link.gap * (1 - mended) : link.gap;
    }
    follow_paths(seconds);
}

double LastingJoints::correct(double seconds) { return strained_ ? 0 : follow_paths(seconds); }

// A change in a row's velocity at the end of the interval changes its gap by half of that times the interval.
double LastingJoints::follow_paths(double seconds) {
    ExactIsland& island = *island_;
    const Rigging& rigging = island.rigging;
    const auto end_motion = [&](int index) {
        const IslandBody& body = island.bodies[index];
        return Motion{body.now.velocity + body.acceleration * seconds,
                      body.now.angular_velocity + island.mobility[index].inverse_inertia * body.torque * seconds};
    };
    const double loosening = square(coarseness());
    double worst = 0;
    int followed = -1;
    JointRows later;
    std::array<BodyState, 4> states;
    for (const Entry& entry : entries_) {
        const Link& link = link_of(entry);
        const IslandJoint& joint = rigging.joint_of(link);
        ConstraintRow& row = row_of(entry);
        if (std::exchange(followed, link.joint) != link.joint) {
            later = rigging.rows_after(island, joint, seconds, states);
            island.result.work +=
                2 + tumble_work(island.bodies[row.a], seconds) + tumble_work(island.bodies[row.b], seconds);
        }
        const double gap = later.rows[link.index].gap;
        const double closing = glm::dot(joint_velocity(row, end_motion(row.a), end_motion(row.b)), row.normal);
        double target = closing + 2 * (gap - entry.aim) / seconds;
        if (joint.is_spring()) {
            const JointModel& model = joint.model();
            const double mean_force =
                -model.stiffness * (link.gap + gap) / 2 + model.damping * (link.gap - gap) / seconds;
            row.drag = seconds * (model.stiffness * seconds / 2 + model.damping) / 2;
            target = closing - mean_force * seconds / row.drag;
        } else if (strained_) {
            target = 0;  // where joints contradict each other no force can close the gaps, but one can always stop them
        }
        const double old_target = glm::dot(row.target, row.normal);
        row.target = target * row.normal;
        if (row.kind == RowKind::limit && link.force <= 0 && closing <= target) continue;

        const IslandBody& body = island.bodies[row.a];
        const double moved =
            (glm::length(body.acceleration) + glm::length(body.outside_acceleration)) * square(seconds) / 2;
        const double stretch = joint.is_spring() ? std::abs(link.gap) + std::abs(gap) : infinity;
        const double allowed =
            loosening * std::min(path_share * std::min(moved, stretch), greatest_miss_share * joint.size) +
            island.allowed_error * seconds + position_rounding * (glm::length(body.now.position) + joint.size);
        const double felt = row.drag < infinity ? row.drag * entry.ease / (1 + row.drag * entry.ease) : 1;
        const double miss = felt * std::abs(rigging.length_of(link, (target - old_target) * seconds / 2));
        worst = miss <= worst * allowed ? worst : miss / allowed;
    }
    return worst;
}

void LastingJoints::warm_start(double seconds) {
    for (const Entry& entry : entries_) row_of(entry).impulse = link_of(entry).force * seconds * row_of(entry).normal;
}

void LastingJoints::take_forces(double seconds) {
    for (const Entry& entry : entries_) {
        Link& link = link_of(entry);
        link.force = amount_of(row_of(entry)) / seconds;
        const bool is_rope = link.row.kind == RowKind::limit && island_->rigging.is_rigid(link);
        if (is_rope && link.force * entry.ease < least_link_bearing) link.force = 0;
    }
}

void LastingJoints::add_forces_to_bodies() const {
    for (const Entry& entry : entries_) island_->add_force(row_of(entry), link_of(entry).force * row_of(entry).normal);
}

// If the interval was cut short, F was the mean over a longer one, and F′ makes up for that. That fades out for
// a stiff spring or damper, for which it would be unstable.
void LastingJoints::close_spring(const Entry& entry, double gap_before, double seconds) {
    ExactIsland& island = *island_;
    const Link& link = link_of(entry);
    const JointModel& model = island.rigging.joint_of(link).model();
    const double closed = gap_before - link.gap;
    const double elastic = -model.stiffness * (gap_before + link.gap) / 2;
    const double mean = seconds > 0 ? elastic + model.damping * closed / seconds : link.force;
    double second = link.force;
    if (seconds < planned_) second += 2 * (mean - link.force) / (1 + 4 * row_of(entry).drag * entry.ease);
    if (model.push_only) second = std::max(second, 0.0);

    // A damped bumper lets go before it is back at its length, and what it still holds is lost too.
    if (model.damping > 0)
        island.result.energy.lost_to_damping +=
            (link.force + second) / 2 * closed + spring_energy(model, gap_before) - spring_energy(model, link.gap);

    const Vec3 impulse = second * seconds / 2 * link.row.normal;
    for (const auto& [index, push] : {std::pair(link.row.a, link.row.momentum_of_a(impulse)),
                                      std::pair(link.row.b, link.row.momentum_of_b(impulse))}) {
        const Motion change = velocity_change(island.mobility[index], push);
        island.bodies[index].now.velocity += change.linear;
        island.bodies[index].now.angular_velocity += change.angular;
    }
    island.book_drive(link.row, impulse);
    island.rigging.note_impulse(link, second * seconds / 2);
}

void LastingJoints::begin_closing(double seconds) {
    ExactIsland& island = *island_;
    Rigging& rigging = island.rigging;
    ++intervals_;
    guess_.resize(island.member_count);
    for (int i = 0; i < island.member_count; ++i) guess_[i] = {island.bodies[i].acceleration, island.bodies[i].torque};
    gaps_.clear();
    for (const Entry& entry : entries_) {
        const Link& link = link_of(entry);
        gaps_.push_back(link.gap);
        island.book_drive(link.row, link.force * seconds / 2 * link.row.normal);
        rigging.note_impulse(link, link.force * seconds / 2);
    }
    rigging.follow_bodies(island);
    for (std::size_t i = 0; i < entries_.size(); ++i) {
        if (rigging.joint_of(link_of(entries_[i])).is_spring()) close_spring(entries_[i], gaps_[i], seconds);
    }

    // Only the rigid links that are still tight take part in the second solve.
    std::erase_if(entries_, [&](const Entry& entry) {
        return !rigging.is_rigid(link_of(entry)) || !rigging.is_tight(link_of(entry));
    });
    island.rows.resize(first_row_);
    for (const Entry& entry : entries_) island.rows.push_back(link_of(entry).row);
    warm_start(seconds / 2);
}

void LastingJoints::end_closing() {
    for (const Entry& entry : entries_) {
        island_->book_drive(row_of(entry), row_of(entry).impulse);
        island_->rigging.note_impulse(link_of(entry), amount_of(row_of(entry)));
    }
}

void LastingJoints::record_loads() const {
    ExactIsland& island = *island_;
    Rigging& rigging = island.rigging;
    for (IslandJoint& joint : rigging.joints) joint.state.load = {};
    for (const Link& link : rigging.links) {
        IslandJoint& joint = rigging.joints[link.joint];
        const double force = joint.is_spring() ? spring_force(joint.model(), link.gap, closing_of(island, link))
                                               : (link.lasting ? link.force : 0);
        rigging.add_load(joint.state.load, link, force);
    }
    for (IslandJoint& joint : rigging.joints) rigging.move_to_points(joint.state.load, island, joint);
}

}  // namespace carom
