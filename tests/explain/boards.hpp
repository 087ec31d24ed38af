// What the tests of both levels of working share.
#pragma once

#include "explain/calculator.hpp"
#include "explain/working.hpp"

#include <gtest/gtest.h>

#include <algorithm>

namespace carom {

inline double largest_figure(const Figures& figures) {
    double largest = 0;
    for (const double x : figures) largest = std::max(largest, std::abs(x));
    return largest;
}

// Each step, typed into a calculator as it is printed, gives the printed result to one unit in its last digit.
inline void expect_to_add_up(const Working& working) {
    for (const BoardSection& section : working.sections) {
        for (const BoardLine& line : section.lines) {
            for (const Math* step : {&line.numbers, &line.terms}) {
                if (step->empty()) continue;
                const Figures result = Calculator::evaluate(math_text(line.result));
                const Figures typed = Calculator::evaluate(math_text(*step));
                const double largest = largest_figure(result);
                if (largest == 0) continue;
                const double last_digit = std::pow(10, std::floor(std::log10(largest)) - 3);
                ASSERT_EQ(typed.size(), result.size()) << math_text(*step);
                for (std::size_t i = 0; i < result.size(); ++i) {
                    ASSERT_NEAR(typed[i], result[i], 1.001 * last_digit)
                        << math_text(line.left) << " = " << math_text(*step) << "\n"
                        << working_text(working, "");
                }
            }
        }
    }
}

inline const BoardLine& line_for(const Working& working, const std::string& symbol) {
    for (const BoardSection& section : working.sections) {
        for (const BoardLine& line : section.lines) {
            if (math_text(line.left) == symbol) return line;
        }
    }
    throw std::runtime_error("no line for " + symbol + " in\n" + working_text(working, ""));
}

inline BodyDef body_def(const std::string& name, const Shape& shape, const Vec3& position,
                        const Vec3& velocity = Vec3(0)) {
    return {{name}, {shape}, {.position = position, .velocity = velocity}};
}

inline const BodyDef level_floor = body_def("floor", Shape::plane({0, 1, 0}), Vec3(0));

}  // namespace carom
