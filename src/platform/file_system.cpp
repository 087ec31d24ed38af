#include "platform/file_system.hpp"

#include "platform/file_lock.hpp"

#include <cerrno>
#include <random>

namespace carom {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view draft_prefix = ".carom-";
constexpr std::string_view draft_suffix = ".tmp";
constexpr std::string_view hex_digits = "0123456789abcdef";
constexpr std::size_t draft_digits = 16;

// The first release gave its drafts shorter names and did not lock them, so only their age shows them to be abandoned.
constexpr std::size_t unlocked_draft_digits = 8;
constexpr std::chrono::minutes longest_save{10};

// A draft is locked just after it is made, and before anything is written to it. Until then it is empty and new.
bool may_be_in_use_unlocked(const fs::path& draft, std::size_t digits) {
    std::error_code ignored;
    return (digits == unlocked_draft_digits || fs::file_size(draft, ignored) == 0) &&
           !is_older_than(draft, longest_save);
}

// 0 if the name is not that of a draft.
std::size_t digits_of_draft(std::string_view name) {
    if (!name.starts_with(draft_prefix)) return 0;
    name.remove_prefix(draft_prefix.size());
    const std::size_t digits = name.find_first_not_of(hex_digits);
    return (digits == draft_digits || digits == unlocked_draft_digits) && name.substr(digits) == draft_suffix ? digits
                                                                                                              : 0;
}

std::string new_draft_name() {
    std::random_device random;
    std::string name(draft_prefix);
    for (std::size_t i = 0; i < draft_digits; ++i) name += hex_digits[random() % hex_digits.size()];
    return name.append(draft_suffix);
}

// Closes the stream. Gives 0, or the error number.
int write_to_disk(std::FILE* stream, std::string_view bytes) {
    const bool written = (bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), stream) == bytes.size()) &&
                         std::fflush(stream) == 0 && reach_the_disk(stream);
    const int failure = written ? 0 : errno;
    return std::fclose(stream) == 0 || failure != 0 ? failure : errno;
}

}  // namespace

int replace_file(const fs::path& file, std::string_view bytes) {
    clear_abandoned_drafts(file.parent_path());
    const fs::path draft = file.parent_path() / new_draft_name();
    std::FILE* const stream = open_stream(draft, "wbx");
    if (stream == nullptr) return errno;
#ifndef _WIN32  // there, a file that is open cannot be locked by another or removed
    const FileLock in_use(draft);
#endif
    std::error_code error;
    if (const fs::file_status old = fs::status(file, error); fs::exists(old))
        fs::permissions(draft, old.permissions(), error);

    int failure = write_to_disk(stream, bytes);
    if (failure == 0) {
        fs::rename(draft, file, error);
        failure = error.default_error_condition().value();
    }
    if (failure != 0) fs::remove(draft, error);
    return failure;
}

void clear_abandoned_drafts(const fs::path& folder) {
    std::error_code error;
    for (fs::directory_iterator next(folder, error), end; !error && next != end; next.increment(error)) {
        std::error_code ignored;
        const fs::path& file = next->path();
        const std::size_t digits = digits_of_draft(path_text(file.filename()));
        if (digits == 0 || !fs::is_regular_file(next->symlink_status(ignored)) || may_be_in_use_unlocked(file, digits))
            continue;
        const bool is_abandoned = FileLock(file, FileLock::Purpose::clear_away).held();
        if (is_abandoned) fs::remove(file, ignored);
    }
}

bool is_older_than(const fs::path& path, std::chrono::seconds age) {
    std::error_code error;
    const fs::file_time_type written = fs::last_write_time(path, error);
    return !error && written < fs::file_time_type::clock::now() - age;
}

}  // namespace carom
