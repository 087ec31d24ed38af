// Taylor series after a reduction of the argument, with the leading terms summed in double-double.
// The C library is asked only for zeros, infinities and NaNs, whose results the C standard fixes.
#include "core/portable.hpp"

#include "core/double_double.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <numbers>

namespace carom::portable {
namespace {

using Long = DoubleDouble;
using Terms = std::array<Long, 16>;

constexpr Long one{1};
constexpr Long half_pi{0x1.921fb54442d18p0, 0x1.1a62633145c07p-54};
constexpr double half_pi_rest = -0x1.f1976b7ed8fbcp-110;
constexpr Long ln_2{0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};
constexpr Long ln_10{0x1.26bb1bbb55516p1, -0x1.f48ad494ea3e9p-53};
constexpr double widest_exponent = 760;  // beyond it, exp overflows or vanishes

// Below this, as in nearly every step's turn, four plain terms give a sine or cosine to the last bit.
constexpr double small_angle = 1.0 / 16;

// 1/first!, 1/(first + stride)! and so on.
constexpr Terms inverse_factorials(int first, int stride) {
    Terms terms;
    Long term = one;
    int n = 1;
    for (Long& entry : terms) {
        for (; n <= first; ++n) term = term / Long{static_cast<double>(n)};
        entry = term;
        first += stride;
    }
    return terms;
}

constexpr Terms inverse_odd_numbers() {
    Terms terms;
    for (std::size_t i = 0; i < terms.size(); ++i) terms[i] = one / Long{2 * static_cast<double>(i) + 1};
    return terms;
}

constexpr Terms sine_terms = inverse_factorials(1, 2);
constexpr Terms cosine_terms = inverse_factorials(0, 2);
constexpr Terms expm1_terms = inverse_factorials(1, 1);
constexpr Terms atan_terms = inverse_odd_numbers();

Long series(const Terms& terms, Long z) {
    constexpr std::size_t long_terms = 3;
    std::size_t i = terms.size();
    Long sum;
    while (i > long_terms) sum.high = sum.high * z.high + terms[--i].high;
    while (i > 0) sum = sum * z + terms[--i];
    return sum;
}

// All of the series but its first term, which is 1.
double short_tail(const Terms& terms, double z) {
    return z * (terms[1].high + z * (terms[2].high + z * (terms[3].high + z * terms[4].high)));
}

bool is_ordinary(double x) { return x != 0 && std::isfinite(x); }

Long scaled(Long x, int power_of_two) { return {std::ldexp(x.high, power_of_two), std::ldexp(x.low, power_of_two)}; }

// sin(x + quarters·π/2)
Long sine_after(double x, int quarters) {
    // This is off by less than the spacing of such angles themselves.
    if (std::abs(x) > 0x1p48) x = std::fmod(x, 4 * half_pi.high);
    const double whole = std::round(x / half_pi.high);
    const Long rest =
        Long{x} - exact_product(whole, half_pi.high) - exact_product(whole, half_pi.low) - Long{whole * half_pi_rest};
    const std::int64_t quadrant = static_cast<std::int64_t>(whole) + quarters;
    const Long z = -(rest * rest);
    const Long value = (quadrant & 1) != 0 ? series(cosine_terms, z) : rest * series(sine_terms, z);
    return (quadrant & 2) != 0 ? -value : value;
}

// The angle of (x, y), where the larger is near 1.
Long angle_of(Long y, Long x) {
    if (y.high < 0) return -angle_of(-y, x);
    if (x.high < 0) return half_pi + half_pi - angle_of(y, -x);
    if (y.high > x.high) return half_pi - angle_of(x, y);
    Long tangent = y / x;
    Long times = one;
    for (; tangent.high > 0.2; times.high *= 2) tangent = tangent / (one + square_root(one + tangent * tangent));
    return times * tangent * series(atan_terms, -(tangent * tangent));
}

Long other_side(double x) { return square_root(exact_sum(1, x) * exact_sum(1, -x)); }

// exp(x) = 2^twos (1 + excess)
struct Exponential {
    explicit Exponential(Long x) : twos(static_cast<int>(std::round(x.high / ln_2.high))) {
        const Long rest = x - ln_2 * Long{static_cast<double>(twos)};
        excess = rest * series(expm1_terms, rest);
    }

    double value() const { return std::ldexp((one + excess).high, twos); }

    int twos;
    Long excess;
};

Long logarithm(Long x) {
    int twos = 0;
    if (std::frexp(x.high, &twos) < std::numbers::sqrt2 / 2) --twos;
    const Long near_one = scaled(x, -twos);
    const Long ratio = (near_one - one) / (near_one + one);
    return ln_2 * Long{static_cast<double>(twos)} + (ratio + ratio) * series(atan_terms, ratio * ratio);
}

int shared_exponent(double x, double y) { return std::ilogb(std::max(std::abs(x), std::abs(y))); }

}  // namespace

double sin(double x) {
    if (!is_ordinary(x)) return std::sin(x);
    return std::abs(x) < small_angle ? x + x * short_tail(sine_terms, -x * x) : sine_after(x, 0).high;
}

double cos(double x) {
    if (std::abs(x) < small_angle) return 1 + short_tail(cosine_terms, -x * x);
    return std::isfinite(x) ? sine_after(x, 1).high : std::cos(x);
}

double tan(double x) { return is_ordinary(x) ? (sine_after(x, 0) / sine_after(x, 1)).high : std::tan(x); }

double asin(double x) { return x != 0 && std::abs(x) <= 1 ? angle_of({x}, other_side(x)).high : std::asin(x); }

double acos(double x) { return std::abs(x) <= 1 ? angle_of(other_side(x), {x}).high : std::acos(x); }

double atan(double x) { return atan2(x, 1); }

double atan2(double y, double x) {
    if (!is_ordinary(y) || !std::isfinite(x)) return std::atan2(y, x);
    const int twos = shared_exponent(x, y);
    return std::copysign(angle_of(scaled({y}, -twos), scaled({x}, -twos)).high, y);
}

double exp(double x) { return std::abs(x) < widest_exponent ? Exponential({x}).value() : std::exp(x); }

double expm1(double x) {
    if (!is_ordinary(x)) return std::expm1(x);
    if (std::abs(x) > 50) return exp(x) - 1;
    const Exponential power({x});
    return (power.twos == 0 ? power.excess : scaled(one + power.excess, power.twos) - one).high;
}

double log(double x) { return x > 0 && x != 1 && std::isfinite(x) ? logarithm({x}).high : std::log(x); }

double log1p(double x) {
    if (std::abs(x) < 0x1p-54) return x;
    return x > -1 && std::isfinite(x) ? logarithm(exact_sum(1, x)).high : std::log1p(x);
}

double log10(double x) { return x > 0 && std::isfinite(x) ? (logarithm({x}) / ln_10).high : std::log10(x); }

double pow(double x, double y) {
    if (x == 1) return 1;
    if (y == 2) return x * x;
    if (!is_ordinary(x) || !is_ordinary(y)) return std::pow(x, y);
    if (x < 0) {
        if (y != std::floor(y)) return std::numeric_limits<double>::quiet_NaN();
        return std::fmod(y, 2) == 0 ? pow(-x, y) : -pow(-x, y);
    }
    const Long logarithm_of_x = logarithm({x});
    const double rough = logarithm_of_x.high * y;
    return std::abs(rough) < widest_exponent ? Exponential(logarithm_of_x * Long{y}).value() : std::exp(rough);
}

double hypot(double x, double y) {
    if (!is_ordinary(x) || !is_ordinary(y)) return std::hypot(x, y);
    const int twos = shared_exponent(x, y);
    const Long a = scaled({x}, -twos);
    const Long b = scaled({y}, -twos);
    return std::ldexp(square_root(a * a + b * b).high, twos);
}

}  // namespace carom::portable
