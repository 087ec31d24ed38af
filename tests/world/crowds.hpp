// Bodies and crowds of them for the tests of the world.
#pragma once

#include "support/dice.hpp"
#include "world/world.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

namespace carom {

using Bodies = std::vector<BodyDef>;

inline constexpr double earth_gravity = 9.81;

BodyDef ball_at(const Vec3& position, double radius, const Vec3& velocity = Vec3(0));
BodyDef box_at(const Vec3& position, const Vec3& size, const Vec3& velocity = Vec3(0));
BodyDef slab_at(const Vec3& position, const Vec3& size);  // static
BodyDef plane_at(const Vec3& position, const Vec3& normal = {0, 1, 0});

Settings with_law(const SceneSurface& contact, const Vec3& gravity = {0, -earth_gravity, 0});
Vec3 gravity_on_slope(double tangent);

// A floor, four thin walls, and side × side × layers balls and boxes about `size` across, ready to fall.
Bodies pile_in_bin(int side, int layers, double box_share, double size = 0.5, const Vec3& origin = Vec3(0));
double bin_half_width(int side, double size = 0.5);
inline constexpr BodyId bin_parts = 5;

// side³ balls, one metre apart, in a closed box of planes around the origin.
Bodies gas_in_box(int side, double radius, double speed);

Bodies pyramid_on_floor(int base);

// Links of 1 kg from `top`, each on a ball joint.
void add_chain(Bodies& bodies, MechanismDef& parts, const Vec3& top, double tilt, int links);
inline constexpr double link_length = 0.2;

void run_steps(World& world, int steps);
double fastest_speed(const World& world);
bool same_bits(const World& a, const World& b);

}  // namespace carom
