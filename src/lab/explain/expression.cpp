#include "explain/expression.hpp"

#include "core/portable.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace carom {

struct Expression::Node {
    enum class Op : std::uint8_t {
        constant,
        named,
        one_value,
        add,
        negate,
        times,
        over,
        dot,
        cross,
        size,
        square,
        root
    };

    Op op = Op::constant;
    std::shared_ptr<const Node> a;
    std::shared_ptr<const Node> b;
    Math name;
    MathValue value;
};

namespace {

constexpr double zero_sum_share = 1e-4;  // of its terms: how nearly the printed numbers must add up to a result of 0

using Node = Expression::Node;
using Op = Node::Op;

constexpr int all_digits = 0;
constexpr int most_digits = 14;

template <typename Change>
MathValue each_part(MathValue value, const Change& change) {
    if (auto* x = std::get_if<double>(&value)) *x = change(*x);
    if (auto* v = std::get_if<Vec3>(&value)) *v = {change(v->x), change(v->y), change(v->z)};
    if (auto* m = std::get_if<Mat3>(&value)) {
        for (int i = 0; i < 9; ++i) (*m)[i / 3][i % 3] = change((*m)[i / 3][i % 3]);
    }
    return value;
}

double largest_part(const MathValue& value) {
    double largest = 0;
    each_part(value, [&](double x) { return largest = std::max(largest, std::abs(x)); });
    return largest;
}

double last_place(const MathValue& value, int digits) {
    return portable::pow(10.0, std::floor(portable::log10(largest_part(value))) - digits + 1);
}

MathValue rounded_value(const MathValue& value, int digits) {
    const double place = last_place(value, digits);
    if (digits == all_digits || !std::isnormal(place)) return value;
    // A value that is half way but for the solver's rounding, such as 1.6875, rounds up as it would by hand.
    const double nudge = digits == board_digits ? 1 + solved_noise_share : 1;
    return each_part(value, [&](double x) { return std::round(x * nudge / place) * place; });
}

MathValue sum_of(const MathValue& a, const MathValue& b) {
    if (const auto* x = std::get_if<double>(&a)) return *x + std::get<double>(b);
    return std::get<Vec3>(a) + std::get<Vec3>(b);
}

MathValue negative_of(const MathValue& a) {
    return each_part(a, [](double x) { return -x; });
}

MathValue product_of(const MathValue& a, const MathValue& b) {
    if (const auto* m = std::get_if<Mat3>(&a)) return *m * std::get<Vec3>(b);
    const bool a_scales = std::holds_alternative<double>(a);
    const double factor = std::get<double>(a_scales ? a : b);
    return each_part(a_scales ? b : a, [&](double x) { return factor * x; });
}

// What a calculator gives when every value is rounded to `digits`.
MathValue calculate(const Node& node, int digits) {
    if (!node.a || node.op == Op::one_value) return rounded_value(node.value, digits);
    const MathValue a = calculate(*node.a, digits);
    const MathValue b = node.b ? calculate(*node.b, digits) : MathValue();
    switch (node.op) {
        case Op::add: return sum_of(a, b);
        case Op::negate: return negative_of(a);
        case Op::times: return product_of(a, b);
        case Op::over: return product_of(1 / std::get<double>(b), a);
        case Op::dot: return glm::dot(std::get<Vec3>(a), std::get<Vec3>(b));
        case Op::cross: return glm::cross(std::get<Vec3>(a), std::get<Vec3>(b));
        case Op::size: return a.index() == 0 ? std::abs(std::get<double>(a)) : glm::length(std::get<Vec3>(a));
        case Op::square: return square(std::get<double>(a));
        default: return std::sqrt(std::get<double>(a));
    }
}

// The size the result would have if nothing in it cancelled.
double uncancelled(const Node& node) {
    switch (node.op) {
        case Op::add: return uncancelled(*node.a) + uncancelled(*node.b);
        case Op::negate:
        case Op::size: return uncancelled(*node.a);
        case Op::times:
        case Op::dot:
        case Op::cross: return uncancelled(*node.a) * uncancelled(*node.b);
        case Op::over: return uncancelled(*node.a) / largest_part(calculate(*node.b, all_digits));
        default: return largest_part(calculate(node, all_digits));
    }
}

Math number_math(double x, Term term, int digits) {
    Math math{.kind = Math::Kind::number, .term = term};
    if (std::isinf(x)) return math_leaf(Math::Kind::number, "∞");
    math.text = fmt::format("{:.{}g}", std::abs(x), std::max(digits, 6));
    if (const std::size_t e = math.text.find('e'); e != std::string::npos) {
        const int power = std::stoi(math.text.substr(e + 1));
        math.sup = (power < 0 ? "−" : "") + std::to_string(std::abs(power));
        math.text.resize(e);
    }
    if (x < 0) math.text.insert(0, "−");
    return math;
}

Term term_within(const Node& node) { return node.op == Op::named ? node.name.term : Term::none; }

// How tightly a piece holds together, which decides its brackets.
enum class Binding : std::uint8_t { sum, negative, vector_product, product, fraction, atom };

struct Piece {
    Math math;
    Binding binding = Binding::atom;

    Math at_least(Binding needed) const { return binding >= needed ? math : math_around(Math::Kind::brackets, {math}); }
};

class Typesetter {
public:
    explicit Typesetter(int digits) : digits_(digits) {}  // all_digits: symbols, not numbers

    Piece set(const Node& node) const {
        if (node.op == Op::constant) return {value_math(node.value)};
        if (node.op == Op::named && digits_ == all_digits) return {node.name};
        if (node.op == Op::one_value && digits_ == all_digits) return set(*node.a);
        if (node.op == Op::named || node.op == Op::one_value) return number(node, node.value);
        if (node.op == Op::add) return sum(node);
        const Piece a = set(*node.a);
        switch (node.op) {
            case Op::negate:
                return {math_row({math_leaf(Math::Kind::minus), a.at_least(Binding::vector_product)}),
                        Binding::negative};
            case Op::times: return product(a, set(*node.b));
            case Op::over: return {math_around(Math::Kind::fraction, {a.math, set(*node.b).math}), Binding::fraction};
            case Op::dot:
            case Op::cross:
                return {
                    math_row({a.at_least(Binding::atom), math_leaf(Math::Kind::times, node.op == Op::dot ? "·" : "×"),
                              set(*node.b).at_least(Binding::atom)}),
                    Binding::vector_product};
            case Op::size: return {math_around(Math::Kind::bars, {a.math})};
            case Op::square: return {math_around(Math::Kind::square, {base_of_power(a)})};
            default: return {math_around(Math::Kind::root, {a.math})};
        }
    }

private:
    Piece number(const Node& node, const MathValue& value) const {
        Math math = value_math(value, term_within(node), digits_);
        if (math.kind == Math::Kind::tuple) math.kind = Math::Kind::column;
        math.meaning = node.name.meaning;
        const bool negative = value.index() == 0 && std::get<double>(value) < 0;
        return {math, negative ? Binding::negative : Binding::atom};
    }

    Piece sum(const Node& node) const {
        const Node& last = *node.b;
        const bool subtracts = last.op == Op::negate;
        const Piece first = set(*node.a);
        const Piece second = set(subtracts ? *last.a : last);

        // (v_a + ω_a × r_a) − (v_b + ω_b × r_b) reads better with both pairs of brackets.
        const bool balanced = subtracts && second.binding == Binding::sum;
        return {
            math_row({first.at_least(balanced ? Binding::negative : Binding::sum),
                      math_leaf(Math::Kind::sign, subtracts ? "−" : "+"), second.at_least(Binding::vector_product)}),
            Binding::sum};
    }

    Piece product(const Piece& a, const Piece& b) const {
        const bool both_scalars = digits_ != all_digits && b.math.kind != Math::Kind::column;
        const Math left = a.binding == Binding::negative ? a.at_least(Binding::atom) : a.at_least(Binding::product);
        return {math_row({left, math_leaf(Math::Kind::times, both_scalars ? "×" : ""), b.at_least(Binding::product)}),
                Binding::product};
    }

    static Math base_of_power(const Piece& base) {
        const bool raised = !base.math.sup.empty();
        return raised ? math_around(Math::Kind::brackets, {base.math}) : base.at_least(Binding::atom);
    }

    int digits_;
};

}  // namespace

Math value_math(const MathValue& value, Term term, int digits) {
    const MathValue rounded = rounded_value(value, digits);
    if (const auto* x = std::get_if<double>(&rounded)) return number_math(*x, term, digits);
    const auto* v = std::get_if<Vec3>(&rounded);
    Math math{.kind = v != nullptr ? Math::Kind::tuple : Math::Kind::matrix, .term = term};
    for (int i = 0; i < (v != nullptr ? 3 : 9); ++i) {
        math.parts.push_back(number_math(v != nullptr ? (*v)[i] : std::get<Mat3>(rounded)[i % 3][i / 3], term, digits));
    }
    return math;
}

std::string value_text(const MathValue& value) { return math_text(value_math(value)); }

Expression::Expression(Node node) : node_(std::make_shared<const Node>(std::move(node))) {}

Expression::Expression(int constant) : Expression(Node{.value = static_cast<double>(constant)}) {}

Expression::Expression(Math name, const MathValue& value)
    : Expression(Node{.op = Op::named, .name = std::move(name), .value = value}) {}

MathValue Expression::value(double noise_share) const {
    const double noise = noise_share * uncancelled(*node_);
    return each_part(calculate(*node_, all_digits), [&](double x) { return std::abs(x) < noise ? 0 : x; });
}

Math Expression::formula() const { return Typesetter(all_digits).set(*node_).math; }

Math Expression::with_numbers(const MathValue& result) const {
    const MathValue printed = rounded_value(result, board_digits);
    const double allowed =
        largest_part(result) > 0 ? last_place(result, board_digits) : zero_sum_share * uncancelled(*node_);
    const auto adds_up = [&](int digits) {
        return largest_part(sum_of(calculate(*node_, digits), negative_of(printed))) <= allowed;
    };
    int digits = board_digits;
    while (digits < most_digits && !adds_up(digits) && adds_up(all_digits)) ++digits;
    return Typesetter(digits).set(*node_).math;
}

Expression Expression::as_one_value() const {
    return node_ ? Expression(Node{.op = Op::one_value, .a = node_, .value = value()}) : Expression();
}

Expression Expression::term_by_term() const {
    if (node_->op == Op::negate) return -Expression(*node_->a).term_by_term();
    if (node_->op != Op::add) return as_one_value();
    return Expression(*node_->a).term_by_term() + Expression(*node_->b).term_by_term();
}

Expression operator+(const Expression& a, const Expression& b) {
    if (!a || !b) return a ? a : b;
    return Expression(Node{.op = Op::add, .a = a.node_, .b = b.node_});
}

Expression operator-(const Expression& a, const Expression& b) { return a + -b; }

Expression operator-(const Expression& a) { return a ? Expression(Node{.op = Op::negate, .a = a.node_}) : a; }

Expression operator*(const Expression& a, const Expression& b) {
    return a && b ? Expression(Node{.op = Op::times, .a = a.node_, .b = b.node_}) : Expression();
}

Expression operator/(const Expression& a, const Expression& b) {
    return a && b ? Expression(Node{.op = Op::over, .a = a.node_, .b = b.node_}) : Expression();
}

Expression dot(const Expression& a, const Expression& b) {
    return a && b ? Expression(Node{.op = Op::dot, .a = a.node_, .b = b.node_}) : Expression();
}

Expression cross(const Expression& a, const Expression& b) {
    return a && b ? Expression(Node{.op = Op::cross, .a = a.node_, .b = b.node_}) : Expression();
}

Expression size_of(const Expression& a) { return a ? Expression(Node{.op = Op::size, .a = a.node_}) : a; }

Expression squared(const Expression& a) { return a ? Expression(Node{.op = Op::square, .a = a.node_}) : a; }

Expression root_of(const Expression& a) { return a ? Expression(Node{.op = Op::root, .a = a.node_}) : a; }

}  // namespace carom
