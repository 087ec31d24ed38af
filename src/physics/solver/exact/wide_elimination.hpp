// Block LU factorisation and substitution. block_matrix.hpp gives the method.
#pragma once

#include "solver/exact/wide_quad.hpp"

namespace carom::CAROM_WIDE::quads {

// Splits a block into L below its diagonal and U above, with the reciprocals of U's pivots on it.
CAROM_INLINE bool factor_block(double* block) {
    CAROM_UNROLLED for (int k = 0; k < 6; ++k) {
        double* pivot = block + k * line_size;
        if (!__builtin_isnormal(pivot[k])) return false;
        pivot[k] = 1 / pivot[k];
        CAROM_UNROLLED for (int row = k + 1; row < 6; ++row) {
            double* line = block + row * line_size;
            line[k] *= pivot[k];
            CAROM_UNROLLED for (int column = k + 1; column < 6; ++column) line[column] -= line[k] * pivot[column];
        }
    }
    return true;
}

// Multiplies six numbers, or six lines of them, by the inverse of the block that was factored.
template <class Entry>
CAROM_INLINE void substitute(const double* factored, Entry* value) {
    CAROM_UNROLLED for (int row = 1; row < 6; ++row) {
        CAROM_UNROLLED for (int k = 0; k < row; ++k) value[row] = value[row] - value[k] * factored[row * line_size + k];
    }
    CAROM_UNROLLED for (int row = 5; row >= 0; --row) {
        CAROM_UNROLLED for (int k = 5; k > row; --k) value[row] = value[row] - value[k] * factored[row * line_size + k];
        value[row] = value[row] * factored[row * line_size + row];
    }
}

CAROM_INLINE void divide_block(const double* factored, double* block) {
    Line lines[6];
    CAROM_UNROLLED for (int row = 0; row < 6; ++row) lines[row] = load_line(block + row * line_size);
    substitute(factored, lines);
    CAROM_UNROLLED for (int row = 0; row < 6; ++row) store(block + row * line_size, lines[row]);
}

CAROM_INLINE void subtract_block_product(double* __restrict from, const double* left, const double* right) {
    CAROM_UNROLLED for (int row = 0; row < 6; ++row) {
        Line line = load_line(from + row * line_size);
        CAROM_UNROLLED for (int k = 0; k < 6; ++k) line =
            line - load_line(right + k * line_size) * left[row * line_size + k];
        store(from + row * line_size, line);
    }
}

CAROM_INLINE void subtract_line_product(double* __restrict from, const double* left, const double* right) {
    const Two by[3]{{right[0], right[1]}, {right[2], right[3]}, {right[4], right[5]}};
    CAROM_UNROLLED for (int row = 0; row < 6; ++row) {
        const double* line = left + row * line_size;
        const Two sum = load_two(line) * by[0] + load_two(line + 2) * by[1] + load_two(line + 4) * by[2];
        from[row] -= sum[0] + sum[1];
    }
}

// Pairs that do not push leave their blocks empty, and those are passed over.
inline std::int64_t eliminate(const BlockTable& table, const EliminationOrder& order, double* right_side) {
    const BlockTable matrix = table;
    const auto filled_block = [&](int row, int column) {
        const std::int64_t slot = slot_of(matrix, row, column);
        return matrix.is_filled[slot] != 0 ? matrix.blocks + slot * block_size : nullptr;
    };
    const auto side_of = [&](int body) { return right_side + body * line_size; };
    std::int64_t products = 0;
    for (int turn = 0; turn < matrix.size; ++turn) {
        const int body = order.bodies[turn];
        const int* first = order.neighbours + order.first_neighbour[turn];
        const int* end = order.neighbours + order.first_neighbour[turn + 1];
        double* __restrict pivot = fill_block(matrix, body, body);
        if (!factor_block(pivot)) return -1;
        double* __restrict side = side_of(body);
        substitute(pivot, side);
        for (const int* column = first; column != end; ++column) {
            double* right = filled_block(body, *column);
            if (right == nullptr) continue;
            divide_block(pivot, right);
            ++products;
        }
        for (const int* row = first; row != end; ++row) {
            const double* left = filled_block(*row, body);
            if (left == nullptr) continue;
            subtract_line_product(side_of(*row), left, side);
            ++products;
            for (const int* column = first; column != end; ++column) {
                const double* right = filled_block(body, *column);
                if (right == nullptr) continue;
                subtract_block_product(fill_block(matrix, *row, *column), left, right);
                ++products;
            }
        }
    }
    for (int turn = matrix.size - 1; turn >= 0; --turn) {
        const int body = order.bodies[turn];
        for (int i = order.first_neighbour[turn]; i < order.first_neighbour[turn + 1]; ++i) {
            const int column = order.neighbours[i];
            if (const double* right = filled_block(body, column))
                subtract_line_product(side_of(body), right, side_of(column));
        }
    }
    return products;
}

}  // namespace carom::CAROM_WIDE::quads
