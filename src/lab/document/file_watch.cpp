#include "document/file_watch.hpp"

#include "text/files.hpp"

#include <fmt/format.h>

#include <chrono>
#include <utility>

namespace carom {
namespace {

// A file that was touched more recently than this may be only half written.
constexpr std::chrono::milliseconds writer_settling_time{250};

// The 64-bit FNV-1a hash. Unlike std::hash it is fixed, so it can be kept in a file.
std::string hash_text(std::string_view text) {
    constexpr std::uint64_t offset_basis = 0xcbf29ce484222325;
    constexpr std::uint64_t prime = 0x100000001b3;
    std::uint64_t hash = offset_basis;
    for (const char byte : text) hash = (hash ^ static_cast<unsigned char>(byte)) * prime;
    return fmt::format("{:016x}", hash);
}

}  // namespace

std::string file_fingerprint(const std::filesystem::path& file) {
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(file, ignored)) return {};  // a pipe must not be read twice
    try {
        return hash_text(read_text_file(file));
    } catch (const InputError& error) {
        return hash_text(error.what());
    }
}

void FileWatch::watch(const std::filesystem::path& file) {
    file_ = file;
    known_ = last_seen_ = stamp();
    contents_ = file_fingerprint(file_);
}

bool FileWatch::changed() {
    const std::optional<Stamp> now = stamp();
    const bool as_last_time = std::exchange(last_seen_, now) == now;
    if (!now || now == known_) return false;
    const auto settled_by = std::filesystem::file_time_type::clock::now() - writer_settling_time;
    if (!as_last_time && now->time > settled_by) return false;
    known_ = now;
    const std::string contents = file_fingerprint(file_);
    return std::exchange(contents_, contents) != contents;
}

std::optional<FileWatch::Stamp> FileWatch::stamp() const {
    std::error_code no_time;
    std::error_code no_size;  // also for a pipe, which must not be read twice
    const Stamp found{std::filesystem::last_write_time(file_, no_time), std::filesystem::file_size(file_, no_size)};
    if (no_time || no_size) return std::nullopt;
    return found;
}

}  // namespace carom
