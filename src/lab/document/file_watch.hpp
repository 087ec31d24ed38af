// Notices when another program changes a file.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

namespace carom {

class FileWatch {
public:
    // Takes the file as it is now to be known, so call it again after writing the file. An empty path watches nothing.
    void watch(const std::filesystem::path& file);

    // True once for each change of the contents, when the writer seems to have finished. A file that is missing has not
    // changed yet: many editors save by removing it and writing another.
    bool changed();

private:
    struct Stamp {
        std::filesystem::file_time_type time;
        std::uintmax_t bytes = 0;

        friend bool operator==(const Stamp&, const Stamp&) = default;
    };

    std::optional<Stamp> stamp() const;
    std::size_t hash_contents() const;

    std::filesystem::path file_;
    std::optional<Stamp> known_;
    std::optional<Stamp> last_seen_;
    std::size_t contents_ = 0;
};

}  // namespace carom
