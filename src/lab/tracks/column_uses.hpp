// The first half of reading a track: which column is what, and of which body.
#pragma once

#include "tracks/reading.hpp"

namespace carom {

// Fills in the uses and the runs, as far as they can be told.
std::optional<TrackQuestion> find_column_uses(const Sheet& sheet, const Scene& scene, const TrackAnswers& answers,
                                              TrackReading& reading);

// The column that gives this one its times.
std::optional<std::size_t> clock_column(const Sheet& sheet, std::span<const ColumnUse> uses, std::size_t column);

}  // namespace carom
