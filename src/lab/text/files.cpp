#include "text/files.hpp"

#include "core/assert.hpp"
#include "platform/paths.hpp"
#include "text/words.hpp"

#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <memory>
#include <utility>

namespace carom {
namespace {

namespace fs = std::filesystem;

struct StreamCloser {
    void operator()(std::FILE* stream) const {
        if (stream != stdin) std::fclose(stream);
    }
};

using Stream = std::unique_ptr<std::FILE, StreamCloser>;

// Where a write to `path` would land. Unlike canonical, this follows a link to a file that is not there yet.
fs::path final_target(fs::path path) {
    constexpr int most_links = 40;  // as Linux allows; more is taken for a loop
    std::error_code error;
    for (int i = 0; i < most_links && fs::is_symlink(path, error); ++i)
        path = path.parent_path() / fs::read_symlink(path, error);
    return resolved_path(path);
}

}  // namespace

std::string read_text_file(const fs::path& path, NotUtf8 other) {
    const std::string name = path == "-" ? "standard input" : path_text(path);
    const auto fail = [&](const std::string& cause) { throw InputError({name}, cause); };
    const auto fail_with_errno = [&] { fail("cannot read it: " + std::generic_category().message(errno)); };
    const auto check_size = [&](std::uintmax_t size) {
        if (size > most_file_bytes) fail(fmt::format("it is larger than the limit of {} MB", most_file_bytes >> 20));
    };

    const Stream stream(path == "-" ? stdin : open_stream(path, "rb"));
    if (!stream) fail_with_errno();
    std::string bytes;
    std::error_code unknown_size;
    if (const std::uintmax_t size = fs::file_size(path, unknown_size); !unknown_size) {
        check_size(size);
        bytes.reserve(size);
    }
    std::array<char, 1 << 16> block{};
    while (const std::size_t count = std::fread(block.data(), 1, block.size(), stream.get())) {
        check_size(bytes.size() + count);
        bytes.append(block.data(), count);
    }
    if (std::ferror(stream.get()) != 0) fail_with_errno();
    return decode_text(std::move(bytes), name, other);
}

void save_atomically(const fs::path& path, std::string_view bytes) {
    std::error_code error;
    const fs::file_status old = fs::status(path, error);
    if (path == "-" || (fs::exists(old) && !fs::is_regular_file(old))) {
        // A device or a pipe must be written to, and never replaced.
        OutputFile file(path);
        file.write(bytes);
        file.close();
        return;
    }

    // Renaming would get past a file's write protection, so ask first.
    if (fs::exists(old)) check_writable(path);

    if (const int failure = replace_file(final_target(path), bytes)) throw OutputError(path_text(path), failure);
}

void check_writable(const fs::path& path) {
    std::error_code error;
    const fs::file_status old = fs::status(path, error);
    if (path == "-" || fs::is_other(old)) return;  // opening a pipe would be seen at its other end
    if (!Stream(open_stream(path, "ab"))) throw OutputError(path_text(path), errno);
    if (old.type() == fs::file_type::not_found) fs::remove(final_target(path), error);
}

bool same_file(const fs::path& a, const fs::path& b) {
    std::error_code error;
    if (fs::exists(a, error)) return fs::is_regular_file(a, error) && fs::equivalent(a, b, error);
    return final_target(a) == final_target(b);
}

OutputFile::OutputFile(const fs::path& path)
    : name_(path == "-" ? "standard output" : path_text(path)), file_(path == "-" ? stdout : open_stream(path, "wb")) {
    if (file_ == nullptr) throw OutputError(name_, errno);
}

OutputFile::~OutputFile() {
    if (file_ != nullptr && file_ != stdout) std::fclose(file_);
}

void OutputFile::write(std::string_view bytes) {
    CAROM_ASSERT(file_ != nullptr);
    if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size())
        throw OutputError(name_, errno);
}

void OutputFile::flush() {
    CAROM_ASSERT(file_ != nullptr);
    if (std::fflush(file_) != 0) throw OutputError(name_, errno);
}

void OutputFile::close() {
    if (file_ == nullptr) return;
    flush();
    if (file_ != stdout && std::fclose(std::exchange(file_, nullptr)) != 0) throw OutputError(name_, errno);
}

void print_out(std::string_view text) {
    OutputFile out("-");
    out.write(text);
    out.flush();
}

}  // namespace carom
