#pragma once

#include <chrono>
#include <cstddef>

namespace carom {

// One line on standard error, drawn only if that is a terminal.
class ProgressBar {
public:
    explicit ProgressBar(std::size_t runs);
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    ~ProgressBar() { erase(); }

    void draw(double runs_done);
    void erase();

private:
    std::size_t runs_;
    bool on_terminal_;
    std::size_t drawn_width_ = 0;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace carom
