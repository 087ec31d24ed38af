// Text in UTF-8: decoding it, comparing words, and quoting them in messages.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace carom {

// What to make of bytes that are not Unicode. Older programs write Latin-1, which will do where only the numbers count.
enum class NotUtf8 : std::uint8_t { is_refused, is_latin1 };

// From UTF-8, UTF-16 or UTF-32, with or without a byte-order mark. Throws InputError, which names `file`.
std::string decode_text(std::string bytes, const std::string& file, NotUtf8 other = NotUtf8::is_refused);

// The same for all words that same_word counts as one.
std::string word_key(std::string_view word);

bool is_utf8(std::string_view text);
void append_utf8(std::string& out, char32_t code);

std::string_view trim_spaces(std::string_view text);

// Equal but for letter case and for _, - and spaces: angular_velocity, angularVelocity, "Angular velocity".
bool same_word(std::string_view a, std::string_view b);

// The choice that `word` is most like. With `only_close`, none unless it looks like a slip of the fingers.
std::optional<std::string_view> nearest_word(std::string_view word, std::span<const std::string_view> choices,
                                             bool only_close = false);

// `unknown KIND "word"; did you mean "nearest"?`, or a list of the choices if none is close.
std::string unknown_word_message(std::string_view kind, std::string_view word,
                                 std::span<const std::string_view> choices);

// Users' text made safe for a terminal: control characters are spelt out.
std::string printable(std::string_view text);

// The same in double quotes, and cut short if it is long.
std::string in_quotes(std::string_view text);

}  // namespace carom
