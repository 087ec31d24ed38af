#include "document/file_watch.hpp"

#include "text/files.hpp"

#include <chrono>
#include <utility>

namespace carom {
namespace {

// A file that was touched more recently than this may be only half written.
constexpr std::chrono::milliseconds writer_settling_time{250};

}  // namespace

void FileWatch::watch(const std::filesystem::path& file) {
    file_ = file;
    known_ = last_seen_ = stamp();
    contents_ = known_ ? hash_contents() : 0;
}

bool FileWatch::changed() {
    const std::optional<Stamp> now = stamp();
    const bool as_last_time = std::exchange(last_seen_, now) == now;
    if (!now || now == known_) return false;
    const auto settled_by = std::filesystem::file_time_type::clock::now() - writer_settling_time;
    if (!as_last_time && now->time > settled_by) return false;
    known_ = now;
    const std::size_t contents = hash_contents();
    return std::exchange(contents_, contents) != contents;
}

std::optional<FileWatch::Stamp> FileWatch::stamp() const {
    std::error_code no_time;
    std::error_code no_size;  // also for a pipe, which must not be read twice
    const Stamp found{std::filesystem::last_write_time(file_, no_time), std::filesystem::file_size(file_, no_size)};
    if (no_time || no_size) return std::nullopt;
    return found;
}

std::size_t FileWatch::hash_contents() const {
    try {
        return std::hash<std::string>{}(read_text_file(file_));
    } catch (const InputError& error) {
        return std::hash<std::string>{}(error.what());
    }
}

}  // namespace carom
