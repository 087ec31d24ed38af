#include "tracks/reading.hpp"

#include "text/errors.hpp"
#include "text/numbers.hpp"
#include "text/words.hpp"
#include "tracks/column_uses.hpp"
#include "world/ranges.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace carom {
namespace {

struct ColumnSurvey {
    double least = infinity;
    double most = -infinity;
    double usual_step = 0;  // the median of those that are not 0
    bool is_whole = true;
};

ColumnSurvey survey_column(const std::vector<double>& values) {
    ColumnSurvey found;
    std::vector<double> steps;
    double last = NAN;
    for (const double value : values) {
        if (std::isnan(value)) continue;
        found.least = std::min(found.least, value);
        found.most = std::max(found.most, value);
        found.is_whole = found.is_whole && value == std::round(value);
        if (std::abs(value - last) > 0) steps.push_back(std::abs(value - last));
        last = value;
    }
    if (steps.empty()) return found;
    const auto middle = steps.begin() + std::ssize(steps) / 2;
    std::ranges::nth_element(steps, middle);
    found.usual_step = *middle;
    return found;
}

// A film's frames are evenly spaced, but their times are often printed as 0.033, 0.067. At 4 m/s that is an error of
// 2 mm, so times that are an even series but for their rounding are put back on it.
void undo_rounding(std::vector<double>& times) {
    constexpr std::size_t fewest = 10;
    constexpr double finest = 1e-5;  // s; finer rounding does no harm
    std::vector<std::size_t> rows;
    for (std::size_t row = 0; row < times.size(); ++row) {
        if (!std::isnan(times[row])) rows.push_back(row);
    }
    const auto is_rounded_to = [&](double digit) {
        return std::ranges::all_of(rows,
                                   [&](std::size_t row) { return std::abs(std::remainder(times[row], digit)) < 1e-9; });
    };
    double digit = 0.1;
    while (digit > finest && !is_rounded_to(digit)) digit /= 10;
    const double step = survey_column(times).usual_step;
    if (rows.size() < fewest || digit <= finest || step < 2.5 * digit) return;

    std::vector<double> frames{0};
    for (std::size_t i = 1; i < rows.size(); ++i) {
        // A gap's length in frames is counted with the mean step so far, which is finer than any one step.
        const double mean =
            i > fewest && frames.back() != 0 ? (times[rows[i - 1]] - times[rows[0]]) / frames.back() : step;
        frames.push_back(frames.back() + std::round((times[rows[i]] - times[rows[i - 1]]) / std::abs(mean)));
    }
    double mean_frame = 0, mean_time = 0, moment = 0, spread = 0;
    for (std::size_t i = 0; i < rows.size(); ++i) {
        mean_frame += frames[i] / static_cast<double>(rows.size());
        mean_time += times[rows[i]] / static_cast<double>(rows.size());
    }
    for (std::size_t i = 0; i < rows.size(); ++i) {
        moment += (frames[i] - mean_frame) * (times[rows[i]] - mean_time);
        spread += square(frames[i] - mean_frame);
    }
    const auto even = [&](std::size_t i) { return mean_time + (frames[i] - mean_frame) * moment / spread; };
    double worst = 0;
    for (std::size_t i = 0; i < rows.size(); ++i) worst = std::max(worst, std::abs(even(i) - times[rows[i]]));
    if (!(spread > 0) || worst > 0.6 * digit || worst < 0.01 * digit) return;
    for (std::size_t i = 0; i < rows.size(); ++i) times[rows[i]] = even(i);
}

// How far a track in metres could go in this scene.
double plausible_reach(const Scene& scene) {
    constexpr double room = 5;  // m; a track of fewer centimetres or pixels than this could hardly be filmed
    constexpr double scene_sizes = 3;
    double size = 0;
    for (const BodyDef& body : scene.bodies) {
        if (!body.model.moves()) continue;
        size = std::max(size, glm::length(body.state.position) + glm::length(body.state.velocity) +
                                  2 * body.model.shape.outer_radius());
    }
    return std::max(room, scene_sizes * size);
}

class TrackMaker {
public:
    TrackMaker(const Sheet& sheet, const Scene& scene, const TrackAnswers& answers)
        : sheet_(sheet), scene_(scene), answers_(answers) {}

    TrackReading read() {
        reading_.question = find_column_uses(sheet_, scene_, answers_, reading_);
        if (reading_.question) return std::move(reading_);
        Track whole;
        std::vector<ColumnUse>& uses = reading_.uses;
        for (std::size_t i = 0; i < uses.size(); ++i) {
            if (is_measured(uses[i].role)) add_series(whole, i, clock_column(sheet_, uses, i).value_or(0));
        }
        for (std::size_t i = 0; i < uses.size(); ++i) {
            if (is_clock(uses[i].role) && !clocks_.contains(i)) uses[i] = {};
        }
        if (reading_.question) return std::move(reading_);
        reading_.track = whole.between(answers_.from.value_or(-infinity), answers_.to.value_or(infinity));
        if (reading_.track.duration() == 0) {
            throw InputError({sheet_.file}, answers_.from || answers_.to
                                                ? "fewer than two rows lie between the times that were chosen"
                                                : "it has fewer than two rows with a time and a position");
        }
        return std::move(reading_);
    }

private:
    using About = TrackQuestion::About;

    void ask(About about, std::string text, std::string flag) {
        if (!reading_.question) reading_.question = {about, std::move(text), std::move(flag)};
    }

    // The unit of a column whose heading gives none, if only one makes sense.
    const TrackUnit* told_unit(const SheetColumn& column, UnitKind kind) {
        const ColumnSurvey numbers = survey_column(column.values);
        if (kind == UnitKind::time) return numbers.usual_step < 1 ? find_track_unit("s") : nullptr;
        if (kind == UnitKind::angle) {
            constexpr double most_step = 0.5;  // rad from row to row, for an angle that goes beyond one turn
            const bool is_one_turn = std::max(-numbers.least, numbers.most) < 2.1 * std::numbers::pi;
            return is_one_turn || numbers.usual_step < most_step ? find_track_unit("rad") : nullptr;
        }
        if (numbers.most - numbers.least > plausible_reach(scene_)) return nullptr;
        if (reading_.notes.empty())
            reading_.notes.emplace_back(
                "The file gives no unit of length. Its numbers are of a size that suits metres.");
        return find_track_unit("m");
    }

    const TrackUnit* unit_of(std::size_t index, UnitKind kind) {
        const SheetColumn& column = sheet_.columns[index];
        const std::string& written = column.heading.unit;
        const TrackUnit* unit = answers_.units[static_cast<std::size_t>(kind)];
        const TrackUnit* named = find_track_unit(written);
        if (reading_.uses[index].role == ColumnRole::frame) return find_track_unit("frames");
        if (unit == nullptr && named != nullptr && named->kind == kind) unit = named;
        if (unit == nullptr && kind == UnitKind::length && answers_.pixels_per_metre) unit = find_track_unit("pixels");
        if (unit == nullptr && written.empty()) unit = told_unit(column, kind);
        // Only now, as times that are less than 1 apart cannot be frames.
        if (unit == nullptr && kind == UnitKind::time && answers_.frames_per_second) unit = find_track_unit("frames");
        if (unit != nullptr) return unit;
        const ColumnSurvey numbers = survey_column(column.values);
        constexpr std::array flags{"--unit m, cm, mm, in or ft, or --scale PIXELS_IN_A_METRE",
                                   "--unit s or ms, or --fps FRAMES_IN_A_SECOND", "--unit rad or degrees"};
        ask(static_cast<About>(kind),
            fmt::format("In what unit is {}? Its numbers go from {} to {}.", in_quotes(column.title),
                        rounded_text(numbers.least, 4), rounded_text(numbers.most, 4)),
            flags[static_cast<std::size_t>(kind)]);
        return nullptr;
    }

    // What turns a column into metres, seconds or radians. It means nothing if a question was asked.
    double factor_of(std::size_t index, UnitKind kind) {
        const SheetColumn& column = sheet_.columns[index];
        if (column.bad_line > 0) {
            throw InputError(
                {sheet_.file, column.bad_line},
                fmt::format("{} under {} is not a number", in_quotes(column.bad_cell), in_quotes(column.title)));
        }
        const TrackUnit* unit = unit_of(index, kind);
        const bool is_asked = reading_.question && reading_.question->about == static_cast<About>(kind);
        reading_.units[static_cast<std::size_t>(kind)] = is_asked ? nullptr : unit;
        if (unit == nullptr) return 1;
        if (unit->size > 0) return unit->size;
        if (kind == UnitKind::time) {
            if (!answers_.frames_per_second) ask(About::rate, "How many frames were filmed in a second?", "--fps N");
            return 1 / answers_.frames_per_second.value_or(1);
        }
        if (!answers_.pixels_per_metre) ask(About::scale, "How many pixels make a metre?", "--scale PIXELS");
        const ColumnUse& use = reading_.uses[index];
        if (use.role == ColumnRole::y && !use.is_flipped && !answers_.y_is_down && !sheet_.has_y_up)
            ask(About::y_direction, "Does y count up the picture, or down it?", "--y up or --y down");
        return 1 / answers_.pixels_per_metre.value_or(1);
    }

    const std::vector<double>& seconds_of(std::size_t clock) {
        const auto [place, is_new] = clocks_.try_emplace(clock);
        if (!is_new) return place->second;
        const double factor = factor_of(clock, UnitKind::time);
        std::vector<double>& seconds = place->second = sheet_.columns[clock].values;
        for (double& time : seconds) time *= factor;
        if (!reading_.question) undo_rounding(seconds);
        return seconds;
    }

    void add_series(Track& track, std::size_t index, std::size_t clock) {
        const ColumnUse& use = reading_.uses[index];
        const SheetColumn& column = sheet_.columns[index];
        const std::vector<double>& seconds = seconds_of(clock);
        const bool is_angle = use.role == ColumnRole::angle;
        // With y down, angles run the other way too.
        const bool is_mirrored = (use.role == ColumnRole::y || is_angle) && answers_.y_is_down.value_or(false);
        const double factor =
            factor_of(index, is_angle ? UnitKind::angle : UnitKind::length) * (use.is_flipped || is_mirrored ? -1 : 1);
        if (reading_.question) return;

        Series series{use.body, static_cast<Coordinate>(use.role)};
        std::vector<int> lines;
        for (std::size_t row = 0; row < seconds.size(); ++row) {
            if (std::isnan(column.values[row]) || std::isnan(sheet_.columns[clock].values[row])) continue;
            const double value = column.values[row] * factor + use.shift;
            lines.push_back(sheet_.blocks[column.block][row]);
            constexpr double most_seconds = 1e12;  // a clock may count from 1970
            if (!(std::abs(value) <= limits::position.most && std::abs(seconds[row]) <= most_seconds))
                throw InputError({sheet_.file, lines.back()}, "a number in this row is too large");
            series.times.push_back(seconds[row]);
            series.values.push_back(value);
        }
        if (series.times.empty()) return;
        if (std::is_sorted(series.times.rbegin(), series.times.rend())) {
            std::ranges::reverse(series.times);
            std::ranges::reverse(series.values);
        }
        if (const auto fall = std::ranges::is_sorted_until(series.times); fall != series.times.end()) {
            throw InputError({sheet_.file, lines[static_cast<std::size_t>(fall - series.times.begin())]},
                             fmt::format("the time goes back from {} s to {} s. Sort the rows by time, or if another "
                                         "run starts here, give it a file of its own",
                                         rounded_text(fall[-1]), rounded_text(*fall)));
        }
        track.series.push_back(std::move(series));
    }

    const Sheet& sheet_;
    const Scene& scene_;
    const TrackAnswers& answers_;
    TrackReading reading_;
    std::map<std::size_t, std::vector<double>> clocks_;  // in seconds, by column
};

}  // namespace

TrackReading read_track(const Sheet& sheet, const Scene& scene, const TrackAnswers& answers) {
    return TrackMaker(sheet, scene, answers).read();
}

TrackReading read_whole_track(const Sheet& sheet, const Scene& scene, const TrackAnswers& answers) {
    TrackReading reading = read_track(sheet, scene, answers);
    if (reading.question)
        throw InputError({sheet.file}, reading.question->text + " Answer with " + reading.question->flag);
    const auto is_measured_in_units = [&](UnitKind kind) {
        const TrackUnit* unit = reading.units[static_cast<std::size_t>(kind)];
        return unit != nullptr && unit->size > 0;
    };
    if (answers.frames_per_second && is_measured_in_units(UnitKind::time))
        reading.notes.emplace_back("--fps was not used, as the times are not in frames.");
    if (answers.pixels_per_metre && is_measured_in_units(UnitKind::length))
        reading.notes.emplace_back("--scale was not used, as the lengths are not in pixels.");
    return reading;
}

}  // namespace carom
