#include "text/files.hpp"

#include "text/words.hpp"

#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <memory>
#include <random>
#include <utility>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace carom {
namespace {

namespace fs = std::filesystem;

std::FILE* open_stream(const fs::path& path, std::string_view mode) {
#ifdef _WIN32
    return _wfopen(path.c_str(), std::wstring(mode.begin(), mode.end()).c_str());
#else
    return std::fopen(path.c_str(), std::string(mode).c_str());
#endif
}

bool reach_the_disk(std::FILE* stream) {
#ifdef _WIN32
    return _commit(_fileno(stream)) == 0;
#else
    return fsync(fileno(stream)) == 0 || errno == EINVAL;  // some file systems have no such thing
#endif
}

struct StreamCloser {
    void operator()(std::FILE* stream) const {
        if (stream != stdin) std::fclose(stream);
    }
};

using Stream = std::unique_ptr<std::FILE, StreamCloser>;

// Where a write to `path` would land. Unlike canonical, this follows a link to a file that is not there yet.
fs::path final_target(fs::path path) {
    constexpr int most_links = 40;
    std::error_code error;
    for (int i = 0; i < most_links && fs::is_symlink(path, error); ++i)
        path = path.parent_path() / fs::read_symlink(path, error);
    const fs::path resolved = fs::weakly_canonical(fs::absolute(path, error), error);
    return error ? path : resolved;
}

// Gives 0, or the error number.
int write_to_disk(Stream stream, std::string_view bytes) {
    const bool written = (bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), stream.get()) == bytes.size()) &&
                         std::fflush(stream.get()) == 0 && reach_the_disk(stream.get());
    return written && std::fclose(stream.release()) == 0 ? 0 : errno;
}

}  // namespace

std::string path_text(const fs::path& path) {
    const std::u8string text = path.u8string();
    return {text.begin(), text.end()};
}

fs::path path_from_text(std::string_view text) {
#ifdef _WIN32
    return std::u8string(text.begin(), text.end());
#else
    return text;
#endif
}

std::string read_text_file(const fs::path& path) {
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
    return decode_text(std::move(bytes), name);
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

    const fs::path target = final_target(path);
    const fs::path draft = target.parent_path() / fmt::format(".carom-{:08x}.tmp", std::random_device()());
    Stream stream(open_stream(draft, "wbx"));
    if (!stream) throw OutputError(path_text(path), errno);
    if (fs::exists(old)) fs::permissions(draft, old.permissions(), error);

    int failure = write_to_disk(std::move(stream), bytes);
    if (failure == 0) {
        fs::rename(draft, target, error);
        failure = error.default_error_condition().value();
    }
    if (failure == 0) return;
    fs::remove(draft, error);
    throw OutputError(path_text(path), failure);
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
    if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size())
        throw OutputError(name_, errno);
}

void OutputFile::flush() {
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
