// A formula whose symbols know their values, so that one tree gives the formula, its numbers and its result.
#pragma once

#include "core/math.hpp"
#include "explain/math_tree.hpp"

#include <memory>
#include <variant>

namespace carom {

using MathValue = std::variant<double, Vec3, Mat3>;

inline constexpr int board_digits = 4;

// A difference of less than this share of its terms is rounding, and is shown as 0. The solver leaves more of it in
// what it works out than a double leaves in what is given.
inline constexpr double solved_noise_share = 1e-8;
inline constexpr double given_noise_share = 1e-11;

// Rounded to `digits`; the parts of a vector are all rounded at the same place as its largest.
Math value_math(const MathValue& value, Term term = Term::none, int digits = board_digits);
std::string value_text(const MathValue& value);

// An empty expression is a term that is left out: it drops from sums, and takes its products with it.
class Expression {
public:
    Expression() = default;
    Expression(int constant);  // implicit, so that 1 + e reads as it is written
    Expression(Math name, const MathValue& value);

    explicit operator bool() const { return node_ != nullptr; }

    MathValue value(double noise_share = solved_noise_share) const;
    double scalar() const { return std::get<double>(value()); }
    Vec3 vector() const { return std::get<Vec3>(value()); }

    Math formula() const;

    // With as many digits as it takes for a calculator to give `result` to its last printed digit.
    Math with_numbers(const MathValue& result) const;

    Expression as_one_value() const;  // the same formula, but among numbers it is a single value
    Expression term_by_term() const;  // a sum with each of its terms as one value

    friend Expression operator+(const Expression& a, const Expression& b);
    friend Expression operator-(const Expression& a, const Expression& b);
    friend Expression operator-(const Expression& a);
    friend Expression operator*(const Expression& a, const Expression& b);
    friend Expression operator/(const Expression& a, const Expression& b);
    friend Expression dot(const Expression& a, const Expression& b);
    friend Expression cross(const Expression& a, const Expression& b);
    friend Expression size_of(const Expression& a);
    friend Expression squared(const Expression& a);
    friend Expression root_of(const Expression& a);

    struct Node;

private:
    explicit Expression(Node node);

    std::shared_ptr<const Node> node_;
};

}  // namespace carom
