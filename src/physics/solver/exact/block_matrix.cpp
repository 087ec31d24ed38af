#include "solver/exact/block_matrix.hpp"

#include "core/assert.hpp"
#include "core/instruction_set.hpp"

#include <algorithm>
#include <climits>
#include <cstring>

namespace carom {
namespace {

constexpr int no_block = -1;
constexpr int eliminated = INT_MAX;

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
    is_filled_.assign(block_count_, 0);
}

std::span<const int> BlockMatrix::later_neighbours(int turn) const {
    return std::span(neighbours_).subspan(first_neighbour_[turn], first_neighbour_[turn + 1] - first_neighbour_[turn]);
}

bool BlockMatrix::solve(std::span<Line> right_side) {
    CAROM_ASSERT(std::ssize(right_side) == size_ && std::ssize(blocks_) == block_count_);
    const std::int64_t products = widest_kernels<ClusterKernels>().eliminate(
        table(), {order_.data(), first_neighbour_.data(), neighbours_.data()}, right_side.front().data());
    if (products >= 0) block_products_ = products;
    return products >= 0;
}

}  // namespace carom
