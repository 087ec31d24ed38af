// With CAROM_TEST_CLOCK=1, the run and the mouse are timed by a clock that moves on one beat at each click of a spare
// mouse button. The clicks arrive in order with the other input, so a throw has the same speed however busy the
// machine.
#pragma once

namespace carom {

inline constexpr double test_beat_seconds = 0.025;  // a few beats fit the span over which a throw is measured
inline constexpr int most_beats_in_a_frame = 8;     // no more time than a real frame may catch up

}  // namespace carom
