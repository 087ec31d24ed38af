// Makes records of the pieces of a log: JSON objects, or the rows of a CSV.
#pragma once

#include "check/log_record.hpp"
#include "text/json.hpp"

namespace carom {

// Each gives nothing for a piece that is other output, and throws InputError for a record that is malformed.
class RecordParser {
public:
    explicit RecordParser(std::string file) : file_(std::move(file)) {}

    std::optional<LoggedImpact> from_json(std::string_view text, int line);

    bool take_as_header(std::string_view text);  // false if it is not the header of a log
    bool has_header() const { return !header_.empty(); }
    bool is_header_or_blank(std::string_view text) const;
    bool leaves_quote_open(std::string_view text) const;
    std::optional<LoggedImpact> from_csv(std::string_view text, int line);

private:
    LoggedImpact record_of(const LogRow& row);
    void flatten(Json value, const std::string& path, int point, LogRow& row);

    std::string file_;
    LogKeys keys_;
    std::vector<std::string> header_;
    char separator_ = ',';
    bool has_nan_ = false;
};

// Whether text that may not even parse was meant as a record.
bool resembles_record(std::string_view text);

}  // namespace carom
