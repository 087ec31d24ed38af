#include "window/process.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include <csignal>
#include <cstdlib>
#include <stdexcept>

namespace carom {
namespace {

int plain_status(int status) { return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status); }

}  // namespace

ChildProcess::ChildProcess(const std::vector<std::string>& command, const EnvironmentChanges& changes,
                           const std::filesystem::path& log)
    : id_(fork()) {
    if (id_ < 0) throw std::runtime_error("cannot start " + command.front());
    if (id_ > 0) return;
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGTERM);  // even if the test is killed for taking too long
#endif
    for (const auto& [name, value] : changes)
        value.empty() ? unsetenv(name.c_str()) : setenv(name.c_str(), value.c_str(), 1);
    const int output = open(log.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0600);
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    std::vector<char*> words;
    words.reserve(command.size() + 1);
    for (const std::string& word : command) words.push_back(const_cast<char*>(word.c_str()));
    words.push_back(nullptr);
    execvp(words.front(), words.data());
    perror(words.front());
    _exit(127);
}

ChildProcess::~ChildProcess() {
    send(SIGTERM);
    wait();
}

std::optional<int> ChildProcess::exit_status() {
    int status = 0;
    if (!status_ && waitpid(id_, &status, WNOHANG) == id_) status_ = plain_status(status);
    return status_;
}

int ChildProcess::wait() {
    int status = 0;
    if (!status_ && waitpid(id_, &status, 0) == id_) status_ = plain_status(status);
    return status_.value_or(-1);
}

void ChildProcess::send(int signal) {
    if (!exit_status()) kill(id_, signal);
}

}  // namespace carom
