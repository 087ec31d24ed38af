// From a sheet to a track of a scene's bodies. What the file does not say and the scene cannot tell becomes a question.
#pragma once

#include "scene/scene.hpp"
#include "tracks/sheet.hpp"
#include "tracks/track.hpp"

#include <map>
#include <optional>

namespace carom {

// What is made of one column.
struct ColumnUse {
    ColumnRole role = ColumnRole::none;
    BodyId body = no_body;
    bool is_flipped = false;
    double shift = 0;  // m or rad, added last

    friend bool operator==(const ColumnUse&, const ColumnUse&) = default;
};

// What the user has said. It wins over the file.
struct TrackAnswers {
    std::map<std::size_t, ColumnUse> columns;  // by index; one with no_body finds its body in the usual way
    std::array<const TrackUnit*, 3> units{};   // by UnitKind
    std::optional<double> pixels_per_metre;
    std::optional<double> frames_per_second;
    std::optional<bool> y_is_down;
    std::optional<std::string> run;
    std::optional<double> from;  // s, by the file's clock
    std::optional<double> to;
};

struct TrackQuestion {
    // The first three are in the order of UnitKind.
    enum class About : std::uint8_t {
        length_unit,
        time_unit,
        angle_unit,
        run,
        columns,
        bodies,
        scale,
        rate,
        y_direction
    };

    About about = About::columns;
    std::string text;  // whole sentences
    std::string flag;  // how `carom fit` is told the answer
};

struct TrackReading {
    std::vector<ColumnUse> uses;              // one for each column
    std::array<const TrackUnit*, 3> units{};  // by UnitKind; null for one that is not used or not known
    std::vector<std::string> runs;            // if there are several
    std::vector<std::string> notes;           // on what was told and not read
    std::optional<TrackQuestion> question;    // the first that is open; the track is then empty
    Track track;
};

// Throws InputError for what no answer can mend.
TrackReading read_track(const Sheet& sheet, const Scene& scene, const TrackAnswers& answers);

// The same, but a question becomes an InputError that names its flag.
TrackReading read_whole_track(const Sheet& sheet, const Scene& scene, const TrackAnswers& answers);

// Takes "COLUMN=USE", as in x=ball.y, 2=-cart.x+0.5, Zeit=t or 4=none. Throws InputError.
void answer_column(TrackAnswers& answers, const Sheet& sheet, const Scene& scene, std::string_view assignment);

std::string use_text(const ColumnUse& use, const Scene& scene);  // as answer_column takes it

}  // namespace carom
