// Reads a log as it comes, whether it is JSON, JSON Lines or CSV, and passes over other output between the records.
#pragma once

#include "check/record_parser.hpp"

#include <filesystem>
#include <functional>

namespace carom {

using RecordSink = std::function<void(LoggedImpact)>;

// Everything throws InputError, with the line and the cause.
class LogReader {
public:
    LogReader(const std::string& file, RecordSink sink) : file_(file), parser_(file), sink_(std::move(sink)) {}

    void feed(std::string_view text);  // UTF-8, cut anywhere
    std::size_t finish();              // gives the number of lines of other output

private:
    void take_outside(char c);
    void take_inside(char c);
    void end_line();
    void end_row();
    void end_object();
    void give(std::optional<LoggedImpact> record, int lines);

    std::string file_;
    RecordParser parser_;
    RecordSink sink_;
    int line_ = 1;
    char last_ = 0;
    std::string outside_;  // what this line has had outside any object
    bool is_in_block_comment_ = false;

    std::string object_;
    int object_line_ = 0;
    int depth_ = 0;
    char quote_ = 0;  // '/' in a comment
    bool is_escaped_ = false;

    std::size_t records_ = 0;
    std::size_t other_lines_ = 0;
    bool line_has_record_ = false;
    bool line_has_other_ = false;
    bool has_json_ = false;
};

// "-" is standard input. Gives the number of lines of other output. `pause` may throw, to stop the reading.
std::size_t read_impact_file(const std::filesystem::path& path, const RecordSink& sink,
                             const std::function<void()>& pause = {});

std::vector<LoggedImpact> read_impact_log(std::string_view text, const std::string& file);

// Whether a file is such a log and not a scene, by its first lines.
bool looks_like_impact_log(std::string_view text);
bool is_impact_log_file(const std::filesystem::path& path);

}  // namespace carom
