#include "solver/exact/skyline_matrix.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace carom {
namespace {

// Four running sums, in a fixed order, let the additions overlap without changing the bits between machines.
double dot_product(const double* x, const double* y, int count) {
    std::array<double, 4> sums{};
    int i = 0;
    for (; i + 4 <= count; i += 4) {
        for (int lane = 0; lane < 4; ++lane) sums[lane] += x[i + lane] * y[i + lane];
    }
    for (; i < count; ++i) sums[0] += x[i] * y[i];
    return (sums[0] + sums[2]) + (sums[1] + sums[3]);
}

}  // namespace

void SkylineMatrix::shape(std::span<const int> first) {
    first_.assign(first.begin(), first.end());
    start_.resize(first.size());
    std::ptrdiff_t total = 0;
    multiplications_ = 0;
    for (int i = 0; i < static_cast<int>(first.size()); ++i) {
        const std::int64_t width = i - first[i] + 1;
        start_[i] = total - first[i];
        total += width;
        multiplications_ += width * (width + 16);
    }
    lower_.assign(total, 0);
    upper_.assign(total, 0);
}

void SkylineMatrix::clear() {
    std::ranges::fill(lower_, 0);
    std::ranges::fill(upper_, 0);
}

bool SkylineMatrix::factor() {
    const auto crossing = [&](int row, int column, int from, int to) {
        return dot_product(&lower_[start_[row] + from], &upper_[start_[column] + from], to - from);
    };
    for (int i = 0; i < static_cast<int>(first_.size()); ++i) {
        for (int j = first_[i]; j < i; ++j) {
            const int from = std::max(first_[i], first_[j]);
            upper_[start_[i] + j] -= crossing(j, i, from, j);
            lower_[start_[i] + j] = (lower_[start_[i] + j] - crossing(i, j, from, j)) / upper_[start_[j] + j];
        }
        double& pivot = upper_[start_[i] + i];
        pivot -= crossing(i, i, first_[i], i);
        if (!std::isnormal(pivot)) return false;
    }
    return true;
}

bool SkylineMatrix::solve(std::span<double> right_side) {
    if (!factor()) return false;
    const int size = static_cast<int>(first_.size());
    for (int i = 0; i < size; ++i) {
        right_side[i] -= dot_product(&lower_[start_[i] + first_[i]], &right_side[first_[i]], i - first_[i]);
    }
    for (int i = size - 1; i >= 0; --i) {
        const double value = right_side[i] /= upper_[start_[i] + i];
        for (int j = first_[i]; j < i; ++j) right_side[j] -= upper_[start_[i] + j] * value;
    }
    return true;
}

}  // namespace carom
