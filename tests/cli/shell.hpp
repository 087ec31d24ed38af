// Runs the real program from a shell, in a folder of its own that holds drop.json.
#pragma once

#include "support/errors.hpp"
#include "support/scratch_folder.hpp"
#include "text/files.hpp"
#include "text/numbers.hpp"

#include <sys/wait.h>

#include <cmath>
#include <cstdlib>
#include <sstream>
#include <vector>

namespace carom {

struct ShellResult {
    int status = 0;
    std::string out;
    std::string err;
};

inline std::vector<std::string> split_text(const std::string& text, char separator) {
    std::vector<std::string> parts;
    std::istringstream stream(text);
    for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
    return parts;
}

inline double cell_number(const std::string& row, std::size_t column) {
    return parse_number(split_text(row, ',').at(column)).value_or(NAN);
}

class CommandLine : public testing::Test {
protected:
    // The ball falls 5 m in 1 s, and lands at 10 m/s.
    CommandLine() {
        put("drop.json",
            R"({"gravity": [0, -10, 0], "time_step": 0.03125, "bodies": [{"name": "floor", "shape": "plane"},
            {"name": "ball", "shape": "sphere", "radius": 1, "mass": 2, "position": [0, 6, 0]}]})");
        setenv("CAROM", CAROM_PROGRAM, 1);
        setenv("FOLDER", folder_.path().c_str(), 1);
    }

    void put(const std::string& name, std::string_view bytes) { save_atomically(folder_.path() / name, bytes); }
    std::string get(const std::string& name) { return read_text_file(folder_.path() / name); }

    ShellResult shell(const std::string& script) {
        const std::string whole = "cd \"$FOLDER\" && carom() { \"$CAROM\" \"$@\"; } && {\n" + script + "\n} >out 2>err";
        const int status = std::system(whole.c_str());
        return {WEXITSTATUS(status), get("out"), get("err")};
    }

    testing::AssertionResult refuses(const std::string& script, std::initializer_list<std::string_view> words) {
        const ShellResult result = shell(script);
        if (result.status == 2 && result.out.empty()) return mentions(result.err, words);
        return testing::AssertionFailure() << "status " << result.status << ": " << result.out << result.err;
    }

private:
    ScratchFolder folder_;
};

}  // namespace carom
