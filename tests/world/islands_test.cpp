#include "world/islands.hpp"

#include "support/dice.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

namespace carom {
namespace {

// Against a flood fill, with the edges dealt at random between collision pairs and links.
TEST(Islands, LinksJoinBodiesAsPairsDo) {
    constexpr std::uint32_t count = 4 * pack_size;
    ThreadPool pool(2);
    Islands islands;
    Dice dice(11);
    for (int trial = 0; trial < 200; ++trial) {
        std::vector<ActiveBlock> blocks(2);
        blocks[0].slots = {0, count / 2};
        blocks[1].slots = {count / 2, count};
        const ActiveSet active{std::vector<BodyId>(count), {}, blocks};
        std::vector<SlotPair> edges(dice.below(60));
        std::vector<SlotPair> links;
        for (SlotPair& edge : edges) {
            edge.a = dice.below(count);
            edge.b = dice.chance(0.1) ? edge.a : dice.below(count);
            ActiveBlock& block = blocks[std::min(edge.a, edge.b) / (count / 2)];
            (edge.a == edge.b || dice.chance(0.5) ? links : block.pairs[dice.below(pair_kind_count)]).push_back(edge);
        }
        islands.find(active, pool, links);

        std::vector<std::uint32_t> lowest(count);
        std::iota(lowest.begin(), lowest.end(), 0);
        for (std::size_t pass = 0; pass < edges.size(); ++pass) {
            for (const auto& [a, b] : edges) lowest[a] = lowest[b] = std::min(lowest[a], lowest[b]);
        }
        ASSERT_TRUE(std::ranges::equal(islands.roots(), lowest));
        for (const std::uint32_t root : lowest) {
            const auto pairs = std::ranges::count(edges, root, [&](const SlotPair& edge) { return lowest[edge.a]; });
            ASSERT_EQ(islands.size(root).bodies, std::ranges::count(lowest, root));
            ASSERT_EQ(islands.size(root).pairs, pairs);
            ASSERT_EQ(std::ranges::count(islands.touching(), root), pairs > 0 ? 1 : 0);
        }
    }
}

}  // namespace
}  // namespace carom
