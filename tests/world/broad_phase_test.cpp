#include "collision/broad_phase.hpp"
#include "world/crowds.hpp"

namespace carom {
namespace {

using NumberPairs = std::vector<std::pair<std::uint32_t, std::uint32_t>>;

bool boxes_meet(const FloatBox& a, const FloatBox& b) {
    for (int axis = 0; axis < 3; ++axis) {
        if (a.lower[axis] > b.upper[axis] || b.lower[axis] > a.upper[axis]) return false;
    }
    return true;
}

// Many of like size, some in one spot, a few huge and a few very far away.
std::vector<FloatBox> scattered_boxes(int count) {
    Dice dice(count);
    std::vector<FloatBox> boxes;
    for (int i = 0; i < count; ++i) {
        const Vec3 centre = dice.chance(0.03) ? Vec3(1) : dice.vector(dice.chance(0.01) ? 1e9 : std::cbrt(count));
        const Vec3 half = glm::abs(dice.vector(dice.chance(0.01) ? 1e4 : 1));
        boxes.push_back(float_box({centre - half, centre + half}));
    }
    return boxes;
}

NumberPairs pairs_in(const SortedBoxTree& sorted) {
    NumberPairs found;
    SearchScratch scratch;
    const BoxTree& tree = sorted.tree();
    for (std::uint32_t leaf = 0; leaf < tree.leaf_count(); ++leaf) {
        tree.pair_leaf(leaf, tree, scratch, [&](std::span<const std::uint32_t> pairs) {
            for (const std::uint32_t pair : pairs) {
                const std::uint32_t a = sorted.number_of(leaf * pack_size + BoxTree::lane_of_pair(pair));
                const std::uint32_t b = sorted.number_of(BoxTree::item_of_pair(pair));
                found.emplace_back(std::max(a, b), std::min(a, b));
            }
            return BoxTree::all_lanes;
        });
    }
    std::ranges::sort(found);
    return found;
}

TEST(BroadPhase, FindsWhatBruteForceFinds) {
    SortedBoxTree sorted;
    for (const int count : {0, 1, 2, 16, 17, 256, 257, 4200, 40}) {
        const std::vector<FloatBox> boxes = scattered_boxes(count);
        sorted.build(boxes);
        NumberPairs expected;
        for (std::uint32_t a = 0; a < boxes.size(); ++a) {
            for (std::uint32_t b = 0; b < a; ++b) {
                if (boxes_meet(boxes[a], boxes[b])) expected.emplace_back(a, b);
            }
        }
        EXPECT_TRUE(pairs_in(sorted) == expected) << count;

        SearchScratch scratch;
        const FloatBox probe = float_box({Vec3(-2), Vec3(1)});
        EXPECT_EQ(std::ssize(sorted.tree().search(probe, scratch)),
                  std::ranges::count_if(boxes, [&](const FloatBox& box) { return boxes_meet(box, probe); }));
    }
}

TEST(BroadPhase, KeepsNeighboursTogetherThoughOnePointIsFarAway) {
    Dice dice(3);
    std::vector<Float3> points{{1e9F, 0, 0}};
    for (int i = 0; i < 4096; ++i) points.push_back(to_floats(dice.vector(8)));
    SpatialOrder order;
    const auto sorted = order.sort(points.size(), [&](std::uint32_t i) { return points[i]; });
    int long_hops = 0;
    for (std::size_t i = 1; i < sorted.size(); ++i) {
        long_hops += glm::distance(to_doubles(points[sorted[i]]), to_doubles(points[sorted[i - 1]])) > 4 ? 1 : 0;
    }
    EXPECT_LT(long_hops, 400);
}

// A rewind gives the same bits only if the order has no history.
TEST(BroadPhase, TheOrderDoesNotDependOnTheLastOneOrOnTheThreads) {
    Dice dice(4);
    std::vector<Float3> points(3000);
    const auto point_of = [&](std::uint32_t i) { return points[i]; };
    ThreadPool pool(3);
    SpatialOrder used;
    for (const std::size_t moved : {3000, 5, 300, 0, 3000, 40}) {
        // Rounding makes ties, and every third point makes one crowded cell.
        for (std::size_t i = 0; i < moved; ++i)
            points[i] = to_floats(glm::round(dice.vector(8)) * (i % 3 == 0 ? 1e-6 : 1));
        SpatialOrder fresh;
        const auto expected = fresh.sort(points.size(), point_of);
        EXPECT_TRUE(std::ranges::equal(used.sort(points.size(), point_of, &pool), expected)) << moved;
        EXPECT_EQ(std::set(expected.begin(), expected.end()).size(), points.size());
    }
}

}  // namespace
}  // namespace carom
