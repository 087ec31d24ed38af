#include "dynamics/laws/slip_path.hpp"

#include "dynamics/sliding.hpp"

#include <algorithm>
#include <optional>

namespace carom {
namespace {

constexpr double stopped_slip_share = 1e-9;  // of the speed before
constexpr double straight_share = 1e-10;     // a slip that turns at less than this of its fastest rate keeps its line
constexpr double curved_step_share = 0.2;    // of the slip: the most that one step may change it
constexpr int most_path_steps = 2000;        // ten times what a slip needs to stop or to find its line
constexpr double path_energy_margin = 1e-12;
constexpr int most_event_guesses = 60;
constexpr double event_tolerance = 1e-15;

// The length of step at which `excess` passes zero, given that it is not positive at 0 and is positive at `longest`.
// Regula falsi, with the Illinois halving so that both ends move.
template <class Excess>
double step_to_event(double longest, const Excess& excess) {
    double low = 0;
    double high = longest;
    double at_low = excess(low);
    double at_high = excess(high);
    const double close_enough = event_tolerance * (at_high - at_low);
    double guess = 0;
    for (int round = 0, last_side = 0; round < most_event_guesses && at_low < 0; ++round) {
        guess = (low * at_high - high * at_low) / (at_high - at_low);
        const double found = excess(guess);
        if (std::abs(found) <= close_enough || high - low <= event_tolerance * high) break;
        const int side = found > 0 ? 1 : -1;
        if (side == last_side) (side > 0 ? at_low : at_high) /= 2;
        (side > 0 ? high : low) = guess;
        (side > 0 ? at_high : at_low) = found;
        last_side = side;
    }
    return guess;
}

class PathFollower {
public:
    // `points` may be null.
    PathFollower(const ImpactSolution& impact, const Vec3& normal, const Coefficients& pair, LawKind law,
                 std::vector<PathPoint>* points)
        : before_(impact.relative_velocity),
          k_(impact.response),
          n_(normal),
          e_(pair.e),
          mu_(pair.frictionless() ? 0 : std::min(pair.mu, largest_followed_mu)),
          counts_work_(law == LawKind::stronge),
          points_(points) {
        const Vec3 k_n = k_ * n_;
        fastest_rate_ = glm::length(across(k_n, n_)) + mu_ * (k_[0][0] + k_[1][1] + k_[2][2] - glm::dot(k_n, n_));
        if (mu_ == 0) last_heading_ = n_;
        state_ = mu_ == 0 ? FrictionState::frictionless : FrictionState::slide;
    }

    void follow() {
        mark(PathEvent::none);
        while (!take_step() && steps_ < 2 * most_path_steps) ++steps_;
        mark(PathEvent::impact_ends);
    }

    void complete(ImpactSolution& out) const {
        out.impulse = out.grip_impulse = impulse_;
        out.state = state_;
        out.work = static_cast<std::uint16_t>(steps_);
        if (ran_out_of_energy_) {
            out.e_used = counts_work_ ? std::sqrt(totals_.work_returned / totals_.work_absorbed)
                                      : totals_.parting_impulse / totals_.closing_impulse;
        }
        if (!has_slip(before_, n_)) out.tangent = slip_direction(impulse_, n_);
    }

    const SlipPath& totals() const { return totals_; }

private:
    struct Step {
        Vec3 impulse{0};  // J at its end
        double work = 0;  // that the normal force absorbs in it
    };

    Vec3 velocity(const Vec3& impulse) const { return before_ - k_ * impulse; }
    double closing(const Vec3& impulse) const { return glm::dot(velocity(impulse), n_); }
    Vec3 sliding_heading(const Vec3& v) const { return n_ + mu_ * slip_direction(v, n_); }

    double energy_added(const Vec3& impulse) const {
        return (1 - path_energy_margin) * glm::dot(impulse, k_ * impulse) / 2 - glm::dot(impulse, before_);
    }

    // Exact where the path is straight, and Runge and Kutta's fourth-order step where it curves.
    Step step_by(double dp) const {
        const Vec3 v1 = velocity(impulse_);
        if (!curves_) {
            const Vec3 end = impulse_ + dp * heading_;
            return {end, dp * (glm::dot(v1, n_) + closing(end)) / 2};
        }
        const Vec3 v2 = velocity(impulse_ + dp / 2 * heading_);
        const Vec3 second = sliding_heading(v2);
        const Vec3 v3 = velocity(impulse_ + dp / 2 * second);
        const Vec3 third = sliding_heading(v3);
        const Vec3 v4 = velocity(impulse_ + dp * third);
        return {impulse_ + dp / 6 * (heading_ + 2.0 * (second + third) + sliding_heading(v4)),
                dp / 6 * glm::dot(v1 + 2.0 * (v2 + v3) + v4, n_)};
    }

    // From zero slip the path is straight, and lies along the impulse of a head-on hit that grips if it can.
    void stop_slip() {
        const Vec3 gripping = inverse_of_positive(k_) * n_;
        const bool grips = inside_cone(gripping, n_, mu_);
        const Vec3 along = grips ? gripping : sliding_impulse(k_, n_, n_, mu_);
        last_heading_ = along / glm::dot(along, n_);
        if (grips) state_ = FrictionState::grip;
        if (steps_ > 0) mark(grips ? PathEvent::slip_stops : PathEvent::slip_turns);
    }

    // Sets the heading, and returns the longest step along it that cannot pass a zero of the slip.
    double plan_step() {
        const Vec3 v = velocity(impulse_);
        const double slip = glm::length(across(v, n_));
        const double speed = glm::length(before_);
        if (!last_heading_ && (slip <= stopped_slip_share * speed || steps_ > most_path_steps)) stop_slip();
        heading_ = last_heading_ ? *last_heading_ : sliding_heading(v);
        const Vec3 fall = k_ * heading_;
        const double reach = std::max(totals_.closing_impulse, 2 * speed / glm::length(fall));
        curves_ = false;
        if (last_heading_) return reach;
        const Vec3 t = slip_direction(v, n_);
        curves_ = std::abs(glm::dot(fall, glm::cross(n_, t))) > straight_share * fastest_rate_;
        if (curves_) return std::min(reach, curved_step_share * slip / fastest_rate_);
        const double slowing = glm::dot(fall, t);
        return slowing * reach > slip ? slip / slowing : reach;
    }

    // While the bodies part: how far a step goes beyond the law's end. The roots make it linear in a central hit.
    double beyond_end(double dp, const Step& step) const {
        if (!counts_work_) return totals_.parting_impulse + dp - e_ * totals_.closing_impulse;
        return std::sqrt(std::max(totals_.work_returned - step.work, 0.0)) - e_ * std::sqrt(totals_.work_absorbed);
    }

    // Goes as far as the next event, or less. Returns whether the impact has ended.
    bool take_step() {
        double dp = plan_step();
        Step step = step_by(dp);
        const auto cut_short = [&](const auto& excess) {
            if (!(excess(dp, step) > 0)) return false;
            dp = step_to_event(dp, [&](double tried) { return excess(tried, step_by(tried)); });
            step = step_by(dp);
            return true;
        };
        const bool turns = cut_short([&](double, const Step& to) { return (closes_ ? -1 : 1) * closing(to.impulse); });
        const bool ends = !closes_ && cut_short([&](double by, const Step& to) { return beyond_end(by, to); });
        ran_out_of_energy_ = !closes_ && cut_short([&](double, const Step& to) { return energy_added(to.impulse); });

        impulse_ = step.impulse;
        (closes_ ? totals_.closing_impulse : totals_.parting_impulse) += dp;
        (closes_ ? totals_.work_absorbed : totals_.work_returned) += std::abs(step.work);
        if (ends || ran_out_of_energy_) return true;
        mark(!turns ? PathEvent::none : closes_ ? PathEvent::compression_ends : PathEvent::compression_resumes);
        closes_ = closes_ != turns;
        return !closes_ && e_ == 0;
    }

    void mark(PathEvent event) {
        if (points_ != nullptr) points_->push_back({impulse_, event});
    }

    Vec3 before_;
    Mat3 k_;
    Vec3 n_;
    double e_;
    double mu_;
    bool counts_work_;
    std::vector<PathPoint>* points_;
    double fastest_rate_ = 0;  // a bound on how fast the slip can change with p

    Vec3 impulse_{0};
    Vec3 heading_{0};                   // dJ/dp
    std::optional<Vec3> last_heading_;  // once the slip has reached zero, the heading never changes again
    bool curves_ = false;
    bool closes_ = true;
    bool ran_out_of_energy_ = false;
    int steps_ = 0;
    FrictionState state_ = FrictionState::slide;
    SlipPath totals_;
};

template <LawKind Kind>
void solve_along_path(ImpactSolution& out, const Vec3& normal, const Coefficients& pair) {
    PathFollower follower(out, normal, pair, Kind, nullptr);
    follower.follow();
    follower.complete(out);
}

}  // namespace

SlipPath trace_slip_path(const ImpactSolution& impact, const Vec3& normal, const Coefficients& pair, LawKind law) {
    std::vector<PathPoint> points;
    PathFollower follower(impact, normal, pair, law, &points);
    follower.follow();
    SlipPath path = follower.totals();
    path.points = std::move(points);
    return path;
}

extern const ImpactLaw poisson_law{
    .kind = LawKind::poisson, .name = "poisson", .solve_point = solve_along_path<LawKind::poisson>};
extern const ImpactLaw stronge_law{
    .kind = LawKind::stronge, .name = "stronge", .solve_point = solve_along_path<LawKind::stronge>};

}  // namespace carom
