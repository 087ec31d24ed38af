#include "check/log_fields.hpp"

#include "core/math.hpp"
#include "text/numbers.hpp"
#include "text/words.hpp"

#include <algorithm>
#include <vector>

namespace carom {
namespace {

// In the order of LogField. The first of each is the name in the docs.
constexpr std::array<std::string_view, static_cast<std::size_t>(LogField::count)> field_spellings{
    "point p pt cp position pos",
    "normal n",
    "e restitution",
    "f",
    "mu μ",
    "friction",
    "rotation",
    "exact",
    "ended_chain",
    "mu_static staticfriction μstatic",
    "depth penetration overlap",
    "warm_impulse warm",
    "dt timestep",
    "gravity",
    "iterations passes velocityiterations",
    "restitution_threshold threshold velocitythreshold",
    "baumgarte erp biasfactor",
    "slop linearslop allowedpenetration",
    "name id",
    "static isstatic fixed kinematic",
    "mass m",
    "inverse_mass invmass invm",
    "inertia i moment momentofinertia inertiatensor",
    "inverse_inertia invinertia invi inverseinertiatensor invinertiatensor",
    "world_inertia inertiaworld inertiatensorworld",
    "inverse_world_inertia inverseinertiaworld invinertiaworld invinertiatensorworld invworldinertia "
    "worldinverseinertia worldinvinertia",
    "shape shapetype shapekind",
    "radius shaperadius",
    "size shapesize",
    "half_size halfextents",
    "position pos p centre center com",
    "orientation q quat quaternion rotation rot",
    "orientation.axis",
    "orientation.degrees degrees",
    "angle theta",
    "euler eulerangles orientationeuler",
    "euler_degrees eulerdeg",
    "euler_order rotationorder orientationorder",
    "pitch orientationpitch rotationpitch eulerpitch",
    "yaw orientationyaw rotationyaw euleryaw",
    "roll orientationroll rotationroll eulerroll",
    "velocity v vel linearvelocity linvel",
    "angular_velocity w ω omega spin angvel angularvel av",
    "velocity_after",
    "angular_velocity_after",
};

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_capital(char c) { return c >= 'A' && c <= 'Z'; }
bool is_letter(char c) { return is_capital(c) || (c >= 'a' && c <= 'z') || static_cast<unsigned char>(c) > 127; }

std::vector<std::string> split_at(std::string_view text, std::string_view separators) {
    std::vector<std::string> pieces;
    while (!text.empty()) {
        const std::string_view piece = text.substr(0, text.find_first_of(separators));
        if (!piece.empty()) pieces.emplace_back(piece);
        text.remove_prefix(std::min(text.size(), piece.size() + 1));
    }
    return pieces;
}

// "bodyA.angularVelocity[2] (rad/s)" gives body, a, angular, velocity, 2.
std::vector<std::string> words_of_name(std::string_view name) {
    name = name.substr(0, std::min(name.find(" ("), name.find(" [")));
    std::string spaced;
    char last = ' ';
    for (const char c : name) {
        const bool starts = is_digit(c) || is_digit(last) || (is_capital(c) && !is_capital(last));
        if (starts) spaced += ' ';
        spaced += c == '\'' ? " after " : std::string(1, is_letter(c) || is_digit(c) ? c : ' ');
        last = c;
    }
    return split_at(lower_case(spaced), " ");
}

std::string plain_word(std::string word) {
    std::erase_if(word, [](char c) { return !is_letter(c); });
    return word;
}

std::optional<LogField> field_called(const std::string& word, bool of_body) {
    if (word.empty()) return std::nullopt;
    const auto first_of_body = static_cast<std::size_t>(LogField::name);
    for (std::size_t i = of_body ? first_of_body : 0; i < (of_body ? field_spellings.size() : first_of_body); ++i) {
        for (const std::string& spelling : split_at(field_spellings[i], " ")) {
            if (plain_word(spelling) == word) return static_cast<LogField>(i);
        }
    }
    return std::nullopt;
}

bool take_word(std::vector<std::string>& words, std::string_view choices) {
    const std::vector<std::string> wanted = split_at(choices, " ");
    const auto found = std::find_first_of(words.begin(), words.end(), wanted.begin(), wanted.end());
    if (found == words.end()) return false;
    words.erase(found);
    return true;
}

int owner_among(std::vector<std::string>& words) {
    if (words.size() > 1 && words[0] == "bodies" && (words[1] == "0" || words[1] == "1")) {
        const int owner = words[1] == "1" ? 1 : 0;
        words.erase(words.begin(), words.begin() + 2);
        return owner;
    }
    if (take_word(words, "a")) return 0;
    if (take_word(words, "b")) return 1;
    const bool numbered = words.size() > 1 && (words[0] == "body" || !field_called(words[0], false));
    if (numbered && take_word(words, "1")) return 0;
    if (numbered && take_word(words, "2")) return 1;
    return whole_record;
}

// The field whose name, with a part such as x and perhaps its body's letter run on to it, is `word`.
void find_field(std::string word, LogKey& key) {
    constexpr std::array<std::string_view, 10> parts{"x", "y", "z", "w", "xx", "yy", "zz", "xy", "xz", "yz"};
    const auto attempt = [&](std::string_view stem, int part) {
        LogKey tried{key.owner, field_called(std::string(stem), key.owner != whole_record), part, key.is_listed};
        if (stem.empty() && part >= 0 && part < 3)
            tried.field = key.owner == whole_record ? LogField::point : LogField::position;
        if (!tried.field && key.owner == whole_record && (stem.ends_with('a') || stem.ends_with('b'))) {
            tried.owner = stem.ends_with('a') ? 0 : 1;
            tried.field = field_called(std::string(stem.substr(0, stem.size() - 1)), true);
        }
        if (tried.field && !key.field) key = tried;
    };
    attempt(word, key.part);
    for (int i = 0; i < 10 && key.part < 0; ++i) {
        if (word.ends_with(parts[i]))
            attempt(std::string_view(word).substr(0, word.size() - parts[i].size()), i < 4 ? i : i - 4);
    }
    if (key.field) return;
    if (word.size() > 1 && word.find_last_of("xyz") == word.size() - 1 && !word.ends_with("ty")) word.pop_back();
    constexpr std::array<std::string_view, 6> optional_names{"angularvelocity", "orientation", "position",
                                                             "velocity",        "static",      "rotation"};
    const auto near = word.size() < 5 ? std::nullopt : nearest_word(word, optional_names, true);
    if (near && *near != word) key.resembles = field_called(std::string(*near), key.owner != whole_record);
}

LogKey key_of_name(std::string_view name) {
    std::vector<std::string> words = words_of_name(name);
    LogKey key{.owner = owner_among(words)};
    take_word(words, "body");
    take_word(words, "contact");
    take_word(words, "solver settings");
    take_word(words, "before pre in old initial");
    const bool is_after = take_word(words, "after post out new final next");
    for (int weight = 1; weight <= 3 && !words.empty() && is_digit(words.back()[0]); weight *= 3) {
        key.part = std::max(key.part, 0) + weight * (words.back()[0] - '0');
        key.is_listed = true;
        words.pop_back();
    }
    std::string word;
    for (const std::string& piece : words) word += piece;
    find_field(word.empty() && key.part < 0 && key.owner != whole_record ? "name" : word, key);
    for (std::optional<LogField>* field : {&key.field, &key.resembles}) {
        if (!is_after || !*field) continue;
        *field = *field == LogField::velocity ? LogField::velocity_after
                 : *field == LogField::spin   ? std::optional(LogField::spin_after)
                                              : std::nullopt;
    }
    return key;
}

}  // namespace

std::string lower_case(std::string_view text) {
    std::string out(text);
    for (char& c : out) c = is_capital(c) ? static_cast<char>(c - 'A' + 'a') : c;
    return out;
}

std::string field_name(int owner, LogField field) {
    const std::string_view spellings = field_spellings[static_cast<std::size_t>(field)];
    const std::string point = owner < first_point ? "" : "points[" + std::to_string(owner - first_point) + "].";
    return std::string(owner == 0 ? "a." : owner == 1 ? "b." : point).append(spellings.substr(0, spellings.find(' ')));
}

const LogKey& LogKeys::find(const std::string& name) {
    const auto found = known_.find(name);
    return found != known_.end() ? found->second : known_.emplace(name, key_of_name(name)).first->second;
}

LogRow::LogRow(std::string file, int line) : file_(std::move(file)), line_(line) {
    constexpr std::size_t usual_fields = 32;
    cells_.reserve(usual_fields);
    cells_.emplace_back();
}

void LogRow::put(const std::string& name, const LogKey& key, std::string_view text, int line) {
    if (key.resembles) misspelt_.emplace(name, key);
    if (!key.field) return;
    std::uint16_t& place = places_[key.owner][static_cast<std::size_t>(*key.field)];
    if (place == 0) {
        place = static_cast<std::uint16_t>(cells_.size());
        cells_.emplace_back();
    }
    point_count_ = std::max(point_count_, key.owner + 1 - first_point);
    LogCells& cells = cells_[place];
    cells.has_column = true;
    text = trim_spaces(text);
    if (text.empty() || (*key.field == LogField::name && cells.count > 0)) return;
    cells.line = line;

    // One cell may hold a whole vector: "(1, 2, 3)".
    const bool may_be_several =
        key.part < 0 && *key.field != LogField::name && *key.field != LogField::shape && !parse_logged_number(text);
    std::vector<std::string> pieces = may_be_several ? split_at(text, " ,;()[]{}") : std::vector<std::string>();
    if (pieces.size() < 2 || !parse_logged_number(pieces[0])) pieces = {std::string(text)};
    cells.is_listed = key.is_listed || key.part < 0;
    int part = std::max(key.part, 0);
    for (std::string& piece : pieces) {
        if (part >= static_cast<int>(cells.text.size())) fail(key.owner, *key.field, "has too many numbers");
        if (!cells.text[part].empty())
            fail(key.owner, *key.field, "is given twice, the second time as " + in_quotes(name));
        cells.text[part] = std::move(piece);
        cells.count = std::max(cells.count, ++part);
    }
}

void LogRow::reject_misspellings() const {
    for (const auto& [name, key] : misspelt_) {
        if (!key.resembles || has(key.owner, *key.resembles)) continue;
        fail("unknown name " + in_quotes(name) + "; did you mean " + in_quotes(field_name(key.owner, *key.resembles)) +
             "?");
    }
}

void LogRow::fail(int owner, LogField field, const std::string& cause) const {
    const int line = at(owner, field).line;
    throw InputError({file_, line > 0 ? line : line_, field_name(owner, field)}, cause);
}

void LogRow::fail(const std::string& cause) const { throw InputError({file_, line_, ""}, cause); }

std::optional<double> parse_logged_number(std::string_view text) {
    if (const std::optional<double> number = parse_number(text)) return number;
    const bool negative = text.starts_with('-');
    const std::string word = lower_case(text.substr(negative || text.starts_with('+') ? 1 : 0));
    for (const std::string_view start : {"1.#inf", "infinity", "∞"}) {
        if (word.starts_with(start)) return negative ? -infinity : infinity;
    }
    for (const std::string_view start : {"nan(", "1.#", "#num!", "#div/0!", "#name?"}) {
        if (word.starts_with(start)) return std::nan("");
    }
    if (word == "inf") return negative ? -infinity : infinity;
    if (word == "nan" || word == "null") return std::nan("");
    return std::nullopt;
}

}  // namespace carom
