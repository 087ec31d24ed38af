#include "fit/least_squares.hpp"

#include <Eigen/Core>
#include <Eigen/Householder>

#include <algorithm>
#include <numeric>

namespace carom {

// By Householder's QR, a column at a time: the normal equations would square a condition that is poor already, and
// Eigen's blocked QR sums in an order that depends on the processor's caches.
Numbers solve_least_squares(std::span<const Numbers* const> columns, const Numbers& target, const Numbers& ridge) {
    const Eigen::Index rows = std::ssize(target);
    const Eigen::Index count = std::ssize(columns);
    Eigen::MatrixXd system = Eigen::MatrixXd::Zero(rows + count, count + 1);
    for (Eigen::Index j = 0; j <= count; ++j) {
        system.col(j).head(rows) = Eigen::Map<const Eigen::VectorXd>((j < count ? *columns[j] : target).data(), rows);
        if (j < count) system(rows + j, j) = ridge[j];
    }
    for (Eigen::Index j = 0; j < count; ++j) {
        const Eigen::Index below = rows + count - j;
        double factor = 0;
        double diagonal = 0;
        auto mirror = system.col(j).tail(below);
        mirror.makeHouseholderInPlace(factor, diagonal);
        mirror(0) = 1;
        for (Eigen::Index k = j + 1; k <= count; ++k)
            system.col(k).tail(below) -= factor * mirror.dot(system.col(k).tail(below)) * mirror;
        mirror(0) = diagonal;
    }
    Numbers solution(columns.size());
    Eigen::Map<Eigen::VectorXd> x(solution.data(), count);
    for (Eigen::Index j = count; j-- > 0;) {
        const Eigen::Index later = count - j - 1;
        x(j) = (system(j, count) - system.row(j).segment(j + 1, later).dot(x.tail(later))) / system(j, j);
    }
    return solution;
}

double sum_of_squares(const Numbers& numbers) {
    return std::inner_product(numbers.begin(), numbers.end(), numbers.begin(), 0.0);
}

void add_multiple(Numbers& sum, double factor, const Numbers& term) {
    for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += factor * term[i];
}

double quantile(Numbers numbers, double share) {
    if (numbers.empty()) return 0;
    const auto place = static_cast<std::ptrdiff_t>(share * static_cast<double>(numbers.size()));
    const auto found = numbers.begin() + std::min(place, std::ssize(numbers) - 1);
    std::nth_element(numbers.begin(), found, numbers.end());
    return *found;
}

}  // namespace carom
