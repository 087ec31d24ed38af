#pragma once

#include "platform/child_process.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

namespace carom {

class Deadline {
public:
    explicit Deadline(TimeLimit limit) : limit_(limit) {}
    TimeLimit left() const { return limit_ - (std::chrono::steady_clock::now() - start_); }
    bool has_passed() const { return left() <= TimeLimit(0); }

private:
    TimeLimit limit_;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

// For one of the system's waits. A longer limit takes several, which keeps the number within an int.
inline int wait_milliseconds(TimeLimit limit) {
    constexpr TimeLimit longest{60};
    return static_cast<int>(std::ceil(1000 * std::clamp(limit, TimeLimit(0), longest).count()));
}

}  // namespace carom
