#include "tracks/sheet.hpp"

#include "text/files.hpp"
#include "text/words.hpp"

#include <fmt/format.h>

namespace carom {

Sheet read_sheet(const std::filesystem::path& path) {
    return parse_sheet(read_text_file(path, NotUtf8::is_latin1), path == "-" ? "standard input" : path_text(path));
}

Sheet parse_sheet(std::string_view utf8, const std::string& file) {
    if (utf8.starts_with("PK\3\4")) {
        throw InputError({file},
                         "this is a zip archive, as .trz and .xlsx files are. Export the table as text or CSV, or "
                         "take the .trk out of it");
    }
    if (utf8.find('\0') != std::string_view::npos)
        throw InputError({file}, "this is not a text file. Export the track as text or CSV");
    return trim_spaces(utf8).starts_with('<') ? parse_tracker_file(utf8, file) : parse_table(utf8, file);
}

void refuse_too_many_rows(const std::string& file) {
    throw InputError({file}, fmt::format("it has more than the limit of {} rows", most_track_rows));
}

}  // namespace carom
