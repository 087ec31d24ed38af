// Union-find with path halving. Each item's parent is a lower item, or itself if it is a root.
#pragma once

#include <cstdint>

namespace carom {

inline std::uint32_t find_root(std::uint32_t* parents, std::uint32_t item) {
    while (parents[item] != item) item = parents[item] = parents[parents[item]];
    return item;
}

inline void join_roots(std::uint32_t* parents, std::uint32_t a, std::uint32_t b) {
    a = find_root(parents, a);
    b = find_root(parents, b);
    parents[a > b ? a : b] = a > b ? b : a;
}

}  // namespace carom
