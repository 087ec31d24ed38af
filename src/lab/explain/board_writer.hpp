// Puts lines on a board. Each call gives back what it defined, for use in later lines.
#pragma once

#include "explain/expression.hpp"
#include "explain/working.hpp"

namespace carom {

// From "k_nt", "v_a′", "j_t*" or "I_a⁻¹". `meaning` must be a literal.
Math symbol_math(std::string_view name, std::string_view meaning, Term term = Term::none, bool is_vector = false);

// A symbol with its value.
Expression named(std::string_view name, std::string_view meaning, const MathValue& value, Term term = Term::none);

struct LineSpec {
    std::string_view name;
    std::string_view caption;  // a literal; it is also the symbol's meaning
    std::string_view unit;
    Term term = Term::none;
    std::optional<MathValue> recorded;  // what the solver had, where it kept this value
    bool term_by_term = false;
    bool is_conclusion = false;
    double noise_share = solved_noise_share;
};

struct GivenValue {
    Expression symbol;
    std::string_view unit;
};

class BoardWriter {
public:
    explicit BoardWriter(Working& working) : working_(&working) {}

    void section(std::string title);
    void say(std::string text);

    // Symbols with their values, in a list. Empty ones are passed over.
    void give(std::string caption, const std::vector<GivenValue>& values);

    // name = formula = numbers = result.
    Expression derive(const LineSpec& spec, const Expression& formula);

    // The same with no name: later formulas repeat this one, and their numbers hold its value.
    Expression evaluate(const LineSpec& spec, const Expression& formula);

    // left = right in symbols; then, if asked, with the numbers put in and with each side worked out.
    void equate(std::string caption, const Expression& left, const Expression& right, std::string_view unit,
                bool with_numbers);

    // a = its value, then ≤ or >, then b = its value.
    void compare(std::string caption, const Expression& a, bool within, const Expression& b, std::string_view unit);

    void place(Term term, const Vec3& at, const Vec3& value) { working_->vectors.push_back({term, at, value}); }

    Working& working() { return *working_; }

private:
    void add(BoardLine line) { working_->sections.back().lines.push_back(std::move(line)); }
    BoardLine worked_line(const LineSpec& spec, const Expression& formula, const MathValue& result) const;

    Working* working_;
};

}  // namespace carom
