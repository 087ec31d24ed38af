#include "timed_run.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <fstream>

namespace carom {

std::optional<TimedRun> timed_run(const std::string& program, const std::filesystem::path& scene, int threads,
                                  const std::filesystem::path& result) {
    const std::string thread_count = std::to_string(threads);
    const pid_t child = fork();
    if (child == 0) {
        dup2(open(result.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0644), STDOUT_FILENO);
        dup2(open((result.string() + ".errors").c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0644), STDERR_FILENO);
        execlp(program.c_str(), program.c_str(), "run", scene.c_str(), "--steps", "300", "--threads",
               thread_count.c_str(), "--json", nullptr);
        _exit(127);
    }
    int status = 0;
    rusage usage{};
    if (child < 0 || wait4(child, &status, 0, &usage) < 0 || status != 0) return std::nullopt;

    // Read a little at a time, so that this process stays small.
    std::ifstream printed(result);
    TimedRun run{.peak_bytes = 1024.0 * static_cast<double>(usage.ru_maxrss)};
    for (std::string piece; std::getline(printed, piece, ':');) {
        if (piece.ends_with("\"step_ms\"") && printed >> run.step_ms) return run;
    }
    return std::nullopt;
}

}  // namespace carom
