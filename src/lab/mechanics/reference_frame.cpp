#include "mechanics/reference_frame.hpp"

#include "world/world.hpp"

#include <algorithm>
#include <vector>

namespace carom {
namespace {

bool was_removed(std::span<const std::uint8_t> gone, std::size_t id) { return id < gone.size() && gone[id] != 0; }

std::vector<std::uint8_t> removed_from(const World& world) {
    std::vector<std::uint8_t> gone(world.body_count());
    for (BodyId id = 0; id < gone.size(); ++id) gone[id] = world.exists(id) ? 0 : 1;
    return gone;
}

}  // namespace

void MassSum::add(double mass, const Vec3& position, const Vec3& velocity) {
    mass_ += mass;
    moment_ += mass * position;
    momentum_ += mass * velocity;
}

FrameMotion MassSum::centre() const {
    return mass_ > 0 ? FrameMotion{moment_ / mass_, momentum_ / mass_} : FrameMotion{};
}

MassSum mass_sum(std::span<const BodyModel> models, std::span<const BodyState> states,
                 std::span<const std::uint8_t> gone) {
    MassSum sum;
    for (std::size_t id = 0; id < std::min(models.size(), states.size()); ++id) {
        if (models[id].moves() && !was_removed(gone, id))
            sum.add(models[id].mass, states[id].position, states[id].velocity);
    }
    return sum;
}

FrameMotion ReferenceFrame::motion(std::span<const BodyModel> models, std::span<const BodyState> states,
                                   std::span<const std::uint8_t> gone) const {
    if (kind == Kind::centre_of_mass) return mass_sum(models, states, gone).centre();
    if (kind == Kind::ground || body >= states.size()) return {};
    return {states[body].position, states[body].velocity};
}

FrameMotion ReferenceFrame::motion(const World& world, std::span<const BodyState> states) const {
    if (kind != Kind::centre_of_mass) return motion(world.models(), states);
    return motion(world.models(), states, removed_from(world));
}

std::string ReferenceFrame::title(std::span<const BodyLabel> labels) const {
    if (kind == Kind::centre_of_mass) return "Frame of the centre of mass";
    return kind == Kind::body && body < labels.size() ? "Frame of " + labels[body].name : "Frame of the ground";
}

BodyId find_named(std::string_view name, std::span<const BodyLabel> labels, std::span<const std::uint8_t> gone) {
    for (BodyId id = 0; !name.empty() && id < labels.size(); ++id) {
        if (labels[id].name == name && !was_removed(gone, id)) return id;
    }
    return no_body;
}

ReferenceFrame frame_named(std::string_view name, std::span<const BodyLabel> labels,
                           std::span<const std::uint8_t> gone) {
    if (name == centre_of_mass_word) return {ReferenceFrame::Kind::centre_of_mass};
    const BodyId body = find_named(name, labels, gone);
    return body == no_body ? ReferenceFrame{} : ReferenceFrame{ReferenceFrame::Kind::body, body};
}

ReferenceFrame frame_named(std::string_view name, const World& world) {
    return name.empty() ? ReferenceFrame{} : frame_named(name, world.labels(), removed_from(world));
}

double kinetic_energy_in(const FrameMotion& frame, double kinetic, const Vec3& momentum, double mass) {
    return std::max(kinetic - glm::dot(momentum, frame.velocity) + mass * length_squared(frame.velocity) / 2, 0.0);
}

}  // namespace carom
