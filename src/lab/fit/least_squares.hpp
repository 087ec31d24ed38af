#pragma once

#include <span>
#include <vector>

namespace carom {

using Numbers = std::vector<double>;

// The x that makes |target − Σ x_j columns_j|² + Σ (ridge_j x_j)² least. Each ridge is above 0, so there is just one.
Numbers solve_least_squares(std::span<const Numbers* const> columns, const Numbers& target, const Numbers& ridge);

double sum_of_squares(const Numbers& numbers);
void add_multiple(Numbers& sum, double factor, const Numbers& term);

// The value that this share of the numbers lies below; 0 if there are none.
double quantile(Numbers numbers, double share);

}  // namespace carom
