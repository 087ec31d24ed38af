#include "scene/expression/program.hpp"
#include "scene/expression/tokens.hpp"
#include "scene/names.hpp"
#include "text/errors.hpp"
#include "text/words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace carom {
namespace {

// In the order of WatchKind, and then the other functions that are not plain arithmetic.
constexpr auto special_functions = std::to_array<std::string_view>(
    {"start", "highest", "lowest", "when", "before", "after", "impacts", "peak", "crossing", "if", "sum"});

// From the loosest to the tightest.
constexpr std::array<std::array<std::string_view, 5>, 5> operator_levels{
    {{"or"}, {"and"}, {"<", ">", "<=", ">=", "=="}, {"+", "-"}, {"*", "/"}}};

// These keep a hostile expression from overflowing the stack, or from taking long in every step.
constexpr int deepest_expression = 40;
constexpr std::size_t most_terms_worked_out = 5000;

// What a term asks of the place where it is used.
struct Operand {
    TermIndex term = 0;
    std::size_t cost = 1;  // named values count each time they are used
    bool needs_impact = false;
    bool needs_each = false;
    bool is_total = false;  // over all bodies, and so known only at the end of a step
};

template <class Word>
std::size_t word_index(std::span<const Word> words, std::string_view name) {
    return std::find_if(words.begin(), words.end(), [&](const Word& w) { return w.name == name; }) - words.begin();
}

template <class Word>
std::vector<std::string_view> names_in(std::span<const Word> words) {
    std::vector<std::string_view> names;
    for (const Word& word : words) names.push_back(word.name);
    return names;
}

class ExpressionCompiler {
public:
    ExpressionCompiler(Program& program, std::string_view expression, std::span<const std::string_view> body_names,
                       std::span<const NamedPart> parts)
        : program_(program), tokens_(tokens_of(expression)), body_names_(body_names), parts_(parts) {}

    TermIndex compile() {
        Operand value;
        do {
            std::string name;
            if (peek().kind == TokenKind::word && peek(1).is("=")) {
                name = next().text;
                next();
            }
            value = binary(0);
            if (!name.empty()) named_[name] = value;
        } while (take(";") && peek().kind != TokenKind::end);
        if (peek().kind != TokenKind::end) fail_expecting("an operator");
        return free_standing(value);
    }

private:
    const Token& peek(std::size_t ahead = 0) const { return tokens_[std::min(at_ + ahead, tokens_.size() - 1)]; }
    const Token& next() { return tokens_[std::min(at_++, tokens_.size() - 1)]; }

    bool take(std::string_view text) {
        if (!peek().is(text)) return false;
        ++at_;
        return true;
    }

    [[noreturn]] void fail_expecting(std::string_view wanted) const {
        throw InputError(fmt::format("expected {}, but found {}", wanted,
                                     peek().kind == TokenKind::end ? "the end" : in_quotes(peek().written)));
    }

    void expect(std::string_view symbol) {
        if (!take(symbol)) fail_expecting(in_quotes(symbol));
    }

    static TermIndex free_standing(const Operand& operand) {
        if (operand.needs_impact)
            throw InputError("an impact's values, such as j_n and e_used, belong inside before() or after()");
        if (operand.needs_each) throw InputError("each belongs inside sum()");
        return operand.term;
    }

    Operand add(ProgramTerm term, std::initializer_list<Operand> arguments = {}) {
        Operand whole{static_cast<TermIndex>(program_.terms.size())};
        std::size_t count = 0;
        for (const Operand& argument : arguments) {
            term.arguments[count++] = argument.term;
            whole.cost += argument.cost;
            whole.needs_impact |= argument.needs_impact;
            whole.needs_each |= argument.needs_each;
            whole.is_total |= argument.is_total;
        }
        if (whole.cost > most_terms_worked_out) throw InputError("it is too long once its names are written out");
        program_.terms.push_back(term);
        return whole;
    }

    Operand apply(std::string_view function, std::initializer_list<Operand> arguments) {
        return add({.kind = ProgramTermKind::function, .word = word_index(function_words(), function)}, arguments);
    }

    Operand binary(std::size_t level) {
        if (level == operator_levels.size()) return signed_power();
        const auto& symbols = operator_levels[level];
        Operand left = binary(level + 1);
        while (peek().kind != TokenKind::end &&
               std::any_of(symbols.begin(), symbols.end(), [&](auto symbol) { return peek().is(symbol); })) {
            const std::string& symbol = next().text;
            left = apply(symbol, {left, binary(level + 1)});
        }
        return left;
    }

    // As in print: -x^2 is -(x^2), and x^y^z is x^(y^z).
    Operand signed_power() {
        if (++depth_ > deepest_expression) throw InputError("it is nested too deeply");
        Operand value = take("-") ? apply("-", {add({}), signed_power()}) : primary();
        if (take("^")) value = apply("^", {value, signed_power()});
        --depth_;
        return value;
    }

    Operand primary() {
        if (peek().kind == TokenKind::number) return add({.number = next().number});
        if (take("(")) return last_argument();
        if (!peek().is_name()) fail_expecting("a number or a name");
        if (peek(1).is("(")) return call();
        if (!peek(1).is(".")) return plain_word(next().text);
        if (const std::optional<Operand> value = part_word()) return *value;
        // These two are how --set and the JSON of a run spell them.
        const bool is_group = (peek().is("contact") || peek().is("energy")) &&
                              std::find(body_names_.begin(), body_names_.end(), peek().text) == body_names_.end();
        if (!is_group) return body_word();
        at_ += 2;
        return plain_word(next().text);
    }

    Operand plain_word(const std::string& name) {
        if (const auto found = named_.find(name); found != named_.end()) return found->second;
        const std::size_t word = word_index(world_words(), name);
        if (word == world_words().size()) {
            if (std::find(body_names_.begin(), body_names_.end(), name) != body_names_.end())
                throw InputError(fmt::format("{} is a body; say what of it, as in .y or .speed", in_quotes(name)));
            auto choices = names_in(world_words());
            for (const auto& entry : named_) choices.emplace_back(entry.first);
            throw InputError(unknown_word_message("name", name, choices));
        }
        Operand value = add({.kind = ProgramTermKind::world_word, .word = word});
        value.needs_impact = world_words()[word].known_at == KnownAt::impact;
        value.is_total = world_words()[word].known_at == KnownAt::step_end;
        return value;
    }

    BodyId body() {
        if (!peek().is_name()) fail_expecting("the name of a body");
        return static_cast<BodyId>(index_of_name(body_names_, next().text));
    }

    // A joint may share its name with a body, which then has first call on a word that both have.
    std::optional<Operand> part_word() {
        const auto part = std::ranges::find(parts_, peek().text, &NamedPart::name);
        if (part == parts_.end()) return std::nullopt;
        const std::string& name = peek(2).text;
        const bool is_body_too = std::ranges::find(body_names_, part->name) != body_names_.end();
        if (is_body_too && word_index(body_words(), name) < body_words().size()) return std::nullopt;
        std::vector<std::string_view> choices;
        for (std::size_t index = 0; index < part_words().size(); ++index) {
            const PartWord& word = part_words()[index];
            if (word.sort != part->sort) continue;
            choices.push_back(word.name);
            if (word.name != name) continue;
            at_ += 3;
            Operand value = add({.kind = ProgramTermKind::part_word, .word = index, .body = part->index});
            value.is_total = word.is_result;
            return value;
        }
        if (is_body_too) return std::nullopt;
        throw InputError(unknown_word_message("quantity", name, choices));
    }

    Operand body_word() {
        const BodyId id = take("each") ? no_body : body();
        expect(".");
        std::string name = next().text;
        if (take(".")) name += "." + next().text;
        const auto words = body_words();
        const auto found = std::find_if(words.begin(), words.end(), [&](const BodyWord& word) {
            return !name.empty() && (word.name == name || word.long_name == name);
        });
        if (found == words.end()) {
            auto choices = names_in(words);
            for (const BodyWord& word : words) choices.push_back(word.long_name.empty() ? word.name : word.long_name);
            throw InputError(unknown_word_message("quantity", name, choices));
        }
        Operand value = add(
            {.kind = ProgramTermKind::body_word, .word = static_cast<std::size_t>(found - words.begin()), .body = id});
        value.needs_each = id == no_body;
        return value;
    }

    Operand argument() {
        const Operand value = binary(0);
        expect(",");
        return value;
    }

    Operand last_argument() {
        const Operand value = binary(0);
        expect(")");
        return value;
    }

    Operand call() {
        const std::string& name = next().text;
        next();
        if (name == "if") return add({.kind = ProgramTermKind::choice}, {argument(), argument(), last_argument()});
        if (name == "sum") return sum_over_bodies();
        const auto special = std::find(special_functions.begin(), special_functions.end(), name);
        if (special != special_functions.end())
            return watch(static_cast<WatchKind>(special - special_functions.begin()));

        const std::size_t word = word_index(function_words(), name);
        if (word == function_words().size()) {
            auto choices = names_in(function_words());
            choices.insert(choices.end(), special_functions.begin(), special_functions.end());
            throw InputError(unknown_word_message("function", name, choices));
        }
        if (function_words()[word].arguments == 1) return apply(name, {last_argument()});
        return apply(name, {argument(), last_argument()});
    }

    Operand sum_over_bodies() {
        Operand summand = last_argument();
        if (summand.is_total) throw InputError("sum() cannot hold another total over all bodies");
        summand.needs_each = false;
        free_standing(summand);
        Operand sum = add({.kind = ProgramTermKind::sum}, {summand});
        sum.is_total = true;
        return sum;
    }

    double ordinal() {
        if (take("last")) return 0;
        const double number = peek().number;
        if (number < 1 || number != std::floor(number)) fail_expecting("1, 2, 3 and so on, or last");
        return next().number;
    }

    void impact_arguments(Watch& watch) {
        for (BodyId& id : watch.bodies) {
            if (!peek().is_name() || peek().is("last") || !peek(1).is(",")) break;
            id = body();
            next();
        }
        watch.ordinal = ordinal();
        expect(",");
        Operand value = last_argument();
        if (value.is_total) throw InputError("totals are not known at the instant of an impact; add up its bodies");
        value.needs_impact = false;
        watch.value = free_standing(value);
    }

    Operand watch(WatchKind kind) {
        Watch watch{kind};
        switch (kind) {
            case WatchKind::before:
            case WatchKind::after: impact_arguments(watch); break;
            case WatchKind::impacts:
                watch.bodies[0] = body();
                if (take(",")) watch.bodies[1] = body();
                expect(")");
                break;
            case WatchKind::peak:
                watch.bodies[0] = body();
                expect(",");
                watch.ordinal = ordinal();
                expect(")");
                break;
            default:
                if (kind == WatchKind::when) watch.condition = free_standing(argument());
                if (kind == WatchKind::crossing) {
                    watch.ordinal = ordinal();
                    expect(",");
                }
                watch.value = free_standing(last_argument());
        }
        program_.watches.push_back(watch);
        return add({.kind = ProgramTermKind::watched, .word = program_.watches.size() - 1});
    }

    Program& program_;
    std::vector<Token> tokens_;
    std::span<const std::string_view> body_names_;
    std::span<const NamedPart> parts_;
    std::map<std::string, Operand> named_;
    std::size_t at_ = 0;
    int depth_ = 0;
};

}  // namespace

TermIndex compile_expression(Program& program, std::string_view expression,
                             std::span<const std::string_view> body_names, std::span<const NamedPart> parts) {
    const std::size_t terms = program.terms.size();
    const std::size_t watches = program.watches.size();
    try {
        return ExpressionCompiler(program, expression, body_names, parts).compile();
    } catch (const InputError&) {
        program.terms.resize(terms);
        program.watches.resize(watches);
        throw;
    }
}

}  // namespace carom
