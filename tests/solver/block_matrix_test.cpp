#include "solver/exact/block_matrix.hpp"

#include "support/dice.hpp"

#include <gtest/gtest.h>

#include <set>

namespace carom {
namespace {

using Links = std::vector<std::pair<int, int>>;

// Fills the matrix with random unsymmetric blocks under a large diagonal, and returns the matrix times `x`.
std::vector<BlockMatrix::Line> fill_and_multiply(BlockMatrix& matrix, const Links& links,
                                                 const std::vector<BlockMatrix::Line>& x, Dice& dice) {
    const int size = static_cast<int>(x.size());
    std::set<std::pair<int, int>> places;
    for (int i = 0; i < size; ++i) places.emplace(i, i);
    for (const auto& [a, b] : links) places.insert({{a, b}, {b, a}});
    std::vector<BlockMatrix::Line> product(size);
    for (const auto& [a, b] : places) {
        for (int row = 0; row < 6; ++row) {
            for (int column = 0; column < 6; ++column) {
                const double entry = dice.between(-1, 1) + (a == b && row == column ? 6.0 * size + 1 : 0);
                matrix.at(a, b)[row][column] = entry;
                product[a][row] += entry * x[b][column];
            }
        }
    }
    return product;
}

TEST(BlockMatrix, RecoversTheUnknownsOfRandomSystems) {
    Dice dice(1);
    BlockMatrix matrix;  // one for all, since the solver reuses it
    for (int trial = 0; trial < 200; ++trial) {
        const int size = 1 + dice.below(12);
        Links links;
        for (int i = dice.below(3 * size); i > 0; --i) {
            const int a = dice.below(size);
            links.emplace_back(a, dice.below(size));
        }
        std::vector<BlockMatrix::Line> x(size);
        for (BlockMatrix::Line& line : x) {
            for (double& value : line) value = dice.between(-1, 1);
        }
        matrix.shape(size, links);
        matrix.clear();
        std::vector<BlockMatrix::Line> found = fill_and_multiply(matrix, links, x, dice);
        ASSERT_TRUE(matrix.solve(found));
        for (int i = 0; i < 6 * size; ++i) ASSERT_NEAR(found[i / 6][i % 6], x[i / 6][i % 6], 1e-13) << trial;
    }
}

// n + 1 unit springs between two walls, with a unit force on each of the n beads: bead i moves by i (n + 1 − i) / 2.
TEST(BlockMatrix, AChainOfSpringsSagsInAParabola) {
    constexpr int n = 30;
    Links links;
    for (int i = 1; i < n; ++i) links.emplace_back(i - 1, i);
    BlockMatrix matrix;
    matrix.shape(n, links);
    matrix.clear();
    for (const int corner : {0, 3}) {
        for (int i = 0; i < n; ++i) add_quarter(matrix.at(i, i), corner, corner, Mat3(2));
        for (const auto& [a, b] : links) {
            add_quarter(matrix.at(a, b), corner, corner, Mat3(-1));
            add_quarter(matrix.at(b, a), corner, corner, Mat3(-1));
        }
    }
    std::vector<BlockMatrix::Line> sag(n, {1, 1, 1, 1, 1, 1});
    ASSERT_TRUE(matrix.solve(sag));
    for (int i = 1; i <= n; ++i) {
        for (const double value : sag[i - 1]) EXPECT_NEAR(value, i * (n + 1 - i) / 2.0, 1e-10);
    }
}

// A body with k neighbours left costs (k + 1)² block products. In a tree there is always a leaf to take next.
TEST(BlockMatrix, ATreeFillsInNothing) {
    constexpr int n = 40;
    Dice dice(2);
    Links links;
    for (int i = 1; i < n; ++i) links.emplace_back(dice.below(i), i);
    BlockMatrix matrix;
    matrix.shape(n, links);
    EXPECT_EQ(matrix.block_products(), 4 * (n - 1) + 1);
}

TEST(BlockMatrix, RefusesASingularSystem) {
    BlockMatrix matrix;
    matrix.shape(2, Links{{0, 1}});
    matrix.clear();
    for (int i = 0; i < 4; ++i) {
        for (const int corner : {0, 3}) add_quarter(matrix.at(i / 2, i % 2), corner, corner, Mat3(1));
    }
    std::vector<BlockMatrix::Line> right_side(2, {1, 2, 3, 4, 5, 6});
    EXPECT_FALSE(matrix.solve(right_side));
}

}  // namespace
}  // namespace carom
