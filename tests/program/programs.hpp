// Programs for the tests to run, made from the ready functions in the manual.
#pragma once

#include "text/files.hpp"

#include <stdexcept>

namespace carom {

inline std::string ready_function(const std::string& file) {
    return read_text_file(std::filesystem::path(CAROM_SOURCE_DIR) / "docs" / "impulse" / file);
}

// The same, with one piece of its source changed.
inline std::string ready_function(const std::string& file, const std::string& piece, const std::string& instead) {
    std::string source = ready_function(file);
    const std::size_t at = source.find(piece);
    if (at == std::string::npos) throw std::logic_error(file + " has no " + piece);
    return source.replace(at, piece.size(), instead);
}

// Friction acts as if at the centre: the mistake tangent-mass.
inline std::string function_with_wrong_tangent_mass() {
    return ready_function(
        "impulse2d.py", "ktt = inverse_mass + a.inverse_inertia * at * at + b.inverse_inertia * bt * bt", "ktt = knn");
}

}  // namespace carom
