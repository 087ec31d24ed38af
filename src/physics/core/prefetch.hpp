#pragma once

#include <cstddef>

namespace carom {

// Asks for every cache line that the item lies in, some time before it is needed.
template <class Item>
[[gnu::always_inline]] inline void prefetch(const Item& item) {
    constexpr std::size_t line_bytes = 64;
    const auto* bytes = reinterpret_cast<const char*>(&item);
    for (std::size_t offset = 0; offset < sizeof(Item); offset += line_bytes) __builtin_prefetch(bytes + offset);
    __builtin_prefetch(bytes + sizeof(Item) - 1);
}

}  // namespace carom
