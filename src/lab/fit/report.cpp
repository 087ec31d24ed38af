#include "fit/report.hpp"

#include "core/portable.hpp"
#include "text/json_writer.hpp"
#include "text/numbers.hpp"
#include "text/words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace carom {

std::string length_text(double metres) {
    const auto figures = [](double value) { return rounded_text(value, value < 99.5 ? 2 : 6); };
    if (metres < 1e-6) return "under 0.001 mm";
    if (metres < 0.01) return figures(metres * 1000) + " mm";
    return metres < 0.995 ? figures(metres * 100) + " cm" : figures(metres) + " m";
}

std::string time_text(double seconds) { return exact_text(std::round(seconds * 1000) / 1000 + 0.0); }

std::string value_text(const FittedValue& value) {
    // An error of 0.0014 keeps two digits, since 0.001 would be far too little, and one of 0.0062 keeps one.
    constexpr double two_digits_below = 3;
    const int decimals =
        value.error > 0
            ? static_cast<int>(std::clamp(std::ceil(-portable::log10(value.error / two_digits_below)), 0.0, 15.0))
            : 6;
    const double shown = std::abs(value.value) < 0.5 * portable::pow(10, -decimals) ? 0 : value.value;
    return fmt::format("{:.{}f} ± {:.{}f}{}{}", shown, decimals, value.error, decimals, value.unit.empty() ? "" : " ",
                       value.unit);
}

std::string verdict_text(const FitResult& result) {
    const bool has_positions = !std::ranges::all_of(result.track.series, &Series::is_angle);
    const std::string miss =
        has_positions ? fmt::format(" A typical point is {} from the run.", length_text(result.rms)) : "";
    if (!result.misfit) return "The run follows the track." + miss;
    return fmt::format("The law does not fit this track: the two part at {} s, first in {}.{}{}",
                       time_text(result.misfit->time), result.misfit->key, miss,
                       result.values.empty() ? "" : " So the values are only a compromise.");
}

std::string fit_for_people(const FitResult& result) {
    std::size_t width = 0;
    for (const FittedValue& value : result.values) width = std::max(width, value.key.size());
    std::string text;
    for (const FittedValue& value : result.values) {
        text +=
            printable(fmt::format("{:<{}}  {}", value.key, width,
                                  value.unsettled.empty() ? value_text(value) : "not settled: " + value.unsettled)) +
            '\n';
    }
    text += (text.empty() ? "" : "\n") + printable(verdict_text(result)) + '\n';
    for (const std::string& note : result.notes) text += printable(note) + '\n';
    return text;
}

std::string fit_as_json(const FitResult& result) {
    JsonWriter json;
    json.begin_object(JsonLayout::line_each).key("values").begin_object();
    for (const FittedValue& value : result.values) {
        if (value.unsettled.empty())
            json.key(value.key).begin_object().key("value").number(value.value).key("error").number(value.error).end();
    }
    json.end().key("undetermined").begin_array();
    for (const FittedValue& value : result.values) {
        if (!value.unsettled.empty()) json.text(value.key);
    }
    json.end().key("reasons").begin_object();
    for (const FittedValue& value : result.values) {
        if (!value.unsettled.empty()) json.key(value.key).text(value.unsettled);
    }
    json.end().key("rms").number(result.rms).key("fits").boolean(!result.misfit);
    json.key("parts_at").number(result.misfit ? result.misfit->time : NAN);
    json.key("start_time").number(result.track.clock).key("start").begin_object();
    for (const FittedValue& value : result.start) json.key(value.key).number(value.value);
    json.end().key("strays").whole_number(std::ranges::count(result.strays, true)).key("notes").begin_array();
    for (const std::string& note : result.notes) json.text(note);
    return json.end().key("runs").whole_number(result.runs).end().take() + '\n';
}

}  // namespace carom
