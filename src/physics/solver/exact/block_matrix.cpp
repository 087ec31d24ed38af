#include "solver/exact/block_matrix.hpp"

#include "core/assert.hpp"

#include <algorithm>
#include <climits>
#include <cstring>

namespace carom {
namespace {

using Line = BlockMatrix::Line;
using Block = BlockMatrix::Block;

constexpr int no_block = -1;
constexpr int eliminated = INT_MAX;

// Nearly all of the time goes here. Each loop is unrolled, so that a line stays in three SIMD registers.
#define CAROM_UNROLLED _Pragma("GCC unroll 6")

using Two = double __attribute__((vector_size(2 * sizeof(double))));
using PackedLine = std::array<Two, 3>;

[[gnu::always_inline]] inline void subtract_multiple(PackedLine& from, double factor, const PackedLine& line) {
    CAROM_UNROLLED for (int k = 0; k < 3; ++k) from[k] -= factor * line[k];
}

[[gnu::always_inline]] inline PackedLine packed(const Line& line) {
    return {Two{line[0], line[1]}, Two{line[2], line[3]}, Two{line[4], line[5]}};
}

[[gnu::always_inline]] inline void unpack(const PackedLine& from, Line& line) {
    std::memcpy(line.data(), from.data(), sizeof line);
}

void subtract_product(Block& from, const Block& left, const Block& right) {
    for (int row = 0; row < 6; row += 2) {
        PackedLine upper = packed(from[row]);
        PackedLine lower = packed(from[row + 1]);
        CAROM_UNROLLED for (int k = 0; k < 6; ++k) {
            const PackedLine line = packed(right[k]);
            subtract_multiple(upper, left[row][k], line);
            subtract_multiple(lower, left[row + 1][k], line);
        }
        unpack(upper, from[row]);
        unpack(lower, from[row + 1]);
    }
}

void subtract_product(Line& from, const Block& left, const Line& right) {
    const PackedLine by = packed(right);
    CAROM_UNROLLED for (int row = 0; row < 6; ++row) {
        const PackedLine line = packed(left[row]);
        const Two sum = line[0] * by[0] + line[1] * by[1] + line[2] * by[2];
        from[row] -= sum[0] + sum[1];
    }
}

// Splits a block into L below its diagonal and U above, with the reciprocals of U's pivots on it.
bool factor_block(Block& block) {
    CAROM_UNROLLED for (int k = 0; k < 6; ++k) {
        if (!std::isnormal(block[k][k])) return false;
        block[k][k] = 1 / block[k][k];
        CAROM_UNROLLED for (int row = k + 1; row < 6; ++row) {
            block[row][k] *= block[k][k];
            CAROM_UNROLLED for (int column = k + 1; column < 6; ++column) {
                block[row][column] -= block[row][k] * block[k][column];
            }
        }
    }
    return true;
}

// Multiplies six numbers, or six pairs of them, by the inverse of the block that was factored.
template <class Entry>
[[gnu::always_inline]] inline void substitute(const Block& factored, std::array<Entry, 6>& value) {
    CAROM_UNROLLED for (int row = 1; row < 6; ++row) {
        CAROM_UNROLLED for (int k = 0; k < row; ++k) value[row] -= factored[row][k] * value[k];
    }
    CAROM_UNROLLED for (int row = 5; row >= 0; --row) {
        CAROM_UNROLLED for (int k = 5; k > row; --k) value[row] -= factored[row][k] * value[k];
        value[row] *= factored[row][row];
    }
}

void divide_by(const Block& factored, Line& line) {
    Line value = line;
    substitute(factored, value);
    line = value;
}

void divide_by(const Block& factored, Block& block) {
    for (int column = 0; column < 6; column += 2) {
        std::array<Two, 6> value{};
        CAROM_UNROLLED for (int row = 0; row < 6; ++row) value[row] = Two{block[row][column], block[row][column + 1]};
        substitute(factored, value);
        CAROM_UNROLLED for (int row = 0; row < 6; ++row) std::memcpy(&block[row][column], &value[row], sizeof(Two));
    }
}

#undef CAROM_UNROLLED

}  // namespace

void BlockMatrix::link(int a, int b) {
    int& slot = slot_[static_cast<std::size_t>(a) * size_ + b];
    if (slot != no_block) return;
    slot = block_count_++;
    ++degree_[a];
}

// The body with the fewest neighbours goes first, which for a tower or a chain fills in nothing.
void BlockMatrix::shape(int size, std::span<const std::pair<int, int>> links) {
    size_ = size;
    block_count_ = 0;
    block_products_ = 0;
    slot_.assign(static_cast<std::size_t>(size) * size, no_block);
    degree_.assign(size, 0);
    for (int i = 0; i < size; ++i) link(i, i);
    for (const auto& [a, b] : links) {
        CAROM_ASSERT(a >= 0 && a < size && b >= 0 && b < size);
        link(a, b);
        link(b, a);
    }
    order_.clear();
    neighbours_.clear();
    first_neighbour_.assign(1, 0);
    for (int turn = 0; turn < size; ++turn) {
        const auto body = static_cast<int>(std::ranges::min_element(degree_) - degree_.begin());
        degree_[body] = eliminated;
        order_.push_back(body);
        for (int other = 0; other < size; ++other) {
            if (degree_[other] == eliminated || slot_[static_cast<std::size_t>(body) * size + other] == no_block)
                continue;
            neighbours_.push_back(other);
            --degree_[other];
        }
        first_neighbour_.push_back(static_cast<int>(neighbours_.size()));
        const std::span<const int> neighbours = later_neighbours(turn);
        for (const int a : neighbours) {
            for (const int b : neighbours) link(a, b);
        }
        block_products_ += static_cast<std::int64_t>((neighbours.size() + 1) * (neighbours.size() + 1));
    }
}

void BlockMatrix::clear() {
    blocks_.resize(block_count_);
    std::memset(blocks_.data(), 0, blocks_.size() * sizeof(Block));
}

std::span<const int> BlockMatrix::later_neighbours(int turn) const {
    return std::span(neighbours_).subspan(first_neighbour_[turn], first_neighbour_[turn + 1] - first_neighbour_[turn]);
}

bool BlockMatrix::solve(std::span<Line> right_side) {
    CAROM_ASSERT(std::ssize(right_side) == size_ && std::ssize(blocks_) == block_count_);
    for (int turn = 0; turn < size_; ++turn) {
        const int body = order_[turn];
        Block& pivot = at(body, body);
        if (!factor_block(pivot)) return false;
        divide_by(pivot, right_side[body]);
        const std::span<const int> neighbours = later_neighbours(turn);
        for (const int column : neighbours) divide_by(pivot, at(body, column));
        for (const int row : neighbours) {
            const Block& left = at(row, body);
            subtract_product(right_side[row], left, right_side[body]);
            for (const int column : neighbours) subtract_product(at(row, column), left, at(body, column));
        }
    }
    for (int turn = size_ - 1; turn >= 0; --turn) {
        const int body = order_[turn];
        for (const int column : later_neighbours(turn))
            subtract_product(right_side[body], at(body, column), right_side[column]);
    }
    return true;
}

}  // namespace carom
