// A sparse linear system with six unknowns for each body, solved by block LU factorisation.
//
// Eliminating body p takes A_ip A_pp⁻¹ A_pj from the block A_ij, for every two of its neighbours i and j, and so links
// them. The minimum-degree ordering (Tinney and Walker, 1967) keeps such fill-in small. Sliding friction makes the
// matrix unsymmetric, which rules out Cholesky's method. There is no pivoting: the masses keep the diagonal large.
#pragma once

#include "core/math.hpp"
#include "solver/exact/cluster_kernels.hpp"

#include <array>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace carom {

// It has a 6×6 block for each body, and two for each pair of bodies that are linked.
class BlockMatrix {
public:
    using Line = std::array<double, 6>;
    using Block = std::array<Line, 6>;  // [row][column]

    // Chooses the order of elimination, and makes room for what it will fill in.
    void shape(int size, std::span<const std::pair<int, int>> links);
    void clear();  // sets every block to zero; call it after shape()

    // The two bodies must be the same, or linked.
    Block& at(int row, int column) {
        const int slot = slot_[static_cast<std::size_t>(row) * size_ + column];
        is_filled_[slot] = 1;
        return blocks_[slot];
    }

    BlockTable table() { return {size_, slot_.data(), blocks_.front().front().data(), is_filled_.data()}; }

    // Replaces the right side by the solution, and spoils the matrix. False if a pivot vanishes.
    bool solve(std::span<Line> right_side);

    std::int64_t block_products() const { return block_products_; }  // of the last solve; before one, the most

private:
    void link(int a, int b);
    std::span<const int> later_neighbours(int turn) const;

    int size_ = 0;
    int block_count_ = 0;
    std::int64_t block_products_ = 0;
    std::vector<int> slot_;  // by row and column, into blocks_
    std::vector<int> degree_;
    std::vector<int> order_;
    std::vector<int> first_neighbour_;  // by turn, into neighbours_
    std::vector<int> neighbours_;
    std::vector<Block> blocks_;
    std::vector<std::uint8_t> is_filled_;
};

// Adds factor × quarter to the 3×3 quarter of a block that starts at this row and column.
inline void add_quarter(BlockMatrix::Block& block, int top, int left, const Mat3& quarter, double factor = 1) {
#pragma GCC unroll 3
    for (int row = 0; row < 3; ++row) {
        BlockMatrix::Line& line = block[top + row];
        line[left] += quarter[0][row] * factor;
        line[left + 1] += quarter[1][row] * factor;
        line[left + 2] += quarter[2][row] * factor;
    }
}

// Adds factor × left × rightᵀ.
inline void add_outer_product(BlockMatrix::Block& block, double factor, const BlockMatrix::Line& left,
                              const BlockMatrix::Line& right) {
    for (int row = 0; row < 6; ++row) {
        for (int column = 0; column < 6; ++column) block[row][column] += factor * left[row] * right[column];
    }
}

}  // namespace carom
