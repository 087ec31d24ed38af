// Rulers and protractors: what they read, and where a dragged end comes to rest.
#pragma once

#include "render/lens.hpp"
#include "session/session.hpp"

namespace carom {

// What is read is what is seen, so without perspective the depth does not count.
double ruler_reading(const Lens& lens, const Ruler& ruler);                 // m
double protractor_reading(const Lens& lens, const Protractor& protractor);  // degrees, from 0 to 180

std::string ruler_text(const Lens& lens, const Ruler& ruler);                 // "2.405 m"
std::string protractor_text(const Lens& lens, const Protractor& protractor);  // "30.0°"

struct Snap {
    Vec3 point{0};
    std::string_view what;  // "the centre", "a corner"; empty if it caught on nothing
};

// The point for the mouse at `place`. Within a few points it catches on a body's centre, a corner, a crossing of two
// edges, or an edge; and on the horizontal and the vertical through `anchor`. Otherwise it is `free`.
Snap snap_point(const Lens& lens, const Session& session, const Vec2& place, const Vec3& free,
                const std::optional<Vec3>& anchor);

// The body at this place, or else one that is only just missed, as happens half the time that one aims at its edge.
std::optional<BodyHit> pick_near(const Lens& lens, const Session& session, const Vec2& place);

}  // namespace carom
