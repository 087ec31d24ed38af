#include "scene/expression/tokens.hpp"

#include "scene/expression/vocabulary.hpp"
#include "scene/names.hpp"
#include "scene/parts.hpp"
#include "text/errors.hpp"
#include "text/numbers.hpp"
#include "text/read_double.hpp"
#include "text/words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include "scene/keys.hpp"
#include "scene/placeholders.hpp"

namespace carom {
namespace {

constexpr std::size_t most_tokens = 1000;

bool is_ascii_digit(char c) { return c >= '0' && c <= '9'; }

bool is_word_letter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || is_ascii_digit(c) ||
           static_cast<unsigned char>(c) >= 0x80;
}

// A quote inside the name is written twice.
Token quoted_token(std::string_view rest) {
    Token token{TokenKind::quoted};
    const char quote = rest[0];
    for (std::size_t i = 1; i < rest.size(); ++i) {
        if (rest[i] == quote && (++i == rest.size() || rest[i] != quote)) {
            token.written = rest.substr(0, i);
            return token;
        }
        token.text += rest[i];
    }
    throw InputError("a name has no closing quote");
}

Token first_token(std::string_view rest) {
    const char c = rest[0];
    if (c == '\'' || c == '"') return quoted_token(rest);
    Token token{TokenKind::symbol};
    std::size_t size = rest.size() > 1 && rest[1] == '=' && (c == '<' || c == '>' || c == '=') ? 2 : 1;
    if (is_ascii_digit(c) || (c == '.' && rest.size() > 1 && is_ascii_digit(rest[1]))) {
        token.kind = TokenKind::number;
        size = read_double(rest, token.number).ptr - rest.data();
        token.number = parse_number(rest.substr(0, size)).value_or(0);
    } else if (is_word_letter(c)) {
        token.kind = TokenKind::word;
        size = std::find_if_not(rest.begin(), rest.end(), is_word_letter) - rest.begin();
    }
    token.written = rest.substr(0, size);
    token.text = token.written;
    return token;
}

// A body is named before a dot, or as one of the first arguments of a function that takes bodies.
bool names_a_body(const std::vector<Token>& tokens, std::size_t i) {
    if (!tokens[i].is_name() || (i > 0 && tokens[i - 1].is("."))) return false;
    if (tokens[i + 1].is(".")) return true;
    if (!tokens[i + 1].is(",") && !tokens[i + 1].is(")")) return false;
    if (i >= 2 && tokens[i - 1].is(",") && tokens[i - 2].is_name() && !tokens[i - 2].is("last")) i -= 2;
    if (i < 2 || !tokens[i - 1].is("(")) return false;
    const Token& function = tokens[i - 2];
    return function.is("before") || function.is("after") || function.is("impacts") || function.is("peak");
}

// A body and a part may share a name. The word after the dot then tells which is meant, and the body has first call.
struct Renaming {
    std::string_view old_name;
    std::string_view new_name;
    bool is_part = false;
    bool has_namesake = false;

    bool takes(std::string_view word) const {
        const auto is_it = [&](const BodyWord& one) { return one.name == word; };
        const bool is_of_body = body_keys().find(word) != nullptr || std::ranges::any_of(body_words(), is_it);
        return !has_namesake || is_of_body != is_part;
    }
};

void rename_in_expression(std::string& expression, const Renaming& renaming) {
    std::vector<Token> tokens;
    try {
        tokens = tokens_of(expression);
    } catch (const InputError&) {
        return;  // its readout shows the problem
    }
    std::string renamed;
    const char* copied_to = expression.data();
    for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
        if (tokens[i].text != renaming.old_name || !names_a_body(tokens, i)) continue;
        if (tokens[i + 1].is(".") ? !renaming.takes(tokens[i + 2].text) : renaming.is_part) continue;
        renamed.append(copied_to, tokens[i].written.data()).append(name_in_expression(renaming.new_name));
        copied_to = tokens[i].written.data() + tokens[i].written.size();
    }
    expression = renamed + expression.substr(copied_to - expression.data());
}

// The path is such as "cart.mass" or "cart.velocity.x".
void rename_in_path(std::string& path, const Renaming& renaming) {
    if (!path.starts_with(std::string(renaming.old_name) + ".") || setting_keys().find(path) != nullptr) return;
    const std::string rest = path.substr(renaming.old_name.size() + 1);
    const std::string word = rest.substr(0, rest.find('.'));
    // Any other rest is a part of a longer name that has a dot in it.
    const bool is_key = rest == word || (rest.size() == word.size() + 2 && rest.back() >= 'x');
    if (is_key && renaming.takes(word)) path = std::string(renaming.new_name) + "." + rest;
}

void rename_in_keys_and_texts(Scene& scene, const Renaming& renaming) {
    for (Readout& readout : scene.lesson.readouts) {
        rename_in_expression(readout.formula, renaming);
        rename_in_expression(readout.measured, renaming);
    }
    for (LessonQuestion& question : scene.lesson.questions) rename_in_expression(question.answer, renaming);
    for (std::string* text : lesson_texts(scene.description, scene.lesson)) {
        *text = with_placeholders_replaced(*text, [&](auto, std::string_view written, auto) {
            std::string expression(written);
            rename_in_expression(expression, renaming);
            return "{" + expression + "}";
        });
    }
    for (std::vector<std::string>* paths : {&scene.lab.hidden, &scene.lab.locked, &scene.lab.free}) {
        for (std::string& path : *paths) rename_in_path(path, renaming);
    }
    for (VariedValue& varied : scene.lab.varied) rename_in_path(varied.key, renaming);
    for (ChosenSlider& slider : scene.staging.sliders) rename_in_path(slider.key, renaming);
}

}  // namespace

std::vector<Token> tokens_of(std::string_view expression) {
    std::vector<Token> tokens;
    for (auto rest = trim_spaces(expression); !rest.empty(); rest = trim_spaces(rest)) {
        if (tokens.size() == most_tokens)
            throw InputError(fmt::format("it has more than the limit of {} words and signs", most_tokens));
        tokens.push_back(first_token(rest));
        rest.remove_prefix(tokens.back().written.size());
    }
    tokens.emplace_back();
    return tokens;
}

std::string name_in_expression(std::string_view name) {
    const bool plain = !name.empty() && !is_ascii_digit(name[0]) && trim_spaces(name) == name &&
                       std::all_of(name.begin(), name.end(), is_word_letter);
    if (plain && name != "each" && name != "last") return std::string(name);
    std::string quoted = "'";
    for (const char c : name) quoted.append(c == '\'' ? 2 : 1, c);
    return quoted + "'";
}

void rename_part_in_lesson(Scene& scene, std::string_view old_name, std::string_view new_name) {
    const auto is_namesake = [&](const BodyDef& body) { return body.label.name == old_name; };
    rename_in_keys_and_texts(scene, {old_name, new_name, true, std::ranges::any_of(scene.bodies, is_namesake)});
}

void rename_in_lesson(Scene& scene, std::string_view old_name, std::string_view new_name) {
    rename_in_keys_and_texts(scene, {old_name, new_name, false, find_part(scene.mechanism, old_name).has_value()});
    for (std::string* name : {&scene.shown.frame, &scene.shown.free_body_of}) {
        if (*name == old_name) *name = new_name;
    }
    std::ranges::replace(scene.shown.plot.bodies, old_name, new_name);
    if (scene.camera && scene.camera->follow == old_name) scene.camera->follow = new_name;
}

void rename_in_lesson(Scene& scene, std::span<const NameChange> changes) {
    const auto interim = [](std::size_t i) { return '\0' + std::to_string(i); };  // no real name holds a NUL
    const auto rename = [&](std::size_t i, std::string_view from, std::string_view to) {
        changes[i].is_of_part ? rename_part_in_lesson(scene, from, to) : rename_in_lesson(scene, from, to);
    };
    for (std::size_t i = 0; i < changes.size(); ++i) rename(i, changes[i].from, interim(i));
    for (std::size_t i = 0; i < changes.size(); ++i) rename(i, interim(i), changes[i].to);
}

}  // namespace carom
