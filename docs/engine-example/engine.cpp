// A very small 2D engine: a coin bounces along a floor. It has one bug, which docs/finding-a-bug.md hunts down.
// Compile it with -DMENDED to see it without the bug.
#include <algorithm>
#include <cstdio>

namespace {

struct Coin {
    float radius = 0.5F;
    float mass = 2;
    float inertia = 0.25F;  // of a disc: m r² / 2
    float x = 0, y = 2;
    float vx = 6, vy = 0;
    float spin = 0;
};

constexpr float restitution = 0.7F;
constexpr float friction = 0.2F;

void bounce(Coin& coin) {
    const float normal_mass = coin.mass;
    const float j_n = -(1 + restitution) * coin.vy * normal_mass;
    coin.vy += j_n / coin.mass;

#ifdef MENDED
    const float tangent_mass = 1 / (1 / coin.mass + coin.radius * coin.radius / coin.inertia);
#else
    const float tangent_mass = normal_mass;
#endif
    const float slip = coin.vx + coin.spin * coin.radius;
    const float j_t = std::clamp(-slip * tangent_mass, -friction * j_n, friction * j_n);
    coin.vx += j_t / coin.mass;
    coin.spin += coin.radius * j_t / coin.inertia;
}

void log_impact(const Coin& before, const Coin& after) {
    std::printf(R"({"point": [%g, %g], "normal": [0, 1], "e": %g, "mu": %g, "b": {"static": true}, )", before.x,
                before.y - before.radius, restitution, friction);
    std::printf(R"("a": {"mass": %g, "inertia": %g, "position": [%g, %g], )", before.mass, before.inertia, before.x,
                before.y);
    std::printf(R"("velocity": [%g, %g], "angular_velocity": %g, )", before.vx, before.vy, before.spin);
    std::printf(R"("velocity_after": [%g, %g], "angular_velocity_after": %g}})", after.vx, after.vy, after.spin);
    std::printf("\n");
}

}  // namespace

int main() {
    constexpr float dt = 1.0F / 240;
    Coin coin;
    for (int step = 0; step < 480; ++step) {
        coin.vy -= 9.81F * dt;
        coin.x += coin.vx * dt;
        coin.y += coin.vy * dt;
        if (coin.y > coin.radius || coin.vy >= 0) continue;
        const Coin before = coin;
        bounce(coin);
        log_impact(before, coin);
    }
}
