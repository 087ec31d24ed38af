#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace carom {

// A square matrix whose entries keep near the diagonal, in the same pattern above as below.
class SkylineMatrix {
public:
    // Row i starts at column first[i], and column i at that row. All entries become zero.
    void shape(std::span<const int> first);
    void clear();

    double& at(int row, int column) {
        return column < row ? lower_[start_[row] + column] : upper_[start_[column] + row];
    }

    // Gaussian elimination without pivoting, which spoils the matrix. False if a pivot vanishes.
    bool solve(std::span<double> right_side);

    std::int64_t multiplications() const { return multiplications_; }

private:
    bool factor();

    std::vector<int> first_;
    std::vector<std::ptrdiff_t> start_;  // of where row or column i would begin if it were whole
    std::vector<double> lower_;          // by rows
    std::vector<double> upper_;          // by columns, with the diagonal
    std::int64_t multiplications_ = 0;   // that a solve takes, roughly
};

}  // namespace carom
