// How a JSON document is stored: flat, in file order, so that a large scene loads quickly and in little memory.
#pragma once

#include "text/json.hpp"

#include <vector>

namespace carom {

struct JsonTree {
    struct Piece {
        std::uint32_t start = 0;
        std::uint32_t size = 0;
    };

    struct Node {
        double number = 0;  // 0 or 1 for a boolean
        Piece key;
        Piece text;
        std::uint32_t parent = 0;
        std::uint32_t end = 0;  // the first node that is not inside this one
        int line = 0;
        JsonKind kind = JsonKind::null;
    };

    std::string file;
    std::vector<Node> nodes;
    std::string characters;
    bool is_sequence = false;

    std::string_view view(const Piece& piece) const { return {characters.data() + piece.start, piece.size}; }
};

}  // namespace carom
