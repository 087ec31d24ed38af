#include "solver/bulk/stacks/envelope_matrix.hpp"

#include <algorithm>

namespace carom {
namespace {

// As a share of its entry. A smaller pivot is only rounding.
constexpr double least_pivot_share = 1e-15;

}  // namespace

void EnvelopeMatrix::shape(std::span<const int> firsts) {
    rows_.clear();
    int size = 0;
    for (int body = 0; body < std::ssize(firsts); ++body) {
        for (int i = 0; i < 6; ++i) {
            rows_.push_back({6 * firsts[body], size - 6 * firsts[body], 0});
            size += 6 * (body + 1 - firsts[body]);
        }
    }
    entries_.resize(size);
    unknowns_.resize(rows_.size());
}

void EnvelopeMatrix::clear() { std::ranges::fill(entries_, 0); }

void EnvelopeMatrix::factor() {
    for (int i = 0; i < std::ssize(rows_); ++i) {
        double* own = entries_.data() + rows_[i].origin;
        double pivot = own[i];
        for (int j = rows_[i].first; j < i; ++j) {
            const double* other = entries_.data() + rows_[j].origin;
            double rest = own[j];
            for (int k = std::max(rows_[i].first, rows_[j].first); k < j; ++k) rest -= own[k] * other[k];
            own[j] = rest * rows_[j].inverse_pivot;
            pivot -= square(own[j]);
        }
        rows_[i].inverse_pivot = 1 / std::sqrt(std::max(pivot, least_pivot_share * own[i]));
    }
}

void EnvelopeMatrix::solve(std::span<Motion> right_side) {
    const auto number = [&](int i) -> double& {
        Motion& motion = right_side[i / 6];
        return (i % 6 < 3 ? motion.linear : motion.angular)[i % 3];
    };
    const auto size = static_cast<int>(rows_.size());
    for (int i = 0; i < size; ++i) {
        const double* own = entries_.data() + rows_[i].origin;
        double rest = number(i);
        for (int k = rows_[i].first; k < i; ++k) rest -= own[k] * unknowns_[k];
        unknowns_[i] = rest * rows_[i].inverse_pivot;
    }
    for (int i = size; i-- > 0;) {
        const double* own = entries_.data() + rows_[i].origin;
        const double found = number(i) = unknowns_[i] * rows_[i].inverse_pivot;
        for (int k = rows_[i].first; k < i; ++k) unknowns_[k] -= own[k] * found;
    }
}

}  // namespace carom
