#pragma once

#include <chrono>
#include <utility>

namespace carom {

class Stopwatch {
public:
    // Milliseconds since the last lap.
    double lap() {
        const auto now = std::chrono::steady_clock::now();
        return std::chrono::duration<double, std::milli>(now - std::exchange(last_, now)).count();
    }

private:
    std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
};

// Follows a figure slowly enough for it to be read.
inline void smooth(double& mean, double latest) { mean += (latest - mean) * 0.1; }

}  // namespace carom
