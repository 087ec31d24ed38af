// Writes CSV (RFC 4180, with LF line ends).
#pragma once

#include "core/math.hpp"

#include <string>
#include <string_view>

namespace carom {

// csv.number(t).text(name).vec3(position).end_row();
class CsvWriter {
public:
    // Text that a spreadsheet would run as a formula (it starts with = + - or @) gets an apostrophe in front, and so
    // does such text that has apostrophes there already, so that taking one off always gives the text back.
    CsvWriter& text(std::string_view value);
    CsvWriter& number(double value);  // exact; empty for NaN
    CsvWriter& vec3(const Vec3& value);
    CsvWriter& end_row();

    // What was written since the last take.
    std::string take();

private:
    void separate();

    std::string out_;
    bool row_started_ = false;
};

}  // namespace carom
