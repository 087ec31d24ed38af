// What can go wrong with files. Each message is complete, and meant for the user.
#pragma once

#include <stdexcept>
#include <string>

namespace carom {

// Any part may be missing.
struct FilePlace {
    std::string file;
    int line = 0;
    std::string path;  // such as bodies[2].mass
};

// Reads "file:line: path: cause".
class InputError : public std::runtime_error {
public:
    explicit InputError(const std::string& cause) : InputError({}, cause) {}
    InputError(const FilePlace& place, const std::string& cause);

    const FilePlace& place() const { return place_; }
    const std::string& cause() const { return cause_; }

private:
    FilePlace place_;
    std::string cause_;
};

class OutputError : public std::runtime_error {
public:
    OutputError(const std::string& file, int error_number);

    bool closed_pipe() const;

private:
    int error_number_;
};

}  // namespace carom
