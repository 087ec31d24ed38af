#include "explain/joint_force.hpp"

#include "core/portable.hpp"
#include "explain/board_writer.hpp"
#include "explain/record_json.hpp"
#include "mechanics/forces.hpp"
#include "world/world.hpp"

#include <fmt/format.h>

namespace carom {
namespace {

// On a curved path the solver's force is right to second order in the step, and so to about this share.
constexpr double force_fit_share = 2e-3;

// One end of a joint that has a length.
struct JointEnd {
    BodyId id = no_body;
    bool moves = false;
    double mass = 0;
    Vec3 inward{0};   // the way that the joint pulls it
    double pull = 0;  // N of all other forces, against that
};

class JointForceWriter {
public:
    JointForceWriter(const World& world, JointId id)
        : world_(world),
          id_(id),
          model_(world.mechanism().joints[id].model),
          state_(world.joint_states()[id]),
          bodies_(joined_states(model_, world.states())),
          place_(place_of(model_, state_.anchors, bodies_)),
          board_(working_) {}

    Working write() {
        working_ = {.title = world_.mechanism().joints[id_].name, .is_school_level = true};
        working_.cone.of_forces = true;
        working_.form =
            fmt::format("It joins {} to {}.", name(model_.a), model_.b == no_body ? "the world" : name(model_.b));
        working_.verdict = verdict();
        if (!state_.holds()) return std::move(working_);
        if (state_.strained)
            working_.notices.emplace_back("It cannot hold, as other joints or contacts contradict it.");
        if (world_.is_approximate(model_.a))
            working_.notices.emplace_back("Approximate: this joint is in a group too large to solve exactly.");
        if (model_.kind == JointKind::spring) {
            write_spring();
        } else if (is_slack()) {
            board_.section("No tension");
            board_.say("A rope cannot push, and just now nothing pulls it taut.");
        } else if (!has_ends(model_.kind) || !write_textbook_tension()) {
            write_second_law();
        }
        return std::move(working_);
    }

private:
    std::string name(BodyId id) const { return body_name(world_.labels(), id); }
    bool is_free(BodyId id) const {
        return id != no_body && world_.models()[id].moves() && !world_.models()[id].driven;
    }
    bool is_slack() const {
        return (model_.kind == JointKind::rope || model_.kind == JointKind::pulley) && state_.load.tension <= 0;
    }

    std::string verdict() const {
        if (!state_.holds()) return state_.phase == JointPhase::cut ? "cut" : "not yet made";
        if (state_.strained || !has_ends(model_.kind)) return state_.strained ? "cannot hold" : "holds";
        const double tension = model_.kind == JointKind::spring ? spring_tension() : state_.load.tension;
        return tension > 0 ? "pulls" : tension < 0 ? "pushes" : "slack";
    }

    double stretching_speed() const {
        if (place_.distance == 0) return 0;
        return glm::dot(bodies_.a.velocity_at(place_.point_a) - bodies_.b.velocity_at(place_.point_b),
                        place_.point_a - place_.point_b) /
               place_.distance;
    }

    // From the bodies as they are, since before the first step the solver has found no force.
    double spring_tension() const {
        const double stretch = place_.distance - state_.anchors.length;
        const double tension = model_.stiffness * stretch + model_.damping * stretching_speed();
        return !model_.push_only ? tension : stretch < 0 ? std::min(tension, 0.0) : 0;
    }

    // Every force on the body but this joint's.
    Vec3 other_forces(bool on_a) const {
        return free_body(world_, on_a ? model_.a : model_.b).net - (on_a ? state_.load.force_a : state_.load.force_b);
    }

    JointEnd end(bool on_a) const {
        JointEnd one{.id = on_a ? model_.a : model_.b};
        one.moves = is_free(one.id);
        if (!one.moves) return one;
        const Vec3& own = on_a ? place_.point_a : place_.point_b;
        const Vec3& other = model_.kind == JointKind::pulley ? (on_a ? model_.over_a : model_.over_b)
                            : on_a                           ? place_.point_b
                                                             : place_.point_a;
        one.mass = world_.models()[one.id].mass;
        one.inward = glm::normalize(other - own);
        one.pull = -glm::dot(other_forces(on_a), one.inward);
        return one;
    }

    bool fits(const Expression& tension) const {
        return std::abs(tension.scalar() - state_.load.tension) <= force_fit_share * std::abs(state_.load.tension);
    }

    Expression conclude(std::string_view caption, const Expression& formula, std::string_view symbol = "T") {
        return board_.derive(
            {.name = symbol, .caption = caption, .unit = "N", .term = Term::force, .is_conclusion = true}, formula);
    }

    void write_spring() {
        const Expression k = named("k", "Stiffness", model_.stiffness);
        board_.section("Hooke's law");
        const Expression x = board_.derive(
            {"x", "The stretch: its length now, less its length at rest", "m"},
            named("L", "Its length now", place_.distance) - named("L_0", "Its length at rest", state_.anchors.length));
        if (model_.push_only && spring_tension() == 0) return board_.say("A bumper never pulls, so it gives no force.");
        Expression drag;
        if (model_.damping > 0)
            drag = named("c", "Damping", model_.damping) *
                   named("v", "The speed at which it stretches", stretching_speed());
        conclude("The tension. Below 0, the spring pushes", k * x + drag);
        board_.derive({"E", "The energy stored in it", "J"}, k * squared(x) / 2);
    }

    bool write_textbook_tension() {
        const JointEnd a = end(true);
        const JointEnd b = end(false);
        if (a.moves && b.moves) return model_.kind == JointKind::pulley ? write_atwood(a, b) : write_pair(a, b);
        if (model_.kind == JointKind::pulley || !(a.moves || b.moves)) return false;
        return model_.wound ? a.moves && write_spool(a) : write_swing(a.moves ? a : b);
    }

    void give_two_ends(const std::array<Expression, 4>& values, std::string_view way) {
        board_.section("Newton's second law");
        board_.give(
            fmt::format(
                "1 is {} and 2 is {}. F is the sum of the other forces on each, such as its weight, counted {}.",
                name(model_.a), name(model_.b), way),
            {{values[0], "kg"}, {values[1], "N"}, {values[2], "kg"}, {values[3], "N"}});
    }

    static std::array<Expression, 4> symbols_of(const JointEnd& a, const JointEnd& b) {
        return {named("m_1", "Mass", a.mass), named("F_1", "The other forces on 1", a.pull),
                named("m_2", "Mass", b.mass), named("F_2", "The other forces on 2", b.pull)};
    }

    bool write_atwood(const JointEnd& a, const JointEnd& b) {
        const auto [m_1, f_1, m_2, f_2] = symbols_of(a, b);
        const Expression wheel =
            model_.wheel_mass > 0 ? named("M", "The wheel's mass", model_.wheel_mass) / 2 : Expression();
        const Expression rule = (f_1 - f_2) / (m_1 + m_2 + wheel);
        if (!fits(f_1 - m_1 * rule)) return false;
        give_two_ends({m_1, f_1, m_2, f_2}, "away from the pulley");
        const Expression acceleration =
            board_.derive({"a", "The difference of the two speeds up all the mass", "m/s²"}, rule);
        conclude("The tension is what F must overcome to give 1 that acceleration", f_1 - m_1 * acceleration,
                 wheel ? "T_1" : "T");
        if (wheel)
            board_.derive({"T_2", "The other side's differs, as the rope has to turn the wheel", "N"},
                          f_2 + m_2 * acceleration);
        return true;
    }

    // What it takes to keep one end going round the other.
    Expression circling() const {
        const Vec3 sideways = across(bodies_.a.velocity_at(place_.point_a) - bodies_.b.velocity_at(place_.point_b),
                                     glm::normalize(place_.point_a - place_.point_b));
        if (length_squared(sideways) <= solved_noise_share * place_.distance) return {};
        return squared(named("v", "The speed of one end round the other", glm::length(sideways))) /
               named("L", "Its length", place_.distance);
    }

    bool write_pair(const JointEnd& a, const JointEnd& b) {
        const auto [m_1, f_1, m_2, f_2] = symbols_of(a, b);
        const Expression rule = (m_2 * f_1 + m_1 * f_2 + m_1 * m_2 * circling()) / (m_1 + m_2);
        if (!fits(rule)) return false;
        give_two_ends({m_1, f_1, m_2, f_2}, "away from the other");
        conclude("The tension that keeps them the same distance apart", rule);
        return true;
    }

    std::array<Expression, 2> give_one_end(const JointEnd& one, bool writes) {
        std::array values{named("m", "Mass", one.mass), named("F", "The other forces, along it", one.pull)};
        if (!writes) return values;
        board_.section("Newton's second law");
        board_.give(fmt::format("F is the sum of the other forces on {}, such as its weight, along the line of the {} "
                                "and away from it.",
                                name(one.id), name_of(model_.kind)),
                    {{values[0], "kg"}, {values[1], "N"}});
        return values;
    }

    bool write_swing(const JointEnd& one) {
        const auto [m, f] = give_one_end(one, false);
        if (!fits(f + m * circling())) return false;
        give_one_end(one, true);
        conclude(circling() ? "The tension balances F, and also keeps the body on its circle"
                            : "The body does not speed up along the line, so the tension balances F",
                 f + m * circling());
        return true;
    }

    bool write_spool(const JointEnd& one) {
        const auto [m, f] = give_one_end(one, false);
        const double moment = spin_momentum(world_.models()[one.id].inertia(), {.angular_velocity = {0, 1, 0}}).y;
        const Expression inertia = named("I", "Its moment of inertia about the spool's axis", moment);
        const Expression r =
            named("r", "The spool's radius", portable::hypot(state_.anchors.on_a.x, state_.anchors.on_a.z));
        const Expression rule = f / (m + inertia / squared(r));
        if (!fits(f - m * rule)) return false;
        give_one_end(one, true);
        const Expression acceleration =
            board_.derive({"a", "It must spin as it unwinds, which adds I / r² to its mass", "m/s²"}, rule);
        conclude("The tension is what is left of F", f - m * acceleration);
        return true;
    }

    void write_second_law() {
        const bool on_a = is_free(model_.a) || !is_free(model_.b);
        const BodyId id = on_a ? model_.a : model_.b;
        if (!is_free(id)) return;
        const FreeBody forces = free_body(world_, id);
        const Expression m = named("m", "Mass", world_.models()[id].mass);
        const Expression a = named("a", "The acceleration of its centre", forces.net / m.scalar());
        const Expression others = named("F", "The sum of the other forces on it", other_forces(on_a));
        const Vec3& torque = on_a ? state_.load.torque_a : state_.load.torque_b;
        board_.section("Newton's second law");
        board_.give(
            fmt::format(
                "The solver finds all the forces on {} together. F is the sum of the others, such as its weight.",
                name(id)),
            {{m, "kg"}, {a, "m/s²"}, {others, "N"}});
        const Expression force =
            board_.derive({"R", "The joint gives the rest of m a", "N", Term::force}, m * a - others);
        conclude("Its size", size_of(force), has_ends(model_.kind) ? "T" : "R_size");
        if (glm::length(torque) >
            solved_noise_share * glm::length(force.vector()) * world_.models()[id].shape.outer_radius())
            board_.give("It also gives a torque, about its own point",
                        {{named("τ", "The joint's torque", torque), "N·m"}});
    }

    const World& world_;
    JointId id_;
    const JointModel& model_;
    const JointState& state_;
    JoinedStates bodies_;
    JointPlace place_;
    Working working_;
    BoardWriter board_;
};

}  // namespace

Working work_out(const World& world, JointId joint) { return JointForceWriter(world, joint).write(); }

}  // namespace carom
