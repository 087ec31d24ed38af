// The point of view from which motion is measured: the ground, the centre of mass, or one body. It never turns.
#pragma once

#include "core/ids.hpp"
#include "world/body_def.hpp"

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace carom {

class World;

// The value of the scene key show.frame that stands for the centre of mass. Any other value names a body.
inline constexpr std::string_view centre_of_mass_word = "centre_of_mass";

// Where a frame's origin is and how it moves. Subtract these to take a position or a velocity in the frame.
struct FrameMotion {
    Vec3 position{0};
    Vec3 velocity{0};
};

// Adds bodies up to find their centre of mass.
class MassSum {
public:
    void add(double mass, const Vec3& position, const Vec3& velocity);
    double mass() const { return mass_; }
    FrameMotion centre() const;  // at rest at the origin if nothing was added

private:
    double mass_ = 0;
    Vec3 moment_{0};
    Vec3 momentum_{0};
};

// Of the bodies that move. All spans are by id; `gone` is not 0 for a removed body, and may be empty.
MassSum mass_sum(std::span<const BodyModel> models, std::span<const BodyState> states,
                 std::span<const std::uint8_t> gone = {});

struct ReferenceFrame {
    enum class Kind : std::uint8_t { ground, centre_of_mass, body };
    Kind kind = Kind::ground;
    BodyId body = no_body;

    bool is_ground() const { return kind == Kind::ground; }

    FrameMotion motion(std::span<const BodyModel> models, std::span<const BodyState> states,
                       std::span<const std::uint8_t> gone = {}) const;
    FrameMotion motion(const World& world, std::span<const BodyState> states) const;

    std::string title(std::span<const BodyLabel> labels) const;  // "Frame of the centre of mass"

    friend bool operator==(const ReferenceFrame&, const ReferenceFrame&) = default;
};

// The body of this name that has not been removed, or else no_body.
BodyId find_named(std::string_view name, std::span<const BodyLabel> labels, std::span<const std::uint8_t> gone = {});

// The frame that a value of show.frame asks for. It is the ground's if the value is empty or names no body.
ReferenceFrame frame_named(std::string_view name, std::span<const BodyLabel> labels,
                           std::span<const std::uint8_t> gone = {});
ReferenceFrame frame_named(std::string_view name, const World& world);

// The kinetic energy of bodies in a frame, from their energy, momentum and mass as seen from the ground.
double kinetic_energy_in(const FrameMotion& frame, double kinetic, const Vec3& momentum, double mass);

}  // namespace carom
