#include "core/portable.hpp"

#include "support/dice.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <numbers>

namespace carom {
namespace {

using Wider = long double;

struct PortableCase {
    const char* name;
    double (*ours)(double, double);
    Wider (*wider)(Wider, Wider);
    double largest_exponent;  // of ten, for the arguments
};

// clang-format off
#define OF_ONE(name, largest) PortableCase{#name, [](double x, double) { return portable::name(x); }, \
                                           [](Wider x, Wider) { return std::name(x); }, largest}
#define OF_TWO(name, largest) PortableCase{#name, portable::name, [](Wider x, Wider y) { return std::name(x, y); }, largest}
// clang-format on

const PortableCase portable_cases[] = {OF_ONE(sin, 14),    OF_ONE(cos, 14),    OF_ONE(tan, 14),  OF_ONE(asin, 0),
                                       OF_ONE(acos, 0),    OF_ONE(atan, 300),  OF_ONE(exp, 2.8), OF_ONE(expm1, 2.8),
                                       OF_ONE(log, 300),   OF_ONE(log1p, 300), OF_TWO(pow, 2),   OF_ONE(log10, 300),
                                       OF_TWO(atan2, 100), OF_TWO(hypot, 300)};

void expect_rounded(const PortableCase& function, double x, double y) {
    const Wider truth = function.wider(x, y);
    const auto nearest = static_cast<double>(truth);
    const double ours = function.ours(x, y);
    if (std::isnan(nearest)) {
        EXPECT_TRUE(std::isnan(ours)) << function.name << " " << x << " " << y;
    } else if (ours != nearest || std::signbit(ours) != std::signbit(nearest)) {
        const double spacing = std::abs(std::nextafter(nearest, ours) - nearest);
        EXPECT_LT(std::abs(ours - truth) / spacing, std::isnormal(nearest) ? 0.52 : 1)
            << function.name << " " << x << " " << y;
    }
}

TEST(Portable, EachFunctionRoundsAsWiderArithmeticDoes) {
    if (std::numeric_limits<Wider>::digits < 64) GTEST_SKIP() << "long double is no wider here";
    Dice dice(1);
    for (const PortableCase& function : portable_cases) {
        for (int i = 0; i < 6000 && !HasFailure(); ++i) {
            const double top = i % 2 == 0 ? function.largest_exponent : std::min(function.largest_exponent, 1.0);
            const auto draw = [&] { return dice.between(-1, 1) * std::pow(10, dice.between(-top - 2, top)); };
            const double x = draw();
            expect_rounded(function, x, i % 5 == 0 ? std::round(draw()) : draw());
        }
    }
}

TEST(Portable, SpecialValuesAreThoseOfTheStandard) {
    const double endless = std::numeric_limits<double>::infinity();
    const double specials[] = {0.0, -0.0, 1, -1, 2, -3, 0.5, 800, -800, 1e-310, endless, -endless, std::nan("")};
    for (const PortableCase& function : portable_cases) {
        for (const double x : specials) {
            for (const double y : specials) expect_rounded(function, x, y);
        }
    }
}

TEST(Portable, ResultsThatADoubleCanHoldAreExact) {
    double power = 1;
    for (int n = 0; n <= 22; ++n, power *= 10) {
        EXPECT_EQ(portable::pow(10, n), power);
        EXPECT_EQ(portable::pow(10, -n), 1 / power);
        EXPECT_EQ(portable::log10(power), n);
        EXPECT_EQ(portable::log10(1 / power), -n);
    }
    EXPECT_EQ(portable::pow(-2, 5), -32);
    EXPECT_EQ(portable::pow(81, 0.25), 3);
    EXPECT_EQ(portable::hypot(5, 12), 13);
    EXPECT_EQ(portable::atan(1), std::numbers::pi / 4);
    EXPECT_LE(std::abs(portable::sin(1e308)), 1);
}

}  // namespace
}  // namespace carom
