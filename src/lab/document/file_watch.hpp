// Notices when another program changes a file.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

namespace carom {

// Stands for a file's contents, and is the same on every machine and in every release. Empty if there is no such file.
std::string file_fingerprint(const std::filesystem::path& file);

class FileWatch {
public:
    // Takes the file as it is now to be known, so call it again after writing the file. An empty path watches nothing.
    void watch(const std::filesystem::path& file);

    // True once for each change of the contents, when the writer seems to have finished. A file that is missing has not
    // changed yet: many editors save by removing it and writing another.
    bool changed();

    const std::string& fingerprint() const { return contents_; }  // as last known

private:
    struct Stamp {
        std::filesystem::file_time_type time;
        std::uintmax_t bytes = 0;

        friend bool operator==(const Stamp&, const Stamp&) = default;
    };

    std::optional<Stamp> stamp() const;

    std::filesystem::path file_;
    std::optional<Stamp> known_;
    std::optional<Stamp> last_seen_;
    std::string contents_;
};

}  // namespace carom
