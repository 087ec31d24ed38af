#include "explain/board_writer.hpp"

namespace carom {
namespace {

Math unit_math(std::string_view unit) {
    return unit.empty() ? Math() : math_leaf(Math::Kind::word, " " + std::string(unit));
}

Math stated(const Expression& symbol, int digits = board_digits) {
    const Math name = symbol.formula();
    Math value = value_math(symbol.value(), name.term, digits);
    value.meaning = name.meaning;
    if (value.text == "∞") value = math_leaf(Math::Kind::word, "unlimited");
    return math_row({name, math_leaf(Math::Kind::sign, "="), value});
}

// A solver's value is off zero by its rounding where the formula's terms cancel exactly.
MathValue result_of(const LineSpec& spec, const Expression& formula) {
    const MathValue calculated = formula.value(spec.noise_share);
    const bool cancels = calculated == MathValue(0.0) || calculated == MathValue(Vec3(0));
    return spec.recorded && !cancels ? *spec.recorded : calculated;
}

}  // namespace

Math symbol_math(std::string_view name, std::string_view meaning, Term term, bool is_vector) {
    Math math{.kind = Math::Kind::symbol, .is_vector = is_vector, .term = term, .meaning = meaning};
    for (const std::string_view mark : {"′", "*", "⁻¹"}) {
        if (!name.ends_with(mark)) continue;
        math.sup = mark == "⁻¹" ? "−1" : mark;
        name.remove_suffix(mark.size());
    }
    const std::size_t low = name.find('_');
    math.text = name.substr(0, low);
    if (low != std::string_view::npos) math.sub = name.substr(low + 1);
    return math;
}

Expression named(std::string_view name, std::string_view meaning, const MathValue& value, Term term) {
    return {symbol_math(name, meaning, term, !std::holds_alternative<double>(value)), value};
}

void BoardWriter::section(std::string title) { working_->sections.push_back({std::move(title), {}}); }

void BoardWriter::say(std::string text) { add({.caption = std::move(text)}); }

void BoardWriter::give(std::string caption, const std::vector<GivenValue>& values) {
    std::vector<Math> list;
    for (const GivenValue& value : values) {
        if (!value.symbol) continue;
        if (!list.empty()) list.push_back(math_leaf(Math::Kind::gap));
        list.push_back(math_row({stated(value.symbol), unit_math(value.unit)}));
    }
    add({.caption = std::move(caption), .left = math_row(std::move(list))});
}

BoardLine BoardWriter::worked_line(const LineSpec& spec, const Expression& formula, const MathValue& result) const {
    BoardLine line{.caption = std::string(spec.caption),
                   .numbers = formula.with_numbers(result),
                   .result = value_math(result, spec.term),
                   .unit = std::string(spec.unit),
                   .is_conclusion = spec.is_conclusion};
    line.result.meaning = spec.caption;
    if (spec.term_by_term) line.terms = formula.term_by_term().with_numbers(result);

    // A step that repeats its neighbour says nothing.
    if (math_text(line.terms) == math_text(line.numbers) || line.terms.kind != Math::Kind::row) line.terms = {};
    if (math_text(line.numbers) == math_text(line.result)) line.numbers = {};
    return line;
}

Expression BoardWriter::derive(const LineSpec& spec, const Expression& formula) {
    const MathValue result = result_of(spec, formula);
    Expression symbol = named(spec.name, spec.caption, result, spec.term);
    BoardLine line = worked_line(spec, formula, result);
    line.left = symbol.formula();
    line.formula = formula.formula();
    add(std::move(line));
    return symbol;
}

Expression BoardWriter::evaluate(const LineSpec& spec, const Expression& formula) {
    BoardLine line = worked_line(spec, formula, formula.value());
    line.left = formula.formula();
    add(std::move(line));
    return formula.as_one_value();
}

void BoardWriter::equate(std::string caption, const Expression& left, const Expression& right, std::string_view unit,
                         bool with_numbers) {
    const Math equals = math_leaf(Math::Kind::sign, "=");
    BoardLine line{.caption = std::move(caption),
                   .left = math_row({left.formula(), equals, right.formula()}),
                   .is_conclusion = true};
    if (with_numbers) {
        // The sides are equal, so one value serves both: rounded apart, they might differ in the last digit.
        const MathValue value = left.value();
        const Math result = value_math(value);
        line.restated = {math_row({left.with_numbers(value), equals, right.with_numbers(value)}),
                         math_row({result, equals, result, unit_math(unit)})};
        if (left.formula().kind == Math::Kind::symbol) line.restated.pop_back();
    }
    add(std::move(line));
}

void BoardWriter::compare(std::string caption, const Expression& a, bool within, const Expression& b,
                          std::string_view unit) {
    // "1.5 > 1.5" would explain nothing.
    int digits = board_digits;
    const auto shown = [&](const Expression& side) { return math_text(value_math(side.value(), Term::none, digits)); };
    while (!within && digits < 12 && shown(a) == shown(b)) ++digits;
    add({.caption = std::move(caption),
         .left = math_row({stated(a, digits), math_leaf(Math::Kind::sign, within ? "≤" : ">"), stated(b, digits),
                           unit_math(unit)})});
}

}  // namespace carom
