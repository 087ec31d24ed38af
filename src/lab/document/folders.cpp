#include "document/folders.hpp"

#include "platform/paths.hpp"
#include "text/files.hpp"
#include "text/numbers.hpp"
#include "text/words.hpp"

#include <algorithm>
#include <chrono>

namespace carom {
namespace {

namespace fs = std::filesystem;

bool ends_in_one_of(const fs::path& file, std::span<const std::string> extensions) {
    const std::string own = path_text(file.extension());
    return extensions.empty() || std::any_of(extensions.begin(), extensions.end(),
                                             [&](const std::string& one) { return same_word(own, one); });
}

bool starts_with_digit(std::string_view text) { return text.front() >= '0' && text.front() <= '9'; }

// Takes the digits off the front of `text`, and gives them without leading zeros.
std::string_view take_digits(std::string_view& text) {
    std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
    text.remove_prefix(digits.size());
    digits.remove_prefix(std::min(digits.find_first_not_of('0'), digits.size()));
    return digits;
}

int take_letter(std::string_view& text) {
    const int letter = static_cast<unsigned char>(text.front());
    text.remove_prefix(1);
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

}  // namespace

bool naturally_before(std::string_view a, std::string_view b) {
    const bool on_a_tie = a < b;
    while (!a.empty() && !b.empty()) {
        if (starts_with_digit(a) && starts_with_digit(b)) {
            const std::string_view first = take_digits(a);
            const std::string_view second = take_digits(b);
            if (first != second) return first.size() != second.size() ? first.size() < second.size() : first < second;
        } else if (const int first = take_letter(a), second = take_letter(b); first != second) {
            return first < second;
        }
    }
    return a.empty() && b.empty() ? on_a_tie : a.empty();
}

FolderListing list_folder(const fs::path& folder, std::span<const std::string> extensions, bool everything) {
    FolderListing listing;
    std::error_code error;
    for (fs::directory_iterator next(folder, error), end; !error && next != end; next.increment(error)) {
        std::error_code ignored;
        FolderEntry entry{path_text(next->path().filename()), next->is_directory(ignored)};
        if (!entry.is_folder && !next->is_regular_file(ignored)) continue;
        const bool wanted = entry.name.front() != '.' && (entry.is_folder || ends_in_one_of(next->path(), extensions));
        if (!wanted && !everything) continue;
        if (!entry.is_folder) entry.bytes = next->file_size(ignored);
        entry.changed = next->last_write_time(ignored);
        if (!ignored) listing.entries.push_back(std::move(entry));
    }
    if (error) listing.problem = "This folder cannot be read: " + error.message();
    std::sort(listing.entries.begin(), listing.entries.end(), [](const FolderEntry& a, const FolderEntry& b) {
        return a.is_folder != b.is_folder ? a.is_folder : naturally_before(a.name, b.name);
    });
    return listing;
}

fs::path typed_path(const fs::path& folder, std::string_view typed) {
    // A name that is really there wins, whatever spaces or quotes it has.
    std::error_code ignored;
    if (!fs::exists(path_from(folder, path_from_text(typed)), ignored)) {
        typed = trim_spaces(typed);
        if (typed.size() > 2 && typed.front() == typed.back() && (typed.front() == '"' || typed.front() == '\'')) {
            typed = typed.substr(1, typed.size() - 2);
        }
        if ((typed == "~" || typed.starts_with("~/")) && !home_folder().empty()) {
            return whole_path(home_folder() / path_from_text(typed.substr(std::min<std::size_t>(2, typed.size()))));
        }
    }
    return whole_path(path_from(folder, path_from_text(typed)));
}

fs::path with_extension(fs::path file, std::span<const std::string> extensions) {
    if (!ends_in_one_of(file, extensions)) file += path_from_text(extensions.front());
    return file;
}

std::string file_name_for(std::string_view title) {
    constexpr std::size_t longest = 100;  // bytes; well within the 255 that file systems allow
    constexpr std::string_view reserved = "/\\:*?\"<>|";
    std::string name;
    for (const char letter : title) {
        const auto byte = static_cast<unsigned char>(letter);
        const bool continues_letter = (byte & 0xc0) == 0x80;  // in UTF-8
        if (name.size() >= longest && !continues_letter) break;
        const bool is_gap = byte <= ' ' || reserved.find(letter) != std::string_view::npos;
        if (name.empty() && (is_gap || letter == '.')) continue;
        if (!is_gap || name.back() != ' ') name += is_gap ? ' ' : letter;
    }
    name.erase(name.find_last_not_of(" .") + 1);
    return name.empty() ? "scene" : name;
}

fs::path whole_path(const fs::path& path) {
    const fs::path whole = absolute_path(path);
    return whole.has_filename() ? whole : whole.parent_path();
}

bool is_inside_folder(const fs::path& path, const fs::path& folder) {
    const fs::path way = resolved_path(whole_path(path)).lexically_relative(resolved_path(whole_path(folder)));
    return !path.empty() && !way.empty() && *way.begin() != "..";
}

bool is_folder(const fs::path& path) {
    std::error_code ignored;
    return fs::is_directory(path, ignored);
}

void make_folders(const fs::path& folder) {
    std::error_code error;
    fs::create_directories(folder, error);
    if (error) throw OutputError(path_text(folder), error.default_error_condition().value());
}

void make_own_folders(const fs::path& folder) {
    if (const std::error_code error = make_private_folders(folder))
        throw OutputError(path_text(folder), error.default_error_condition().value());
}

std::vector<NamedFolder> usual_folders() {
    std::vector<NamedFolder> folders;
    const auto add = [&](const std::string& name, const fs::path& path) {
        // A desktop switches a folder off by naming the home folder in its place.
        std::error_code ignored;
        const auto is_it = [&](const NamedFolder& other) { return fs::equivalent(other.path, path, ignored); };
        if (is_folder(path) && std::none_of(folders.begin(), folders.end(), is_it)) {
            folders.push_back({name, whole_path(path)});
        }
    };
    add("Home", home_folder());
    add("Desktop", user_folder(UserFolder::desktop));
    add("Documents", user_folder(UserFolder::documents));
    add("Downloads", user_folder(UserFolder::downloads));
    for (const Drive& drive : drives()) add(drive.name, drive.root);
    add("Working folder", whole_path("."));
    return folders;
}

std::string bytes_text(std::uintmax_t bytes) {
    auto amount = static_cast<double>(bytes);
    for (const char* unit : {" B", " kB", " MB"}) {
        if (amount < 999.5) return rounded_text(amount, 3) + unit;
        amount /= 1000;
    }
    return rounded_text(amount, 3) + " GB";
}

std::string age_text(fs::file_time_type time) {
    using Seconds = std::chrono::duration<double>;
    const double age =
        (Seconds(fs::file_time_type::clock::now().time_since_epoch()) - Seconds(time.time_since_epoch())).count();
    constexpr std::pair<const char*, double> units[] = {
        {"year", 365 * 86400.0}, {"month", 30 * 86400.0}, {"day", 86400}, {"hour", 3600}, {"minute", 60}};
    for (const auto& [unit, seconds] : units) {
        const auto count = static_cast<long>(age / seconds);
        if (count > 0) return std::to_string(count) + " " + unit + (count > 1 ? "s ago" : " ago");
    }
    return "just now";
}

}  // namespace carom
