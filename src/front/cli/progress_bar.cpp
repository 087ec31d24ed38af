#include "cli/progress_bar.hpp"

#include "platform/terminal.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

namespace carom {

ProgressBar::ProgressBar(std::size_t runs) : runs_(runs), on_terminal_(standard_error_is_terminal()) {}

void ProgressBar::draw(double runs_done) {
    if (!on_terminal_) return;
    constexpr std::size_t cells = 30;
    const double share = std::clamp(runs_done / static_cast<double>(runs_), 0.0, 1.0);
    const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
    std::string line =
        fmt::format("[{:-<{}}] {:3.0f}%  {:.0f} of {} runs", std::string(static_cast<std::size_t>(share * cells), '#'),
                    cells, 100 * share, std::floor(runs_done), runs_);
    if (seconds > 1 && share > 0) line += fmt::format(", {:.0f} s left", seconds * (1 - share) / share);
    drawn_width_ = std::max(drawn_width_, line.size());
    std::fputs(fmt::format("\r{:<{}}", line, drawn_width_).c_str(), stderr);
}

void ProgressBar::erase() {
    if (drawn_width_ > 0) std::fputs(fmt::format("\r{:{}}\r", "", drawn_width_).c_str(), stderr);
    drawn_width_ = 0;
}

}  // namespace carom
