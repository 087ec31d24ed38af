// One number of a scene that a slider can be given to.
#pragma once

#include "scene/keys.hpp"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace carom {

// Its path is that of a key, as in "e", "ball.mass" or "ball.velocity.x". The size of a vector has a name of its own:
// "g" for gravity, "ball.speed" for a velocity, and "pull.force" for a force.
struct Tunable {
    enum class Part : std::uint8_t { x, y, z, size, whole };

    std::string path;
    BodyId body = no_body;  // no_body for a setting, or a key of a joint, force or burst
    const KeyInfo* key = nullptr;
    Part part = Part::whole;
    std::string owner;  // the name of that joint, force or burst

    std::string label() const;  // without the body's name
    std::string_view symbol() const;
    Range range() const;

    // `body` is not used for a setting.
    double value(const Settings& settings, const BodyDef& of) const;

    // A size of zero has no direction, so `direction` keeps the last one from call to call.
    void set(Settings& settings, BodyDef& of, double number, Vec3& direction) const;

    // The same two for a joint, force or burst. A key that is not set has no value.
    std::optional<double> value(const PartDef& of) const;
    void set(PartDef& of, double number, Vec3& direction) const;

    // A track that suits a slider which starts at this value.
    KeySlider usual_track(double start) const;
};

std::optional<Tunable> find_tunable(const Scene& scene, std::string_view path);

// All those of a body, or with no_body of the settings.
std::vector<Tunable> tunables_of(const Scene& scene, BodyId body);
std::vector<Tunable> tunables_of(const PartDef& part);  // how strong or long it is; not where or when

}  // namespace carom
