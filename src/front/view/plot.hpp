// What a plot shows: its lines, and their values in the chosen frame. plot_sketch.hpp draws it.
#pragma once

#include "mechanics/reference_frame.hpp"
#include "session/session.hpp"
#include "view/palette.hpp"

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace carom {

struct PlotKindInfo {
    std::string_view name;
    std::string_view unit;
    std::string_view summary;
    bool has_bodies = true;  // or it is of the whole scene
    bool has_parts = true;   // it is a vector
};

inline constexpr int plot_kind_count = static_cast<int>(PlotKind::tension) + 1;

const PlotKindInfo& plot_kind_info(PlotKind kind);

enum class SeriesStyle : std::uint8_t { band, line, dashed };

// A vector's parts are 0 to 2 for x, y and z, and then its size.
inline constexpr int size_part = 3;

struct PlotSeries {
    std::string name;
    Color on_dark;
    Color on_light;
    SeriesStyle style = SeriesStyle::line;
    BodyId body = no_body;  // no_body for the whole scene
    BodyId ghost_body = no_body;
    int part = 0;
    double resolution = 0;     // anything smaller is rounding, and counts as 0
    JointId joint = no_joint;  // of a tension
    JointId ghost_joint = no_joint;
    bool is_shaded = false;  // down to zero and up to the cursor, where that area is an impulse

    // Points of a measured track, drawn as dots.
    std::span<const double> measured_times;
    std::span<const double> measured;

    Color color(Theme theme) const { return theme == Theme::dark ? on_dark : on_light; }
};

struct PlottedRun {
    std::span<const Sample> samples;
    ReferenceFrame frame;
    bool is_ghost = false;
    double potential_left_out = 0;  // J, of the total energy
};

struct TimeRange {
    double begin = 0;
    double length = 0;
};

// All of the run. It grows in jumps, so that the timeline's ticks stand still for long enough to be clicked.
TimeRange whole_range_of(const Transport& transport);

// It lasts until the session changes.
struct Plot {
    PlotKind kind = PlotKind::energy;
    std::string title;               // with the unit and the frame
    std::string note;                // why something is missing
    std::vector<BodyId> bodies;      // those that were asked for
    std::vector<PlotSeries> series;  // bands stack in their order
    PlottedRun run;
    PlottedRun ghost;
    TimeRange range;
    double cursor = 0;      // the session's time
    double reading_at = 0;  // the time of the values in the legend
};

// Leaves out whatever a lab hides. `selected` stands in for the plot's own list of bodies while that is empty.
Plot make_plot(const Session& session, const Shown& shown, std::span<const BodyId> selected = {});

// At the sample `index`. Acceleration and force are means since the sample `stride` earlier, so that the area under
// them is right however few are drawn. Nothing if the body was not recorded then.
std::optional<double> plot_value(PlotKind kind, const PlotSeries& series, const PlottedRun& run, std::size_t index,
                                 std::size_t stride = 1);

// N·s under a line of force, from the first sample up to `index`.
std::optional<double> plot_area(const PlotSeries& series, const PlottedRun& run, std::size_t index);

std::size_t nearest_sample(std::span<const Sample> samples, double time);  // 0 if there are none

// The totals and one body as the ground sees them, and then each plotted body in the plot's frame.
std::string plot_csv(const Session& session, const Shown& shown, std::span<const BodyId> selected = {});

}  // namespace carom
