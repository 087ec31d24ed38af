// Two routines find where boxes touch: the exact solver's in doubles, and the vector kernel in floats. An island that
// changes solver must not feel the difference.
#include "collision/contact_points.hpp"
#include "core/instruction_set.hpp"
#include "solver/common/colliders.hpp"
#include "world/crowds.hpp"

namespace carom {
namespace {

constexpr double float_error = 2e-5;  // m, for boxes of up to a few metres

struct BothAnswers {
    double gap = 0;
    std::vector<ContactPoint> exact;  // those within reach, the deepest first
    std::vector<ContactPoint> wide;
    double tolerance = 0;  // within which the kernel may prefer another axis
};

MovingShape shape_of(const BodyDef& box) { return {place(box.model.shape, box.state)}; }

BothAnswers ask_both(const BodyDef& a, const BodyDef& b, double reach) {
    BothAnswers both;
    ContactPoints points;
    both.gap = find_contact_points(shape_of(a), shape_of(b), reach, points);
    std::ranges::copy_if(points, std::back_inserter(both.exact), [&](const ContactPoint& p) { return p.gap <= reach; });

    Collider colliders[2];
    set_collider(colliders[0], body_traits(a.model, true, ColliderKind::box), a.state, true, static_cast<float>(reach));
    set_collider(colliders[1], body_traits(b.model, true, ColliderKind::box), b.state, true, 0);
    SlotPair pair{0, 1};
    Manifold manifolds[pack_size + 1];
    widest_kernels<ContactKernels>().collide({PairKind::box_box, colliders, colliders, &pair, 1}, 0.01F, manifolds);
    const Manifold& found = manifolds[0];
    for (int i = 0; i < static_cast<int>(found.head.point_count); ++i) {
        const PointRow<float>& two = found.points[i / 2];
        both.wide.push_back({.point = a.state.position + to_doubles(i % 2 == 0 ? two.first_arm : two.second_arm),
                             .normal = to_doubles(found.head.normal),
                             .gap = i % 2 == 0 ? two.first_value : two.second_value});
    }
    both.tolerance = contact_tolerance * found.head.size;
    std::ranges::sort(both.exact, {}, &ContactPoint::gap);
    std::ranges::sort(both.wide, {}, &ContactPoint::gap);
    return both;
}

BodyDef random_box(Dice& dice, const Vec3& position) {
    BodyDef box = box_at(position, Vec3{dice.spread(0.1, 2), dice.spread(0.1, 2), dice.spread(0.1, 2)});
    box.state.orientation = dice.orientation();
    return box;
}

// Moves b out from a's centre along `direction` until the exact routine gives this gap.
void set_gap(const BodyDef& a, BodyDef& b, const Vec3& direction, double gap) {
    double near = 0;
    double far = 10;
    ContactPoints points;
    for (int halving = 0; halving < 40; ++halving) {
        const double middle = (near + far) / 2;
        b.state.position = a.state.position + direction * middle;
        (find_contact_points(shape_of(a), shape_of(b), 0, points) < gap ? near : far) = middle;
    }
}

double gap_along(const BodyDef& a, const BodyDef& b, const Vec3& normal) {
    return glm::dot(b.state.position - a.state.position, normal) - extent_along(shape_of(a), normal) -
           extent_along(shape_of(b), -normal);
}

TEST(BoxRoutines, AgreeOnBoxesThatMeetAtAnyAngle) {
    constexpr int trials = 3000;
    Dice dice(4);
    int same_normal = 0;
    int crossings = 0;
    for (int trial = 0; trial < trials; ++trial) {
        SCOPED_TRACE(trial);
        const BodyDef a = random_box(dice, dice.vector(1000));
        BodyDef b = random_box(dice, Vec3(0));
        const Vec3 direction = dice.direction();
        set_gap(a, b, direction, 1e-3);
        const BothAnswers apart = ask_both(a, b, 5e-4);
        ASSERT_TRUE(apart.exact.empty());
        for (const ContactPoint& point : apart.wide) ASSERT_GT(point.gap, 5e-4);

        set_gap(a, b, direction, -dice.spread(1e-4, 1e-3));
        const BothAnswers both = ask_both(a, b, 1e-3);
        ASSERT_FALSE(both.exact.empty() || both.wide.empty());
        const ContactPoint& exact = both.exact[0];
        const ContactPoint& wide = both.wide[0];
        ASSERT_NEAR(gap_along(a, b, exact.normal), both.gap, 1e-6);
        ASSERT_NEAR(gap_along(a, b, wide.normal), both.gap, 0.2 * both.tolerance + float_error);
        if (glm::distance(exact.normal, wide.normal) > 1e-3) continue;
        ++same_normal;
        crossings += exact.feature == ContactFeature::edges ? 1 : 0;
        ASSERT_NEAR(wide.gap, exact.gap, both.tolerance);
        for (const BodyDef& box : {a, b})
            ASSERT_LT(distance_from(shape_of(box), wide.point).distance, 2 * both.tolerance - both.gap);
    }
    EXPECT_GT(same_normal, 0.95 * trials);
    EXPECT_GT(crossings, trials / 10);
}

TEST(BoxRoutines, AgreeOnTheCornersOfAPatch) {
    Dice dice(5);
    for (int trial = 0; trial < 2000; ++trial) {
        SCOPED_TRACE(trial);
        const BodyDef a = random_box(dice, dice.vector(1000));
        BodyDef b = random_box(dice, Vec3(0));
        const double depth = dice.spread(1e-5, 1e-3);
        Vec3 offset = dice.vector(0.9) * a.model.shape.half;
        offset.y = a.model.shape.half.y + b.model.shape.half.y - depth;
        b.state.position = a.state.position + a.state.orientation * offset;
        b.state.orientation = a.state.orientation * turn_by({0, dice.between(0, 7), 0});

        const BothAnswers both = ask_both(a, b, 1e-3);
        ASSERT_GE(both.exact.size(), 3U);
        ASSERT_GE(both.wide.size(), 3U);
        const Vec3 up = a.state.orientation * Vec3(0, 1, 0);
        for (const ContactPoint& wide : both.wide) {
            const auto distance = [&](const ContactPoint& p) { return glm::length(across(p.point - wide.point, up)); };
            const ContactPoint& exact = *std::ranges::min_element(both.exact, {}, distance);
            // The kernel clips against a slightly wider face, which moves a corner along an edge that crosses it.
            for (const BodyDef& box : {a, b})
                ASSERT_LT(std::abs(distance_from(shape_of(box), wide.point).distance),
                          depth + 0.1 * both.tolerance + float_error);
            ASSERT_LT(distance(exact), 0.05);
            ASSERT_LT(glm::distance(wide.normal, up) + glm::distance(exact.normal, up), 1e-5);
            ASSERT_NEAR(wide.gap, -depth, float_error);
            ASSERT_NEAR(exact.gap, -depth, 1e-9);
        }
    }
}

}  // namespace
}  // namespace carom
