// Made-up tracks, from closed forms.
#pragma once

#include "scene/scene_file.hpp"
#include "support/dice.hpp"
#include "tracks/track.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <utility>

namespace carom {

inline constexpr double film_g = 9.81;
inline constexpr double ball_radius = 0.02;

inline double normal_noise(Dice& dice, double deviation) {
    const double size = std::sqrt(-2 * std::log(1 - dice.between(0, 1)));
    return deviation * size * std::cos(dice.between(0, 2 * std::numbers::pi));
}

// Of the centre of a ball that is let go at time 0.
inline double bounce_y(double height, double e, double time) {
    double speed = std::sqrt(2 * film_g * height);
    time = std::max(time, 0.0) + speed / film_g;
    while (speed > 1e-6 && time > 2 * speed / film_g) {
        time -= 2 * speed / film_g;
        speed *= e;
    }
    return ball_radius + std::max(0.0, speed * time - film_g * time * time / 2);
}

inline double slide_x(double speed, double mu, double time) {
    time = std::min(time, speed / (mu * film_g));
    return speed * time - mu * film_g * time * time / 2;
}

struct Film {
    Dice dice;
    double rate = 30;
    double seconds = 2.4;
    double noise = 0.002;

    Series of(BodyId body, Coordinate coordinate, const std::function<double(double)>& motion) {
        Series series{body, coordinate};
        for (int frame = 0; frame < seconds * rate; ++frame) {
            series.times.push_back(frame / rate);
            series.values.push_back(motion(frame / rate) + normal_noise(dice, noise));
        }
        return series;
    }
};

// In each, the body that moves comes first.
inline Scene ball_scene(const std::string& contact = "e: 0.2, mu: 0") {
    return parse_scene("{contact: {" + contact + R"(}, bodies: [{name: "ball", shape: "sphere", radius: 0.02,
        position: [0, 0.5, 0]}, {name: "floor", shape: "plane"}]})",
                       "");
}

inline Scene block_scene(const std::string& mu) {
    return parse_scene("{contact: {mu: " + mu + R"(}, bodies: [{name: "block", shape: "box", size: [0.1, 0.04, 0.1],
        position: [0, 0.02, 0]}, {name: "floor", shape: "plane"}]})",
                       "");
}

inline Scene carts_scene() {
    return parse_scene(R"({contact: {e: 0.9, mu: 0}, bodies: [
        {name: "left", shape: "box", size: [0.2, 0.05, 0.1], position: [-1, 0.025, 0]},
        {name: "right", shape: "box", size: [0.2, 0.05, 0.1], position: [1, 0.025, 0]}, {name: "floor", shape: "plane"}]})",
                       "");
}

// The left cart, of 1 kg, meets the right one at 1.2 m/s after half a second.
inline Track carts_track(Film film, double e, double mass) {
    const double impulse = (1 + e) * 1.2 / (1 + 1 / mass);
    return {{film.of(0, Coordinate::x, [&](double t) { return -0.8 + 1.2 * t - impulse * std::max(t - 0.5, 0.0); }),
             film.of(1, Coordinate::x, [&](double t) { return impulse / mass * std::max(t - 0.5, 0.0); })}};
}

// A solid ball is let go at 1 m with 3 m/s along x. Each bounce follows the law's closed form for a central hit.
inline Track thrown_ball(Film film, double e, double f, double mu) {
    const auto x = [=](double t) {
        double fall = std::sqrt(2 * film_g);
        double flight = fall / film_g;
        double speed = 3;
        double slip = 3;
        double place = 0;
        for (; t > flight; t -= std::exchange(flight, 2 * fall / film_g)) {
            place += speed * flight;
            const double taken = std::clamp((1 - f) * slip * 2 / 7, -mu * (1 + e) * fall, mu * (1 + e) * fall);
            speed -= taken;
            slip -= taken * 7 / 2;
            fall *= e;
        }
        return place + speed * t;
    };
    Series along = film.of(0, Coordinate::x, x);
    return {{std::move(along), film.of(0, Coordinate::y, [=](double t) { return bounce_y(1, e, t); })}};
}

}  // namespace carom
