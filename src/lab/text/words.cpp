#include "text/words.hpp"

#include "text/errors.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

namespace carom {
namespace {

constexpr char32_t last_code_point = 0x10ffff;

bool is_surrogate(char32_t code) { return code >= 0xd800 && code < 0xe000; }

bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xc0) == 0x80; }

// The bytes in the character that `text` starts with, or 0 if that is not UTF-8.
std::size_t character_bytes(std::string_view text) {
    const auto lead = static_cast<unsigned char>(text.front());
    if (lead < 0x80) return 1;
    const std::size_t count = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
    if (lead < 0xc0 || lead > 0xf4 || text.size() < count) return 0;
    char32_t code = lead & (0x7fU >> count);
    for (const char byte : text.substr(1, count - 1)) {
        if (!continues_character(byte)) return 0;
        code = code << 6 | (static_cast<unsigned char>(byte) & 0x3fU);
    }
    const char32_t least = count == 2 ? 0x80 : count == 3 ? 0x800 : 0x10000;
    return code < least || code > last_code_point || is_surrogate(code) ? 0 : count;
}

std::size_t valid_utf8_bytes(std::string_view text) {
    std::size_t at = 0;
    while (at < text.size()) {
        const std::size_t count = character_bytes(text.substr(at));
        if (count == 0) break;
        at += count;
    }
    return at;
}

int line_after(std::string_view text) { return 1 + static_cast<int>(std::count(text.begin(), text.end(), '\n')); }

struct Encoding {
    std::size_t unit_bytes = 1;
    bool big_endian = false;
};

// Without a mark, the zero bytes of the first character tell, as our files start with an ASCII one.
Encoding encoding_of(std::string_view bytes) {
    using namespace std::string_view_literals;
    if (bytes.size() < 2) return {};
    if (bytes.size() >= 4 && bytes.substr(2, 2) == "\0\0"sv && bytes[0] != 0) return {4, false};
    if (bytes.size() >= 4 && bytes.starts_with("\0\0"sv)) return {4, true};
    if (bytes.starts_with("\xff\xfe") || bytes[1] == 0) return {2, false};
    if (bytes.starts_with("\xfe\xff") || bytes[0] == 0) return {2, true};
    return {};
}

std::string from_wide_units(std::string_view bytes, const Encoding& encoding, const std::string& file) {
    std::string text;
    const auto fail = [&] {
        throw InputError({file, line_after(text)}, "this is not a text file, or it is damaged or cut short");
    };
    const auto next_unit = [&] {
        if (bytes.size() < encoding.unit_bytes) fail();
        char32_t unit = 0;
        for (std::size_t i = 0; i < encoding.unit_bytes; ++i)
            unit = unit << 8 | static_cast<unsigned char>(bytes[encoding.big_endian ? i : encoding.unit_bytes - 1 - i]);
        bytes.remove_prefix(encoding.unit_bytes);
        return unit;
    };
    while (!bytes.empty()) {
        char32_t code = next_unit();
        if (code >= 0xd800 && code < 0xdc00) {
            const char32_t low = next_unit();
            if (low < 0xdc00 || low > 0xdfff) fail();
            code = 0x10000 + ((code - 0xd800) << 10) + (low - 0xdc00);
        }
        if (code == 0 || code > last_code_point || is_surrogate(code)) fail();
        append_utf8(text, code);
    }
    return text;
}

bool joins_words(char c) { return c == '_' || c == '-' || c == ' '; }

char lower_ascii(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

// Letters put in, left out, changed, or swapped with a neighbour.
std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> older(b.size() + 1), old(b.size() + 1), row(b.size() + 1);
    for (std::size_t j = 0; j <= b.size(); ++j) row[j] = j;
    for (std::size_t i = 1; i <= a.size(); ++i) {
        older.swap(old);
        old.swap(row);
        row[0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = std::min(row[j], older[j - 2] + 1);
        }
    }
    return row.back();
}

// From 0 for the same word to 1 for nothing alike. An abbreviation (pos, vel) is close to its word.
double unlikeness(std::string_view a, std::string_view b) {
    const auto longer = static_cast<double>(std::max({a.size(), b.size(), std::size_t{1}}));
    const double share = static_cast<double>(edit_distance(a, b)) / longer;
    const bool abbreviates = std::min(a.size(), b.size()) >= 3 && (a.starts_with(b) || b.starts_with(a));
    return abbreviates ? share / 2 : share;
}

}  // namespace

std::string decode_text(std::string bytes, const std::string& file, NotUtf8 other) {
    if (const Encoding encoding = encoding_of(bytes); encoding.unit_bytes > 1)
        bytes = from_wide_units(bytes, encoding, file);
    if (bytes.starts_with("\uFEFF")) bytes.erase(0, 3);
    if (const std::size_t valid = valid_utf8_bytes(bytes); valid < bytes.size()) {
        if (other == NotUtf8::is_latin1) {
            std::string text;
            for (const char byte : bytes) append_utf8(text, static_cast<unsigned char>(byte));
            return text;
        }
        throw InputError({file, line_after(std::string_view(bytes).substr(0, valid))},
                         fmt::format("the byte 0x{:02x} is not UTF-8; if this is a text file, save it as UTF-8",
                                     static_cast<unsigned char>(bytes[valid])));
    }
    return bytes;
}

bool is_utf8(std::string_view text) { return valid_utf8_bytes(text) == text.size(); }

void append_utf8(std::string& out, char32_t code) {
    const int tail = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    const char32_t lead = tail == 0 ? 0 : 0xff80U >> tail;
    out += static_cast<char>((lead | code >> (6 * tail)) & 0xff);
    for (int i = tail - 1; i >= 0; --i) out += static_cast<char>(0x80 | (code >> (6 * i) & 0x3f));
}

std::string_view trim_spaces(std::string_view text) {
    const auto is_space = [](char c) { return c == ' ' || (c >= '\t' && c <= '\r'); };
    constexpr std::string_view no_break_space = "\u00A0";
    while (!text.empty() && (is_space(text.front()) || text.starts_with(no_break_space)))
        text.remove_prefix(is_space(text.front()) ? 1 : no_break_space.size());
    while (!text.empty() && (is_space(text.back()) || text.ends_with(no_break_space)))
        text.remove_suffix(is_space(text.back()) ? 1 : no_break_space.size());
    return text;
}

std::string word_key(std::string_view word) {
    std::string key;
    for (const char c : word) {
        if (!joins_words(c)) key += lower_ascii(c);
    }
    return key;
}

bool same_word(std::string_view a, std::string_view b) {
    for (std::size_t i = 0, j = 0;; ++i, ++j) {
        while (i < a.size() && joins_words(a[i])) ++i;
        while (j < b.size() && joins_words(b[j])) ++j;
        if (i == a.size() || j == b.size()) return i == a.size() && j == b.size();
        if (lower_ascii(a[i]) != lower_ascii(b[j])) return false;
    }
}

std::optional<std::string_view> nearest_word(std::string_view word, std::span<const std::string_view> choices,
                                             bool only_close) {
    constexpr std::size_t letters_compared = 40;
    const std::string wanted = word_key(word.substr(0, letters_compared));
    std::optional<std::string_view> nearest;
    double least = only_close ? 0.51 : 2;
    for (const std::string_view choice : choices) {
        const double distance = unlikeness(wanted, word_key(choice.substr(0, letters_compared)));
        if (distance >= least) continue;
        least = distance;
        nearest = choice;
    }
    return nearest;
}

std::string unknown_word_message(std::string_view kind, std::string_view word,
                                 std::span<const std::string_view> choices) {
    constexpr std::size_t most_listed = 24;
    std::string message = fmt::format("unknown {} {}", kind, in_quotes(word));
    if (const auto close = nearest_word(word, choices, true))
        return fmt::format("{}; did you mean {}?", message, in_quotes(*close));
    if (const auto nearest = nearest_word(word, choices)) message += "; the nearest is " + in_quotes(*nearest);
    if (choices.size() > 1 && choices.size() <= most_listed)
        message += printable(fmt::format(", among {}", fmt::join(choices, ", ")));
    return message;
}

std::string printable(std::string_view text) {
    std::string shown;
    while (!text.empty()) {
        const std::size_t count = character_bytes(text);
        const auto lead = static_cast<unsigned char>(text.front());
        const bool is_c1_control = count == 2 && lead == 0xc2 && static_cast<unsigned char>(text[1]) < 0xa0;
        const bool plain = count > 0 && lead >= 0x20 && lead != 0x7f && !is_c1_control;
        if (plain) {
            shown += text.substr(0, count);
        } else {
            shown += lead == '\n' ? "\\n" : lead == '\t' ? "\\t" : fmt::format("\\x{:02x}", lead);
        }
        text.remove_prefix(plain ? count : 1);
    }
    return shown;
}

std::string in_quotes(std::string_view text) {
    std::size_t kept = 60;
    if (text.size() <= kept) return '"' + printable(text) + '"';
    while (kept > 0 && continues_character(text[kept])) --kept;
    return '"' + printable(text.substr(0, kept)) + "…\"";
}

}  // namespace carom
