#include "check/row_numbers.hpp"

#include "text/numbers.hpp"
#include "text/words.hpp"

#include <algorithm>

namespace carom {
namespace {

constexpr double float_rounding = 6e-8;

// The share of a result that an engine's own arithmetic may lose, with floats and with doubles.
constexpr double float_arithmetic = 2e-5;
constexpr double double_arithmetic = 1e-6;

constexpr double double_storage = 1e-14;  // the share of a double that printing and reading it may lose

bool is_result(LogField field) { return field == LogField::velocity_after || field == LogField::spin_after; }

void add_digits(WrittenDigits& digits, const LogCells& cells) {
    for (int i = 0; i < cells.count; ++i) {
        if (const std::optional<double> value = parse_number(cells.text[i])) digits.add(cells.text[i], *value);
    }
}

}  // namespace

RowNumbers::RowNumbers(const LogRow& row, bool follows_nan) : row_(row), follows_nan_(follows_nan) {
    for (int owner = 0; owner < first_point + row.point_count(); ++owner) {
        for (int i = 0; i < static_cast<int>(LogField::count); ++i) {
            const auto field = static_cast<LogField>(i);
            const bool is_setting = field >= LogField::dt && field <= LogField::name;
            if (is_setting) continue;
            add_digits(is_result(field) ? results_ : inputs_, row.at(owner, field));
            add_digits(all_, row.at(owner, field));
        }
    }
}

double RowNumbers::arithmetic() const { return results_.may_be_floats() ? float_arithmetic : double_arithmetic; }

void RowNumbers::require(int owner, LogField field, const std::string& advice) const {
    if (!row_.has(owner, field)) row_.fail(owner, field, "is missing" + advice);
}

double RowNumbers::spread_of(const LogCells& cells, LogField field, double value) const {
    if (!std::isfinite(value)) return 0;
    const double stored = std::abs(value) * (results_.may_be_floats() ? 2 * float_rounding : double_storage);
    if (is_result(field)) return std::max(results_.result_spread(value), all_.short_form_spread(value)) + stored;

    // Short inputs beside long results were chosen, not rounded. A field may also be printed in its own way.
    WrittenDigits own;
    add_digits(own, cells);
    const double usual =
        inputs_.are_rounded() ? inputs_.spread(value) : std::min(inputs_.spread(value), results_.spread(value));
    return std::max({usual, own.are_rounded() ? own.spread(value) : 0, all_.short_form_spread(value)}) + stored;
}

Uncertain<double> RowNumbers::number(int owner, LogField field, int part, bool may_be_endless) {
    const LogCells& cells = row_.at(owner, field);
    const std::string& text = cells.text[part];
    if (text.empty()) row_.fail(owner, field, "one of its numbers is missing");
    if (may_be_endless && (same_word(text, "unlimited") || text == "null")) return {infinity, 0};
    const std::optional<double> value = parse_logged_number(text);
    if (!value) row_.fail(owner, field, "expected a number, but found " + in_quotes(text));
    if (may_be_endless && *value >= largest_logged) return {infinity, 0};
    if (!is_result(field) && !(std::abs(*value) < largest_logged)) {
        const bool is_motion = field <= LogField::normal || field >= LogField::position;
        if (!follows_nan_ || !is_motion) row_.fail(owner, field, "must be a finite number, but is " + in_quotes(text));
        is_spoilt = true;
        return {1, 0};
    }
    return {*value, spread_of(cells, field, *value)};
}

Uncertain<double> RowNumbers::scalar(int owner, LogField field, double lowest, double highest) {
    if (row_.at(owner, field).count != 1) row_.fail(owner, field, "must be one number");
    const Uncertain<double> x = number(owner, field, 0, std::isinf(highest));
    if (x.value >= lowest && x.value <= highest) return x;
    const std::string range = highest < largest_logged ? "from " + rounded_text(lowest) + " to " + rounded_text(highest)
                                                       : rounded_text(lowest) + " or more";
    row_.fail(owner, field, "must be " + range + ", but is " + rounded_text(x.value));
}

Uncertain<Vec3> RowNumbers::parts(int owner, LogField field, std::initializer_list<int> which, bool may_be_endless) {
    Uncertain<Vec3> out;
    int axis = 0;
    for (const int part : which) {
        const Uncertain<double> x = number(owner, field, part, may_be_endless);
        out.value[axis] = x.value;
        out.spread[axis++] = x.spread;
    }
    return out;
}

Uncertain<Vec3> RowNumbers::vector(int owner, LogField field) {
    const int count = row_.at(owner, field).count;
    if (count == 0) return {};
    if (count == 3) return parts(owner, field, {0, 1, 2});
    if (count == 2 && (is_flat || field == LogField::point)) return parts(owner, field, {0, 1});
    row_.fail(owner, field, "needs 3 numbers, or 2 throughout for a 2D engine, but has " + std::to_string(count));
}

// A 2D engine has one number, about z.
std::optional<int> RowNumbers::lone_part(int owner, LogField field) const {
    const LogCells& cells = row_.at(owner, field);
    if (cells.count == 1) return 0;
    if (cells.count == 3 && cells.text[0].empty() && cells.text[1].empty()) return 2;
    return std::nullopt;
}

Uncertain<Vec3> RowNumbers::spin(int body, LogField field) {
    const std::optional<int> part = lone_part(body, field);
    if (!part) return vector(body, field);
    const Uncertain<double> x = number(body, field, *part);
    return {{0, 0, x.value}, {0, 0, x.spread}};
}

bool RowNumbers::flag(int owner, LogField field, bool otherwise) const {
    if (!row_.has(owner, field)) return otherwise;
    const std::string word = lower_case(row_.at(owner, field).text[0]);
    if (word == "true" || word == "yes" || word == "on" || parse_number(word) == 1.0) return true;
    if (word == "false" || word == "no" || word == "off" || parse_number(word) == 0.0) return false;
    row_.fail(owner, field, "must be true or false, but is " + in_quotes(word));
}

}  // namespace carom
