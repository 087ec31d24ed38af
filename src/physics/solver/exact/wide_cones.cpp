// The cluster solver's work on contact points, four at a time. cluster_solver.hpp gives the equations, and row_law.hpp
// the form of the law.
#include "solver/exact/wide_elimination.hpp"

namespace carom::CAROM_WIDE::quads {
namespace {

constexpr double lost_load = 1e-15;  // of the friction: a normal part this small can be lost in rounding

CAROM_INLINE QuadVec point_velocity(const double* motion, const Triple<Four>& arm) {
    const auto spread = [](const double* v) { return QuadVec{quad(v[0]), quad(v[1]), quad(v[2])}; };
    return spread(motion) + cross(spread(motion + 3), load(arm));
}

CAROM_INLINE QuadVec relative_velocity(const ContactQuad& points, const double* motions) {
    return point_velocity(motions + points.a * line_size, points.arm_a) -
           point_velocity(motions + points.b * line_size, points.arm_b);
}

// The sum over the points of a vector and of its moment about the centre from which they lie at `arm`.
CAROM_INLINE Line with_moment(const QuadVec& v, const QuadVec& arm) {
    const QuadVec moment = cross(arm, v);
    return {joined(sums(v.x, v.y), sums(v.z, moment.x)), sums(moment.y, moment.z)};
}

CAROM_INLINE void add_impulses(const ContactQuad& points, const QuadVec& impulse, double* momenta) {
    take_from(momenta + points.a * line_size, with_moment(impulse, load(points.arm_a)));
    add_to(momenta + points.b * line_size, with_moment(impulse, load(points.arm_b)));
}

CAROM_INLINE QuadVec shortened(const QuadVec& v, const Quad& longest) { return v * min(longest / length(v), quad(1)); }

// The share of a tangential spring's impulse that a drag in series with it leaves.
CAROM_INLINE Quad softening(const ContactQuad& points, const Quad& stiffness) {
    return points.drags ? quad(1) / (quad(1) + stiffness * load(points.give)) : quad(1);
}

// The greatest of many errors. It does not pass over a NaN.
class WorstError {
public:
    CAROM_INLINE void note(const Quad& error, const Quad& must_be_finite) {
        worst_ = max(error, worst_);
        spoilt_ = spoilt_ + must_be_finite * quad(0);
    }

    CAROM_INLINE double value() const {
        if (sums(spoilt_, spoilt_)[0] != 0) return __builtin_inf();
        Four all;
        store(all.lane, worst_);
        double worst = 0;
        for (const double one : all.lane) worst = one > worst ? one : worst;
        return worst;
    }

private:
    Quad worst_{};
    Quad spoilt_{};
};

void add_momenta(QuadSpan quads, double* momenta) {
    for (const ContactQuad* points = quads.first; points != quads.end; ++points)
        add_impulses(*points, load(points->impulse), momenta);
}

double measure(QuadSpan quads, const double* motions, double rounding_share) {
    WorstError worst;
    for (ContactQuad* points = quads.first; points != quads.end; ++points) {
        const QuadVec missed = relative_velocity(*points, motions) - load(points->target);
        store(points->missed, missed);

        // Impulses are taken as the velocities that they would give to the points' mass.
        const QuadVec n = load(points->normal);
        const QuadVec impulse = load(points->impulse) * quad(1 / points->mass);
        const Quad closing = dot(missed, n);
        const Quad pushing = dot(impulse, n);
        const Quad size = length(impulse);
        const QuadVec friction = impulse - n * pushing;
        const QuadVec pull = (friction + missed - n * closing) * softening(*points, quad(points->mass));
        const Quad limit = load(points->mu) * (max(pushing, Quad{}) + quad(lost_load) * size);
        const Quad along = max(closing, min(-closing, size));
        const Quad across = length(shortened(pull, limit) - friction);
        worst.note(max(along, across) - quad(rounding_share) * size, closing + across);
    }
    return worst.value();
}

// The derivative of a point's impulse by its v_ab, by rows.
using Slope = Triple<QuadVec>;

CAROM_INLINE Slope outer(const QuadVec& left, const QuadVec& right) {
    return {right * left.x, right * left.y, right * left.z};
}

// Turns the slope of a force at `arm` into the slope of its torque.
template <class Row, class Number>
CAROM_INLINE Triple<Row> moment_of(const Triple<Number>& arm, const Triple<Row>& slope) {
    return {slope.z * arm.y - slope.y * arm.z, slope.x * arm.z - slope.z * arm.x, slope.y * arm.x - slope.x * arm.y};
}

template <bool Adds>
CAROM_INLINE void change_lines(double* lines, const Triple<Line>& by) {
    constexpr auto change = Adds ? add_to : take_from;
    change(lines, by.x);
    change(lines + line_size, by.y);
    change(lines + 2 * line_size, by.z);
}

// Adds Gᵀ D G. A point at the arm r moves at v + ω × r, and a force F there has the torque r × F, so cross products
// with r give every part of it from D. Torques are summed about a's centre, and then carried over to b's.
CAROM_INLINE void add_slopes(const ContactQuad& points, const Slope& force, const BlockTable& matrix) {
    const double turns = points.turns ? 1 : 0;
    const QuadVec arm_a = load(points.arm_a) * quad(turns);
    const Slope torque = moment_of(arm_a, force);
    const auto summed = [](const Slope& slope, const QuadVec& arm) __attribute__((always_inline)) {
        return Triple<Line>{with_moment(slope.x, arm), with_moment(slope.y, arm), with_moment(slope.z, arm)};
    };
    constexpr std::int64_t lower = 3 * line_size;
    const Triple<Line> force_by_a = summed(force, arm_a);
    const Triple<Line> torque_by_a = summed(torque, arm_a);
    double* block = fill_block(matrix, points.a, points.a);
    change_lines<true>(block, force_by_a);
    change_lines<true>(block + lower, torque_by_a);
    if (points.b == matrix.size) return;

    const auto apart = [&](const Four& to_b, const Four& to_a) { return (to_b.lane[0] - to_a.lane[0]) * turns; };
    const Triple<double> a_from_b{apart(points.arm_b.x, points.arm_a.x), apart(points.arm_b.y, points.arm_a.y),
                                  apart(points.arm_b.z, points.arm_a.z)};
    const auto about_b = [&](const Triple<Line>& forces, const Triple<Line>& torques) __attribute__((always_inline)) {
        const Triple<Line> more = moment_of(a_from_b, forces);
        return Triple<Line>{torques.x + more.x, torques.y + more.y, torques.z + more.z};
    };
    block = fill_block(matrix, points.b, points.a);
    change_lines<false>(block, force_by_a);
    change_lines<false>(block + lower, about_b(force_by_a, torque_by_a));

    const QuadVec arm_b = load(points.arm_b) * quad(turns);
    const Triple<Line> force_by_b = summed(force, arm_b);
    const Triple<Line> torque_by_b = summed(torque, arm_b);
    block = fill_block(matrix, points.a, points.b);
    change_lines<false>(block, force_by_b);
    change_lines<false>(block + lower, torque_by_b);
    block = fill_block(matrix, points.b, points.b);
    change_lines<true>(block, force_by_b);
    change_lines<true>(block + lower, about_b(force_by_b, torque_by_b));
}

CAROM_INLINE void stretch_springs(ContactQuad& points, const QuadVec& missed, double stiffness) {
    const QuadVec n = load(points.normal);
    const Quad k = quad(stiffness * points.mass);
    const QuadVec raw = load(points.impulse) + missed * k;
    const Quad pushing = dot(raw, n);
    const QuadVec pull = (raw - n * pushing) * softening(points, k);
    store(points.pushing.lane, pushing);
    store(points.pull, pull);
    store(points.pull_squared.lane, dot(pull, pull));
}

// Roots and quotients are slow to come. In a loop of their own, several are under way at once.
CAROM_INLINE void invert_pulls(QuadSpan quads) {
    for (ContactQuad* points = quads.first; points != quads.end; ++points)
        store(points->inverse_pull.lane, quad(1) / sqrt(load(points->pull_squared)));
}

[[gnu::flatten]] void model_springs(QuadSpan quads, const SpringStep& step, const BlockTable& matrix, double* surplus) {
    if (step.first) {
        for (ContactQuad* points = quads.first; points != quads.end; ++points)
            stretch_springs(*points, load(points->missed), step.stiffness);
        invert_pulls(quads);
    }
    const Quad zero{};
    const Quad tolerance = quad(step.tolerance);
    for (ContactQuad* points = quads.first; points != quads.end; ++points) {
        const QuadVec n = load(points->normal);
        const QuadVec impulse = load(points->impulse);
        const Quad mu = load(points->mu);
        const Quad pushing = load(points->pushing);
        const QuadVec pull = load(points->pull);
        const Quad limit = mu * max(pushing, zero);

        Truths pushes = pushing > zero;
        Truths slides = step.all_grip ? Truths{} : load(points->pull_squared) > limit * limit;
        if (step.first) {
            // Points that only just touch begin by pushing, or a load would reach one more layer of a stack each step.
            const QuadVec missed = load(points->missed);
            const Quad closing = dot(missed, n);
            const QuadVec slip = missed - n * closing;
            pushes = (pushes | (closing > -tolerance) | (dot(impulse, n) > zero)) & (dot(n, n) > zero);
            slides = slides & (dot(slip, slip) > tolerance * tolerance);
        } else {
            // A slip that turns back has stepped over the narrow range in which it grips.
            slides = slides & ~(zero > dot(pull, load(points->slid)));
        }
        const Truths has_friction = pushes & (mu > zero);
        const Truths grips = has_friction & ~slides;
        slides = slides & has_friction;
        store(points->slid, only_if(slides, pull));

        const Quad shrink = only_if(slides, load(points->inverse_pull));
        const QuadVec t = pull * shrink;
        const QuadVec push_way = only_if(pushes, n) + t * mu;
        add_impulses(*points, push_way * pushing + only_if(grips, pull) - impulse, surplus);
        if (!any(pushes)) continue;

        const Quad k = quad(step.stiffness * points->mass);
        const Quad soft = softening(*points, k);
        const QuadVec s = cross(n, t);
        const Quad grip = only_if(grips, k * soft);
        const Slope by_closing = outer(push_way * k - n * grip, n);
        const Slope by_swerving = outer(s * (k * soft * limit * shrink), s);
        Slope slope{by_closing.x + by_swerving.x, by_closing.y + by_swerving.y, by_closing.z + by_swerving.z};
        slope.x.x = slope.x.x + grip;
        slope.y.y = slope.y.y + grip;
        slope.z.z = slope.z.z + grip;
        add_slopes(*points, slope, matrix);
    }
}

void try_springs(QuadSpan quads, double stiffness, const double* shift, double* surplus) {
    for (ContactQuad* points = quads.first; points != quads.end; ++points)
        stretch_springs(*points, load(points->missed) + relative_velocity(*points, shift), stiffness);
    invert_pulls(quads);
    for (ContactQuad* points = quads.first; points != quads.end; ++points) {
        const Quad pushing = load(points->pushing);
        const Quad limit = load(points->mu) * pushing;
        const Quad kept = min(limit * load(points->inverse_pull), quad(1));  // also 1 if there is no pull
        const QuadVec trial = only_if(pushing > Quad{}, load(points->normal) * pushing + load(points->pull) * kept);
        store(points->trial, trial);
        add_impulses(*points, trial - load(points->impulse), surplus);
    }
}

double fastest(QuadSpan quads, const double* motions) {
    WorstError worst;
    for (const ContactQuad* points = quads.first; points != quads.end; ++points) {
        const QuadVec velocity = relative_velocity(*points, motions);
        worst.note(dot(velocity, velocity), dot(velocity, velocity));
    }
    return worst.value();
}

constexpr ClusterKernels cluster_kernels{add_momenta, measure, model_springs, try_springs, fastest, eliminate};

}  // namespace
}  // namespace carom::CAROM_WIDE::quads

template <>
const carom::ClusterKernels& carom::ClusterKernels::with_lanes<CAROM_LANES>() {
    return CAROM_WIDE::quads::cluster_kernels;
}
