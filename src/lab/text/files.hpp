// Reading and writing files, with every failure reported.
#pragma once

#include "platform/file_system.hpp"
#include "text/errors.hpp"
#include "text/words.hpp"

#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>

namespace carom {

inline constexpr std::size_t most_file_bytes = std::size_t{256} << 20;

// As UTF-8, whatever it was saved in. "-" is standard input. Throws InputError.
std::string read_text_file(const std::filesystem::path& path, NotUtf8 other = NotUtf8::is_refused);

// Whatever happens, the file holds either all of its old bytes or all of the new. Throws OutputError.
void save_atomically(const std::filesystem::path& path, std::string_view bytes);

// Throws the OutputError that writing would, but changes nothing.
void check_writable(const std::filesystem::path& path);

// Whether writing to one would overwrite the other, through any link or spelling. Neither need exist.
bool same_file(const std::filesystem::path& a, const std::filesystem::path& b);

// A file written as results come. "-" is standard output. Everything throws OutputError.
class OutputFile {
public:
    explicit OutputFile(const std::filesystem::path& path);
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    ~OutputFile();

    void write(std::string_view bytes);
    void flush();
    void close();  // a full disk may show only here
    bool is_standard_output() const { return file_ == stdout; }

private:
    std::string name_;
    std::FILE* file_ = nullptr;
};

// Writes to standard output, and flushes. Throws OutputError.
void print_out(std::string_view text);

}  // namespace carom
