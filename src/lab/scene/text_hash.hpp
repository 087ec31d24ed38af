#pragma once

#include <cstdint>
#include <string_view>

namespace carom {

// FNV-1a. Unlike std::hash it is the same on every machine, so files may depend on it.
constexpr std::uint64_t text_hash(std::string_view text) {
    constexpr std::uint64_t offset_basis = 0xcbf29ce484222325;
    constexpr std::uint64_t prime = 0x100000001b3;
    std::uint64_t hash = offset_basis;
    for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * prime;
    return hash;
}

}  // namespace carom
