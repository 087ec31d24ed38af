// Plain data that is the same for one item, with Number = float, and for a vector of items.
#pragma once

#include <cstdint>

namespace carom {

// Work is dealt in packs of this many items whatever the processor's width, so its order never depends on that width.
inline constexpr std::uint32_t pack_size = 16;

template <class Number>
struct Triple {
    Number x;
    Number y;
    Number z;
};

using Float3 = Triple<float>;

// The indices from `first` up to, but not including, `end`.
struct IndexRange {
    std::uint32_t first;
    std::uint32_t end;
};

}  // namespace carom
