#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace carom {

// Changes to this process's environment. An empty value removes the variable.
using EnvironmentChanges = std::map<std::string, std::string>;

// A program that runs beside the test, and is ended with it.
class ChildProcess {
public:
    // What it prints goes to `log`.
    ChildProcess(const std::vector<std::string>& command, const EnvironmentChanges& changes,
                 const std::filesystem::path& log);
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;
    ~ChildProcess();

    std::optional<int> exit_status();  // nothing while it runs; 128 + the signal if one ended it
    int wait();
    void send(int signal);

private:
    int id_ = -1;
    std::optional<int> status_;
};

}  // namespace carom
