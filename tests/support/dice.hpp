// Seeded random values that are the same with every standard library.
#pragma once

#include "core/math.hpp"

#include <cstdint>
#include <random>

namespace carom {

class Dice {
public:
    explicit Dice(std::uint64_t seed) : engine_(seed) {}

    double between(double low, double high) {
        return low + (high - low) * static_cast<double>(engine_() >> 11) * 0x1p-53;
    }
    double spread(double low, double high) {
        return low * std::pow(high / low, between(0, 1));
    }  // evenly in its logarithm
    bool chance(double share) { return between(0, 1) < share; }
    int below(int count) { return static_cast<int>(engine_() % count); }
    Vec3 vector(double reach) { return Vec3{between(-reach, reach), between(-reach, reach), between(-reach, reach)}; }
    Vec3 direction() { return glm::normalize(vector(1)); }

    Quat orientation() {
        const double w = between(-1, 1);
        return glm::normalize(Quat(w, vector(1)));
    }

private:
    std::mt19937_64 engine_;
};

}  // namespace carom
