#include "app/desktop_scale.hpp"

#include "text/numbers.hpp"
#include "text/words.hpp"

#include <algorithm>
#include <cstdint>
#include <sstream>
#include <string>

namespace carom {
namespace {

constexpr double plain_dots_per_inch = 96;

// Past the end of the bytes it gives zeros and empty texts.
class XsettingsReader {
public:
    explicit XsettingsReader(std::string_view bytes) : rest_(bytes), is_big_endian_(bytes.starts_with('\1')) {}

    bool at_end() const { return rest_.empty(); }

    std::string_view bytes(std::size_t count) {
        const std::string_view taken = rest_.substr(0, count);
        rest_.remove_prefix(taken.size());
        return taken;
    }

    std::uint32_t number(std::size_t size) {
        const std::string_view digits = bytes(size);
        if (digits.size() < size) return 0;
        std::uint32_t value = 0;
        for (std::size_t i = 0; i < size; ++i)
            value = value << 8 | static_cast<unsigned char>(digits[is_big_endian_ ? i : size - 1 - i]);
        return value;
    }

    // After a length of this many bytes, and padded to a multiple of four.
    std::string_view text(std::size_t length_size) {
        const std::string_view taken = bytes(number(length_size));
        bytes((4 - taken.size() % 4) % 4);
        return taken;
    }

private:
    std::string_view rest_;
    bool is_big_endian_;
};

}  // namespace

std::optional<double> scale_in_xsettings(std::string_view bytes) {
    enum : std::uint8_t { integer, string };
    XsettingsReader reader(bytes);
    reader.bytes(12);  // the byte order, a serial number and a count
    double of_text = 0;
    double of_windows = 0;
    while (!reader.at_end()) {
        const std::uint32_t type = reader.number(1);
        reader.bytes(1);
        const std::string_view name = reader.text(2);
        reader.bytes(4);  // a serial number
        if (type == integer) {
            const auto value = static_cast<std::int32_t>(reader.number(4));
            if (name == "Xft/DPI") of_text = value / 1024.0 / plain_dots_per_inch;
            if (name == "Gdk/WindowScalingFactor") of_windows = value;
        } else if (type == string) {
            reader.text(4);
        } else {
            reader.bytes(8);  // a colour
        }
    }
    // Some desktops count the windows' factor into the text's, and some do not. A factor of 1 alone is no choice.
    if (of_text <= 0 && of_windows <= 1) return std::nullopt;
    return std::max(of_text, of_windows);
}

std::optional<double> scale_in_resources(std::string_view text) {
    std::istringstream lines{std::string(text)};
    for (std::string line; std::getline(lines, line);) {
        const std::string_view whole = line;
        const std::size_t colon = whole.find(':');
        if (colon == std::string_view::npos || trim_spaces(whole.substr(0, colon)) != "Xft.dpi") continue;
        const double dots = parse_number(trim_spaces(whole.substr(colon + 1))).value_or(0);
        if (dots > 0) return dots / plain_dots_per_inch;
    }
    return std::nullopt;
}

}  // namespace carom
