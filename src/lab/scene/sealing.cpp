#include "scene/sealing.hpp"

#include "scene/text_hash.hpp"

#include <fmt/format.h>

#include <cctype>
#include <charconv>
#include <iterator>
#include <random>

namespace carom {
namespace {

constexpr int hexadecimal = 16;
constexpr std::size_t hash_digits = 16;

// Doing it twice gives the text back. The text's own hash is the seed, so two copies that differ at all differ
// everywhere.
std::string scrambled(std::string text, std::uint64_t seed) {
    std::mt19937_64 noise(seed);
    for (char& c : text) c = static_cast<char>(c ^ static_cast<char>(noise()));
    return text;
}

template <class Number>
bool read_hexadecimal(std::string_view digits, Number& number) {
    const char* const end = digits.data() + digits.size();
    return std::from_chars(digits.data(), end, number, hexadecimal).ptr == end;
}

}  // namespace

std::string sealed_text(std::string_view plain) {
    const std::uint64_t hash = text_hash(plain);
    std::string sealed = fmt::format("{:0{}x}", hash, hash_digits);
    for (const char c : scrambled(std::string(plain), hash))
        fmt::format_to(std::back_inserter(sealed), "{:02x}", static_cast<unsigned char>(c));
    return sealed;
}

std::optional<std::string> unsealed_text(std::string_view sealed) {
    std::string kept(sealed);
    std::erase_if(kept, [](unsigned char c) { return std::isspace(c) != 0; });
    const std::string_view digits = kept;
    std::uint64_t hash = 0;
    if (digits.size() < hash_digits || !read_hexadecimal(digits.substr(0, hash_digits), hash)) return std::nullopt;
    std::string bytes;
    for (std::size_t at = hash_digits; at < digits.size(); at += 2) {
        unsigned char byte = 0;
        if (!read_hexadecimal(digits.substr(at, 2), byte)) return std::nullopt;
        bytes += static_cast<char>(byte);
    }
    std::string plain = scrambled(std::move(bytes), hash);
    return text_hash(plain) == hash ? std::optional(std::move(plain)) : std::nullopt;
}

}  // namespace carom
