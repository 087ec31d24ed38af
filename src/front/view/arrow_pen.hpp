// Turns a vector into an arrow of a frame: its scale, its colour and its label.
#pragma once

#include "view/frame_parts.hpp"

namespace carom {

inline constexpr double shortest_arrow = 3;  // points

enum class Words : std::uint8_t { none, symbol, value };

// How the arrows of one impact, contact or body are drawn.
struct Pen {
    ArrowSource::Kind kind = ArrowSource::Kind::reading;
    std::size_t index = 0;
    double opacity = 1;
    double weight = 1;
    Words words = Words::none;
    bool approximate = false;
    std::string name;  // in place of the quantity's symbol
};

// Metres of arrow for each unit.
double arrow_scale(const FrameInProgress& work, Quantity quantity, const Vec3& at);

// Nothing if it would be too short to see. With `may_cut`, one that would run far out of the view is broken off.
std::optional<Arrow> arrow_for(const FrameInProgress& work, Quantity quantity, const Vec3& at, const Vec3& value,
                               bool may_cut);

std::string label_for(const Pen& pen, Quantity quantity, const Vec3& value);  // "v = 2.5 m/s"

// The opacity of all that is not lit.
double dimming(const FrameInProgress& work);

// False if it is too short to draw.
bool draw_vector(FrameInProgress& work, const Pen& pen, Quantity quantity, const Vec3& at, const Vec3& value);

// A turn about an axis, by the right-hand rule.
struct Arc {
    Vec3 centre{0};
    Vec3 axis{0};
    double radius = 0;
    double sweep = 0;  // rad
};

// It tells the sense of a turn even when the axis is seen end on. False if it is too short to draw.
bool draw_arc(FrameInProgress& work, const Arc& arc, Quantity quantity, double opacity, std::string label);

// A point of contact between two bodies. Behind a body it is a ring if the pen has words, and otherwise left out.
void draw_point(FrameInProgress& work, const Pen& pen, const BodyPair& pair, const Vec3& at, double radius);

}  // namespace carom
