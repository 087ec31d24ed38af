// Numbers of about 32 digits, each held as the sum of two doubles (Dekker's arithmetic).
#pragma once

#include <cmath>

namespace carom {

struct DoubleDouble {
    double high = 0;  // the nearest double to the whole
    double low = 0;

    friend constexpr DoubleDouble operator-(DoubleDouble a) { return {-a.high, -a.low}; }
};

constexpr DoubleDouble exact_sum(double a, double b) {
    const double sum = a + b;
    const double from_b = sum - a;
    return {sum, (a - (sum - from_b)) + (b - from_b)};
}

// For factors below 1e300. Halves of 26 bits multiply without rounding.
constexpr DoubleDouble exact_product(double a, double b) {
    const auto upper_half = [](double x) {
        const double shifted = x * (0x1p27 + 1);
        return shifted - (shifted - x);
    };
    const double a1 = upper_half(a);
    const double b1 = upper_half(b);
    const double a2 = a - a1;
    const double b2 = b - b1;
    const double product = a * b;
    return {product, ((a1 * b1 - product) + a1 * b2 + a2 * b1) + a2 * b2};
}

constexpr DoubleDouble operator+(DoubleDouble a, DoubleDouble b) {
    const DoubleDouble sum = exact_sum(a.high, b.high);
    return exact_sum(sum.high, sum.low + (a.low + b.low));
}

constexpr DoubleDouble operator-(DoubleDouble a, DoubleDouble b) { return a + -b; }

constexpr DoubleDouble operator*(DoubleDouble a, DoubleDouble b) {
    const DoubleDouble product = exact_product(a.high, b.high);
    return exact_sum(product.high, product.low + (a.high * b.low + a.low * b.high));
}

constexpr DoubleDouble operator/(DoubleDouble a, DoubleDouble b) {
    const double first = a.high / b.high;
    return exact_sum(first, (a - b * DoubleDouble{first}).high / b.high);
}

inline DoubleDouble square_root(DoubleDouble a) {
    const double first = std::sqrt(a.high);
    return first == 0 ? a : exact_sum(first, (a - exact_product(first, first)).high / (2 * first));
}

}  // namespace carom
