#include "edit/angles.hpp"

#include "core/portable.hpp"
#include "core/upright.hpp"
#include "edit/rounding.hpp"

namespace carom {
namespace {

constexpr double finest_degrees = 1e-8;  // what is finer than this is rounding, not something that was typed

double typed_degrees(double radians) { return snapped_to(glm::degrees(radians), finest_degrees); }

}  // namespace

Quat orientation_from_angles(const Vec3& degrees) {
    const Vec3 angle = glm::radians(degrees);
    return turn_by({0, angle.y, 0}) * turn_by({angle.x, 0, 0}) * turn_by({0, 0, angle.z});
}

Vec3 angles_of_orientation(const Quat& orientation) {
    const Mat3 axes = glm::mat3_cast(orientation);
    const double cosine = portable::hypot(axes[2].x, axes[2].z);
    const double about_x = typed_degrees(portable::atan2(-axes[2].y, cosine));
    // A quarter turn about x makes the other two turns the same one.
    if (cosine < 1e-9) return {about_x, typed_degrees(portable::atan2(-axes[0].z, axes[0].x)), 0};
    return {about_x, typed_degrees(portable::atan2(axes[2].x, axes[2].z)),
            typed_degrees(portable::atan2(axes[0].y, axes[1].y))};
}

double elevation_of(const Vec3& vector, const Vec3& zenith) {
    return typed_degrees(portable::atan2(glm::dot(vector, zenith), glm::length(across(vector, zenith))));
}

Vec3 with_elevation(const Vec3& vector, double degrees, const Vec3& zenith) {
    const double level = glm::length(across(vector, zenith));
    const Vec3 heading = level > 0 ? across(vector, zenith) / level : upright_axes(zenith)[0];
    const double angle = glm::radians(degrees);
    return tidied((heading * portable::cos(angle) + zenith * portable::sin(angle)) * glm::length(vector));
}

}  // namespace carom
