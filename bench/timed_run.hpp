// Runs a scene in Carom or a peer, from outside.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace carom {

struct TimedRun {
    double step_ms = 0;
    double peak_bytes = 0;  // never less than this process's own peak
};

// Leaves what the program printed in `result`. Gives nothing if it failed, as Bullet does on several threads.
std::optional<TimedRun> timed_run(const std::string& program, const std::filesystem::path& scene, int threads,
                                  const std::filesystem::path& result);

}  // namespace carom
