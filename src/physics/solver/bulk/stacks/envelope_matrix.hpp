// A symmetric, positive definite system with six unknowns for each body, solved by Cholesky's method.
//
// Each row is kept from its first entry up to the diagonal, and the factor needs no more room than that (A. Jennings,
// 1966). If the bodies of a stack are numbered from the bottom up, the work grows only with their number.
#pragma once

#include "dynamics/constraint_row.hpp"

#include <span>
#include <vector>

namespace carom {

class EnvelopeMatrix {
public:
    // For each body, the first that it is linked with, or itself.
    void shape(std::span<const int> firsts);
    void clear();

    // Adds to the 3×3 part that starts at this row and column. It must not lie above the bodies' own blocks.
    void add(int row, int column, const Mat3& part) {
        for (int i = 0; i < 3; ++i) {
            double* entries = &entries_[rows_[row + i].origin + column];
            for (int j = 0; j < 3; ++j) entries[j] += part[j][i];
        }
    }

    void factor();

    // Replaces the right side by the solution. It may be called many times after factor().
    void solve(std::span<Motion> right_side);

private:
    struct Row {
        int first;   // column
        int origin;  // where its column 0 would be kept
        double inverse_pivot;
    };

    std::vector<Row> rows_;
    std::vector<double> entries_;
    std::vector<double> unknowns_;
};

}  // namespace carom
