#include "check/log_reader.hpp"

#include "text/files.hpp"
#include "text/words.hpp"

#include <algorithm>
#include <cerrno>
#include <memory>
#include <utility>

namespace carom {
namespace {

constexpr std::size_t longest_record = std::size_t{16} << 20;  // bytes
constexpr std::size_t block_bytes = std::size_t{1} << 16;

// A comment, or the fence of a Markdown code block.
bool is_remark(std::string_view line) {
    return line.starts_with('#') || line.starts_with("```") || line.starts_with("//");
}

// Whether an object so far ends with the key of a list of records, which are then read one by one.
bool ends_with_wrapper_key(std::string_view text) {
    const std::size_t end = text.find_last_not_of(" \t\r\n:\"'") + 1;
    const std::size_t start = text.find_last_of(" \t\r\n,{\"'", end - 1) + 1;
    const std::string_view key = text.substr(start, end - std::min(start, end));
    return same_word(key, "impacts") || same_word(key, "records") || same_word(key, "cases");
}

// Gives the file's text as UTF-8, a block at a time, for as long as `take` wants more.
void read_blocks(const std::filesystem::path& path, const std::string& name,
                 const std::function<bool(std::string_view)>& take) {
    const auto fail = [&] { throw InputError({name}, "cannot read it: " + std::generic_category().message(errno)); };
    const auto close = [](std::FILE* file) { return file == stdin ? 0 : std::fclose(file); };
    const std::unique_ptr<std::FILE, decltype(close)> file(path == "-" ? stdin : open_stream(path, "rb"), close);
    if (!file) fail();
    std::string mark;  // of UTF-16 or UTF-32, which PowerShell writes
    bool is_wide = false;
    std::string block;
    for (bool is_first = true;; is_first = false) {
        block.resize(block_bytes);
        block.resize(std::fread(block.data(), 1, block.size(), file.get()));
        if (std::ferror(file.get()) != 0) fail();
        if (block.empty()) return;
        if (is_first) {
            using namespace std::string_view_literals;
            for (const std::string_view known : {"\xff\xfe"sv, "\xfe\xff"sv, "\xff\xfe\0\0"sv, "\0\0\xfe\xff"sv}) {
                if (block.starts_with(known)) mark = known;
            }
            is_wide = !mark.empty() || block.find('\0') < 4;
            block.erase(0, block.starts_with("\uFEFF") ? 3 : mark.size());
        }

        // A block must not end between the two halves of a character.
        const bool is_cut =
            mark.size() == 2 && block.size() >= 2 && (block[block.size() - (mark[0] == '\xff' ? 1 : 2)] & 0xfc) == 0xd8;
        if (std::array<char, 2> rest{}; is_cut) block.append(rest.data(), std::fread(rest.data(), 1, 2, file.get()));
        if (!take(is_wide ? decode_text(mark + block, name) : block)) return;
    }
}

}  // namespace

void LogReader::feed(std::string_view text) {
    for (const char c : text) {
        const bool ends_line = c == '\r' || (c == '\n' && last_ != '\r');
        if (c != '\n' || ends_line) depth_ > 0 ? take_inside(ends_line ? '\n' : c) : take_outside(ends_line ? '\n' : c);
        line_ += ends_line ? 1 : 0;
        last_ = c;
    }
}

void LogReader::take_outside(char c) {
    if (c == '\n') return parser_.has_header() ? end_row() : end_line();
    if (c == '{' && !parser_.has_header() && !is_in_block_comment_ && !is_remark(trim_spaces(outside_))) {
        object_.assign(1, c);
        object_line_ = line_;
        depth_ = 1;
        quote_ = 0;
        return;
    }
    if (outside_.size() < longest_record && (c != ',' || !line_has_record_)) outside_ += c;
    if (c == '*' && trim_spaces(outside_) == "/*") is_in_block_comment_ = true;
    if (c == '/' && last_ == '*' && std::exchange(is_in_block_comment_, false)) outside_.clear();
}

void LogReader::take_inside(char c) {
    // A new record at the start of a line, where no value can stand, means that the last was cut short.
    if (c == '{' && object_.back() == '\n' &&
        std::string_view(":[,").find(trim_spaces(object_).back()) == std::string_view::npos) {
        end_object();
        other_lines_ += std::exchange(line_has_other_, false) ? 1 : 0;
        return take_outside(c);
    }
    if (object_.size() > longest_record)
        throw InputError({file_, object_line_}, "this record never ends; check its brackets");
    if (c == '\n' && object_.find(':') == std::string::npos && trim_spaces(object_).size() > 1 && quote_ != '/') {
        end_object();
        return end_line();
    }
    if (c == '[' && quote_ == 0 && depth_ == 1 && ends_with_wrapper_key(object_)) {
        depth_ = 0;
        return;
    }
    object_ += c;
    if (quote_ != 0) {
        if (c == '\n' || (c == quote_ && quote_ != '/' && !is_escaped_)) quote_ = 0;
        is_escaped_ = c == '\\' && !is_escaped_;
    } else if (c == '"' || c == '\'' || (c == '/' && last_ == '/')) {
        quote_ = c;
    } else if (c == '{') {
        ++depth_;
    } else if (c == '}' && --depth_ == 0) {
        end_object();
    }
}

void LogReader::end_object() {
    depth_ = 0;
    has_json_ = true;
    const std::string_view text = trim_spaces(object_);
    give(parser_.from_json(text, object_line_), 1 + static_cast<int>(std::count(text.begin(), text.end(), '\n')));
}

void LogReader::give(std::optional<LoggedImpact> record, int lines) {
    if (!record) {
        other_lines_ += lines - 1;
        line_has_other_ = true;
        return;
    }
    ++records_;
    line_has_record_ = true;
    sink_(std::move(*record));
}

void LogReader::end_line() {
    const std::string_view text = trim_spaces(outside_);
    const bool is_header = records_ == 0 && !text.empty() && parser_.take_as_header(outside_);
    const bool is_words =
        !is_remark(text) && !is_in_block_comment_ && text.find_first_not_of("[]}, \t") != std::string_view::npos;
    if ((line_has_other_ || is_words) && !line_has_record_ && !is_header) ++other_lines_;
    line_has_record_ = line_has_other_ = false;
    outside_.clear();
}

void LogReader::end_row() {
    const int lines = 1 + static_cast<int>(std::count(outside_.begin(), outside_.end(), '\n'));
    constexpr int most_lines_in_row = 100;
    if (lines < most_lines_in_row && last_ != 0 && parser_.leaves_quote_open(outside_)) {
        outside_ += '\n';
        return;
    }
    if (!parser_.is_header_or_blank(outside_)) give(parser_.from_csv(outside_, line_ + 1 - lines), lines);
    if (line_has_other_ && !is_remark(outside_)) ++other_lines_;
    line_has_record_ = line_has_other_ = false;
    outside_.clear();
}

std::size_t LogReader::finish() {
    if (depth_ > 0) end_object();
    last_ = 0;
    take_outside('\n');
    if (records_ > 0) return other_lines_;
    if (other_lines_ == 0 || has_json_ || parser_.has_header())
        throw InputError({file_, 0, ""},
                         "holds no impact records; each needs a point, a normal, e, mu and the bodies a and b");
    throw InputError({file_, 1, ""},
                     "expected JSON, or a CSV header with columns such as point_x, normal_x, e, mu, a_mass and "
                     "a_velocity_x; no row names both the normal and e");
}

std::size_t read_impact_file(const std::filesystem::path& path, const RecordSink& sink,
                             const std::function<void()>& pause) {
    const std::string name = path == "-" ? "standard input" : path_text(path);
    LogReader reader(name, sink);
    read_blocks(path, name, [&](std::string_view text) {
        if (pause) pause();
        reader.feed(text);
        return true;
    });
    return reader.finish();
}

std::vector<LoggedImpact> read_impact_log(std::string_view text, const std::string& file) {
    std::vector<LoggedImpact> records;
    LogReader reader(file, [&](LoggedImpact record) { records.push_back(std::move(record)); });
    reader.feed(text);
    reader.finish();
    return records;
}

bool looks_like_impact_log(std::string_view text) {
    const std::string start = lower_case(text.substr(0, block_bytes));
    const auto has = [&](const char* word) { return start.find(word) != std::string::npos; };
    if (!has("{")) return has("after") && start.find_first_of(",;\t") != std::string::npos;
    return has("after") && start.find("bodies", start.find('{')) == std::string::npos;
}

bool is_impact_log_file(const std::filesystem::path& path) {
    bool is_log = false;
    read_blocks(path, path_text(path), [&](std::string_view text) {
        is_log = looks_like_impact_log(text);
        return false;
    });
    return is_log;
}

}  // namespace carom
