#include "text/csv.hpp"

#include "text/numbers.hpp"
#include "text/words.hpp"

#include <utility>

namespace carom {
namespace {

bool looks_like_formula(std::string_view text) {
    const std::size_t first = text.find_first_not_of("' \t\r\n");
    return first != std::string_view::npos && std::string_view("=+-@").find(text[first]) != std::string_view::npos;
}

}  // namespace

void CsvWriter::separate() {
    if (std::exchange(row_started_, true)) out_ += ',';
}

CsvWriter& CsvWriter::text(std::string_view value) {
    separate();
    // Spreadsheets in some countries split at semicolons or tabs.
    const bool quoted = value.find_first_of(",;\t\"\r\n") != std::string_view::npos || trim_spaces(value) != value;
    if (quoted) out_ += '"';
    if (looks_like_formula(value)) out_ += '\'';
    for (const char c : value) out_.append(c == '"' ? 2 : 1, c);
    if (quoted) out_ += '"';
    return *this;
}

CsvWriter& CsvWriter::number(double value) {
    separate();
    if (!std::isnan(value)) append_exact(out_, value);
    return *this;
}

CsvWriter& CsvWriter::vec3(const Vec3& value) { return number(value.x).number(value.y).number(value.z); }

CsvWriter& CsvWriter::end_row() {
    out_ += '\n';
    row_started_ = false;
    return *this;
}

std::string CsvWriter::take() { return std::exchange(out_, {}); }

}  // namespace carom
