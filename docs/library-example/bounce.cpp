// Drops a ball from 1 m and prints its first bounce.
#include <carom/carom.hpp>

#include <cstdio>

namespace physics = carom::physics;

int main() {
    physics::Settings settings;
    settings.contact.e = 0.8;

    physics::World world(settings);
    world.add(physics::plane());
    world.add(physics::sphere(0.1, 2, {0, 1.1, 0}));  // radius, mass, position

    while (world.time() < 1) {
        for (const physics::Impact& impact : world.step()) {
            std::printf("t = %.4f s, j_n = %.3f N s, rebound %.3f m/s\n", impact.time, impact.outcome.j_n,
                        impact.outcome.a_after.velocity.y);
        }
    }
    std::printf("lost %.3f J\n", world.ledger().lost_to_restitution);
}
