#pragma once

#include "core/math.hpp"

#include <array>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace carom {

// A sparse matrix with a 6×6 block for each body, and two for each pair of bodies that touch.
class BlockMatrix {
public:
    using Line = std::array<double, 6>;
    using Block = std::array<Line, 6>;  // [row][column]

    // Chooses the order of elimination, and makes room for what it will fill in.
    void shape(int size, std::span<const std::pair<int, int>> links);
    void clear();

    Block& at(int row, int column) { return blocks_[slot_[static_cast<std::size_t>(row) * size_ + column]]; }

    // Gaussian elimination, which spoils the matrix. False if a pivot vanishes.
    bool solve(std::span<Line> right_side);

    std::int64_t block_products() const { return block_products_; }  // that a solve takes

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
};

// Adds to the 3×3 quarter of a block that starts at this row and column.
inline void add_quarter(BlockMatrix::Block& block, int top, int left, const Mat3& quarter) {
    for (int row = 0; row < 3; ++row) {
        for (int column = 0; column < 3; ++column) block[top + row][left + column] += quarter[column][row];
    }
}

}  // namespace carom
