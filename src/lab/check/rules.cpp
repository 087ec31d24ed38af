#include "check/rules.hpp"

#include "explain/expression.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace carom {
namespace {

double turning_ease(const ImpactSide& side) {
    return side.inverse_inertia[0][0] + side.inverse_inertia[1][1] + side.inverse_inertia[2][2];
}

// About the axes that it can turn about.
double spin_energy(const GivenBody& body, const Vec3& spin) {
    const Vec3 own = glm::transpose(body.axes()) * spin;
    double twice = 2 * glm::dot(body.products, Vec3(own.x * own.y, own.x * own.z, own.y * own.z));
    for (int i = 0; i < 3; ++i) twice += std::isinf(body.moments[i]) ? 0 : body.moments[i] * square(own[i]);
    return twice / 2;
}

class RuleChecker {
public:
    RuleChecker(const Comparison& comparison, const Velocities& right)
        : record_(comparison.record()),
          given_(comparison.given()),
          before_(motion_before(given_)),
          after_(comparison.theirs()),
          right_(right),
          slack_(comparison.tolerances()),
          n_(given_.normal) {}

    std::vector<BrokenRule> check() {
        if (std::any_of(after_.begin(), after_.end(),
                        [](const Vec3& v) { return !std::isfinite(length_squared(v)); })) {
            return {{"finite", "the result is NaN or infinite"}};
        }
        if (given_.is_whole_step()) return {};
        check_momentum();
        for (const std::size_t body : {0U, 1U}) check_turn(body);
        check_energy();
        check_cone();
        check_rebound();
        check_friction();
        return broken_;
    }

private:
    bool moves(std::size_t body) const { return !given_.bodies[body].is_static(); }
    double impulse_slack(std::size_t body) const { return 2 * given_.bodies[body].mass * slack_[2 * body]; }

    // The body whose velocity tells the impulse best: the one that took more of it, or else the lighter.
    std::size_t witness() const {
        if (!moves(0) || !moves(1)) return moves(0) ? 0 : 1;
        const double more =
            glm::length(impulse_shown(given_, after_, 0)) - glm::length(impulse_shown(given_, after_, 1));
        if (std::abs(more) > impulse_slack(0) + impulse_slack(1)) return more > 0 ? 0 : 1;
        return impulse_slack(0) <= impulse_slack(1) ? 0 : 1;
    }

    double speed_slack() const {
        return 2 * (slack_[0] + slack_[2] + slack_[1] * glm::length(given_side(given_, 0).arm) +
                    slack_[3] * glm::length(given_side(given_, 1).arm));
    }

    void check_momentum() {
        if (!moves(0) || !moves(1)) return;
        const Vec3 made = impulse_shown(given_, after_, 1) - impulse_shown(given_, after_, 0);
        if (glm::length(made) <= impulse_slack(0) + impulse_slack(1)) return;
        broken_.push_back({"momentum", fmt::format("the total momentum changes by {} kg·m/s", value_text(made))});
    }

    void check_turn(std::size_t body) {
        const std::size_t spin = 2 * body + 1;
        if (!record_.is_logged[spin] || (!broken_.empty() && broken_.back().rule == "angular-momentum")) return;
        const ImpactSide side = given_side(given_, static_cast<int>(body));
        const Vec3 due =
            after_impulse(side, (body == 0 ? -1.0 : 1.0) * impulse_shown(given_, after_, body)).angular_velocity;
        const double slack = 2 * slack_[spin] + turning_ease(side) * glm::length(side.arm) * impulse_slack(body);
        if (glm::distance(due, after_[spin]) <= slack + 0.02 * glm::distance(due, before_[spin])) return;
        broken_.push_back(
            {"angular-momentum", fmt::format("the impulse that {} took would leave its spin at {} rad/s, not {}",
                                             body == 0 ? "a" : "b", value_text(due), value_text(after_[spin]))});
    }

    void check_energy() {
        const double gained = energy_gained(given_, after_);
        double slack = 0;
        for (std::size_t i = 0; i < 4; ++i) {
            if (!moves(i / 2)) continue;
            const GivenBody& body = given_.bodies[i / 2];
            const double speed = glm::length(after_[i]) + glm::length(before_[i]) + slack_[i];
            const double inertia =
                2 * (spin_energy(body, {1, 0, 0}) + spin_energy(body, {0, 1, 0}) + spin_energy(body, {0, 0, 1}));
            slack += (i % 2 == 0 ? body.mass : inertia) * speed * slack_[i];
        }
        if (gained > slack)
            broken_.push_back({"energy", fmt::format("the impact adds {} J of kinetic energy", value_text(gained))});
    }

    void check_cone() {
        const Vec3 impulse = impulse_shown(given_, after_, witness());
        const double slack = impulse_slack(witness());
        const double j_n = glm::dot(impulse, n_);
        const double j_t = glm::length(across(impulse, n_));
        if (j_n < -slack) {
            broken_.push_back({"cone", fmt::format("the contact pulls, with j_n = {} N·s", value_text(j_n))});
        } else if (std::isfinite(given_.mu) && j_t > given_.mu * (j_n + slack) + slack) {
            broken_.push_back({"cone", fmt::format("friction is {} N·s, beyond the limit μ j_n = {} N·s",
                                                   value_text(j_t), value_text(given_.mu * j_n))});
        }
    }

    void check_rebound() {
        const double closing = glm::dot(relative_velocity(given_, before_), n_);
        const double parting = -glm::dot(relative_velocity(given_, after_), n_);
        const double due = -glm::dot(relative_velocity(given_, right_), n_);
        if (std::abs(parting - due) <= speed_slack() || std::abs(parting - given_.e * closing) <= speed_slack()) return;
        broken_.push_back(
            {"restitution", parting < -speed_slack()
                                ? fmt::format("the bodies are still closing, at {} m/s", value_text(-parting))
                                : fmt::format("they part at {} m/s, not {}, as if e were {}", value_text(parting),
                                              value_text(due), value_text(parting / closing))});
    }

    void check_friction() {
        const auto slip = [&](const Velocities& motion) { return across(relative_velocity(given_, motion), n_); };
        if (glm::distance(slip(after_), slip(right_)) <= speed_slack()) return;
        const Vec3 impulse = impulse_shown(given_, after_, witness());
        const double used = glm::length(across(impulse, n_)) / glm::dot(impulse, n_);
        broken_.push_back(
            {"friction",
             fmt::format(
                 "the slip goes from {} to {} m/s, where it should end at {}{}", value_text(slip(before_)),
                 value_text(slip(after_)),
                 value_text(glm::length(slip(right_)) > 1e-9 * glm::length(slip(before_)) ? slip(right_) : Vec3(0)),
                 used > 1e-9 && std::isfinite(used) ? "; j_t/j_n is " + value_text(used) : "")});
    }

    const LoggedImpact& record_;
    const GivenImpact& given_;
    Velocities before_;
    Velocities after_;
    const Velocities& right_;
    const Tolerances& slack_;
    Vec3 n_;
    std::vector<BrokenRule> broken_;
};

// Several points are solved by iteration, so their rules hold to this share and not to the last digit.
constexpr double round_accuracy = 1e-3;

void check_round_point(const Comparison& comparison, const LoggedPoint& point, double impulse_slack, double speed_slack,
                       std::vector<BrokenRule>& broken) {
    const std::array<std::string, 2>& names = comparison.record().names;
    const double j_n = glm::dot(point.impulse, point.normal);
    const double j_t = glm::length(across(point.impulse, point.normal));
    if (j_n < -impulse_slack || (std::isfinite(point.mu) && j_t > point.mu * (j_n + impulse_slack) + impulse_slack)) {
        broken.push_back({"cone", fmt::format("the impulse at {} lies outside its cone", value_text(point.point))});
    }
    const bool is_reversed = point.names[0] == names[1] && point.names[1] == names[0];
    if (point.is_support || j_n <= impulse_slack || (point.names != names && !is_reversed)) return;
    GivenImpact there = comparison.given();
    there.point = point.point;
    const Vec3 n = is_reversed ? -point.normal : point.normal;
    const double closing = glm::dot(relative_velocity(there, motion_before(there)), n);
    const double parting = -glm::dot(relative_velocity(there, comparison.theirs()), n);
    const double speed = glm::length(relative_velocity(there, motion_before(there)));
    if (std::abs(parting - point.e * std::max(closing, 0.0)) <= speed_slack + round_accuracy * speed) return;
    broken.push_back({"restitution", fmt::format("at {} they part at {} m/s, not {}", value_text(point.point),
                                                 value_text(parting), value_text(point.e * closing))});
}

}  // namespace

double energy_of(const GivenImpact& given, const Velocities& motion) {
    double energy = 0;
    for (const std::size_t i : {0U, 1U}) {
        const GivenBody& body = given.bodies[i];
        if (!body.is_static())
            energy += body.mass * length_squared(motion[2 * i]) / 2 + spin_energy(body, motion[2 * i + 1]);
    }
    return energy;
}

// A static body that moves, such as a bat, does work of its own, which is left out.
double energy_gained(const GivenImpact& given, const Velocities& after) {
    const Velocities before = motion_before(given);
    double gained = 0;
    for (const std::size_t i : {0U, 1U}) {
        const GivenBody& body = given.bodies[i];
        const GivenBody& other = given.bodies[1 - i];
        if (body.is_static()) continue;
        const Vec3 frame = other.is_static() ? other.state.velocity_at(given.point) : Vec3(0);
        gained += body.mass * (length_squared(after[2 * i] - frame) - length_squared(before[2 * i] - frame)) / 2 +
                  spin_energy(body, after[2 * i + 1]) - spin_energy(body, before[2 * i + 1]);
    }
    return gained;
}

std::vector<BrokenRule> broken_rules(const Comparison& comparison, const Velocities& right) {
    return RuleChecker(comparison, right).check();
}

std::vector<BrokenRule> broken_rules_of_round(const Comparison& comparison, Velocities& expected) {
    const LoggedImpact& record = comparison.record();
    const GivenImpact& given = comparison.given();
    const double printing = 4 * glm::length(record.given_spread.point);
    double impulses = 0;
    for (const LoggedPoint& point : record.points) impulses += glm::length(point.impulse);
    const double impulse_slack = record.arithmetic * impulses + printing * static_cast<double>(record.points.size());

    std::vector<BrokenRule> broken;
    double speed_slack = 0;
    for (const std::size_t i : {0U, 1U}) {
        ImpactSide side = given_side(given, static_cast<int>(i));
        for (const LoggedPoint& point : record.points) {
            side.arm = point.point - given.bodies[i].state.position;
            if (point.names[0] == record.names[i]) side = after_impulse(side, -point.impulse);
            if (point.names[1] == record.names[i]) side = after_impulse(side, point.impulse);
        }
        expected[2 * i] = side.velocity;
        expected[2 * i + 1] = side.angular_velocity;
        const double reach = glm::distance(given.point, given.bodies[i].state.position) + glm::length(side.arm);
        const std::array slack{2 * comparison.tolerances()[2 * i] + impulse_slack * side.inverse_mass,
                               2 * comparison.tolerances()[2 * i + 1] +
                                   turning_ease(side) * (impulse_slack * reach + impulses * printing)};
        for (const std::size_t part : {0U, 1U}) {
            const Vec3& theirs = comparison.record().after[2 * i + part];
            if (!record.is_logged[2 * i + part] || glm::distance(theirs, expected[2 * i + part]) <= slack[part])
                continue;
            broken.push_back(
                {part == 0 ? "momentum" : "angular-momentum",
                 fmt::format("the impulses under \"points\" leave the {} of {} at {}", part == 0 ? "velocity" : "spin",
                             i == 0 ? "a" : "b", value_text(expected[2 * i + part]))});
        }
        if (!given.bodies[i].is_static()) speed_slack += slack[0] + slack[1] * reach;
    }
    for (const LoggedPoint& point : record.points) {
        if (broken.empty())
            check_round_point(comparison, point, impulse_slack + round_accuracy * impulses, speed_slack, broken);
    }
    return broken;
}

}  // namespace carom
