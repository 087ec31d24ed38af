#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace carom {

enum class TokenKind : std::uint8_t { number, word, quoted, symbol, end };

struct Token {
    TokenKind kind = TokenKind::end;
    std::string_view written;  // a part of the expression
    std::string text;          // the same, without any quotes
    double number = 0;

    bool is(std::string_view symbol_or_word) const { return kind != TokenKind::quoted && text == symbol_or_word; }
    bool is_name() const { return kind == TokenKind::word || kind == TokenKind::quoted; }
};

// The last is always of kind `end`. Throws InputError.
std::vector<Token> tokens_of(std::string_view expression);

// A body's name as an expression must spell it: in single quotes, unless it is a plain word.
std::string name_in_expression(std::string_view name);

}  // namespace carom
