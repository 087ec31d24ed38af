// The small numbers that decide what counts as touching, closing or still.
#pragma once

namespace carom {

// Bodies this close, in metres, touch.
inline constexpr double touching_distance = 1e-7;

// A point that closes more slowly than this, in m/s, makes no impact whatever the rest speed. It ends endless chains.
inline constexpr double least_impact_speed = 1e-6;

// A lasting contact that slips more slowly than this, in m/s, holds.
inline constexpr double holding_speed = 1e-6;

// Bodies that overlap are moved apart at this speed at most, in m/s, and gain no velocity by it.
inline constexpr double parting_speed = 1.0;

}  // namespace carom
