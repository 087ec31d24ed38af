#include "check/log_precision.hpp"

#include "core/portable.hpp"
#include "text/numbers.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace carom {
namespace {

// What numbers that show nothing of their rounding are taken to have.
constexpr int usual_decimals = 4;
constexpr int usual_significant = 6;

constexpr std::size_t fewest_in_short_form = 4;  // numbers of equal length; fewer may have been typed so

double half_a_unit(double value, int decimals, int significant) {
    const double leading =
        value == 0 ? 0 : portable::pow(10.0, std::floor(portable::log10(std::abs(value))) + 1 - significant);
    return std::max(portable::pow(10.0, -decimals), leading) / 2;
}

}  // namespace

void WrittenDigits::add(std::string_view text, double value) {
    if (!std::isfinite(value)) return;
    const std::size_t mark = text.find_first_of("eE");
    const double power = mark == std::string_view::npos ? 0 : parse_number(text.substr(mark + 1)).value_or(0);
    const std::string_view digits = text.substr(0, mark);
    const std::size_t point = digits.find('.');
    const int places = point == std::string_view::npos ? 0 : static_cast<int>(digits.size() - point - 1);
    const std::string_view leading = digits.substr(std::min(digits.size(), digits.find_first_of("123456789")));
    const int decimals = places - static_cast<int>(std::clamp(power, -400.0, 400.0));

    if (decimals > decimals_) longest_.clear();
    decimals_ = std::max(decimals_, decimals);
    if (decimals == decimals_ && std::count(longest_.begin(), longest_.end(), value) == 0) longest_.push_back(value);
    const int significant = static_cast<int>(leading.size() - std::count(leading.begin(), leading.end(), '.'));
    if (significant > significant_) fullest_.clear();
    significant_ = std::max(significant_, significant);
    if (significant == significant_ && fullest_.size() < fewest_in_short_form &&
        std::count(fullest_.begin(), fullest_.end(), value) == 0)
        fullest_.push_back(value);
    is_padded_ = is_padded_ || (places >= 2 && digits.ends_with('0'));
    const double off_float = std::abs(value) < 1e38 ? std::abs(value - static_cast<float>(value)) : std::abs(value);
    may_be_floats_ = may_be_floats_ && off_float <= 2 * half_a_unit(value, decimals, 17);
}

bool WrittenDigits::are_rounded() const {
    return is_padded_ || significant_ >= 5 || (decimals_ >= 3 && longest_.size() >= 3) ||
           (decimals_ == 2 && longest_.size() >= 6);
}

double WrittenDigits::spread(double value) const {
    if (are_rounded()) return half_a_unit(value, decimals_, std::max(significant_, 3));
    return half_a_unit(value, std::max(decimals_, usual_decimals), std::max(significant_, usual_significant));
}

double WrittenDigits::result_spread(double value) const {
    return decimals_ >= 2 ? half_a_unit(value, decimals_, std::max(significant_, 3)) : spread(value);
}

double WrittenDigits::short_form_spread(double value) const {
    const bool is_short_form = (significant_ == 3 || significant_ == 4) && fullest_.size() == fewest_in_short_form;
    return is_short_form ? half_a_unit(value, std::numeric_limits<double>::max_digits10, significant_) : 0;
}

}  // namespace carom
