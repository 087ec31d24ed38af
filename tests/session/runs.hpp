// Small scenes with known answers, and ways to drive a session.
#pragma once

#include "session/session.hpp"

#include <gtest/gtest.h>

namespace carom::runs {

inline constexpr double g = 9.81;
inline constexpr double radius = 0.25;
inline constexpr double tick = 1.0 / 60;

inline BodyDef ball(std::string name, const Vec3& position, const Vec3& velocity = Vec3(0)) {
    return {{std::move(name)}, {.shape = Shape::sphere(radius)}, {.position = position, .velocity = velocity}};
}

inline BodyDef floor() { return {{"floor"}, {.shape = Shape::plane({0, 1, 0}), .is_static = true}}; }

// Body 1 falls through `height`, and first lands at sqrt(2 height / g).
inline Scene drop(double height, double e) {
    Scene scene{.bodies = {floor(), ball("ball", {0, radius + height, 0})}};
    scene.settings.contact.e = e;
    return scene;
}

// Ball 0 reaches a row of four that touch at t = 0.505 s, at 2 m/s.
inline Scene cradle() {
    Scene scene{.bodies = {ball("first", {-2 * radius - 1.01, 0, 0}, {2, 0, 0})}};
    for (int i = 0; i < 4; ++i) scene.bodies.push_back(ball("ball" + std::to_string(i), {2 * radius * i, 0, 0}));
    scene.settings.gravity = Vec3(0);
    scene.settings.contact.e = 1;
    return scene;
}

inline Scene yard() {
    Scene scene{.bodies = {floor(), ball("ball", {-2, 1, 0}, {3, 0, 0.2}), ball("other", {2, 2, 0}, {-1, 0, 0})}};
    scene.bodies.push_back({{"crate"}, {.shape = Shape::box({1, 1, 1})}, {.position = {0, 0.5, 0}}});
    scene.settings.contact.e = 0.8;
    return scene;
}

// Like a mouse drag: all that happens in its lifetime is one gesture.
struct Drag {
    explicit Drag(Session& of) : session(of) { session.editor().hold_gesture(true); }
    Drag(const Drag&) = delete;
    Drag& operator=(const Drag&) = delete;
    ~Drag() { session.editor().hold_gesture(false); }

    Session& session;
};

// Only the test that is about prediction needs it.
struct Quiet : Session {
    explicit Quiet(Scene scene, const SessionOptions& options = {}) : Session(std::move(scene), options) {
        what_if().set_prediction_seconds(0);
    }
};

inline void play_until(Session& session, double time) {
    session.transport().play();
    while (session.transport().playing() && session.time() < time - 1e-9)
        session.update(std::min(0.1, time - session.time()));
    session.transport().pause();
    session.finish();
}

inline void seek(Session& session, double time) {
    session.transport().seek(time);
    session.finish();
}

inline void next_impact(Session& session) {
    session.transport().next_impact();
    session.finish();
}

inline void set_e(Session& session, double e) {
    Settings settings = session.settings();
    settings.contact.e = e;
    session.editor().set_settings(settings, "Change e");
    session.finish();
}

inline void throw_body(Session& session, BodyId id, const Vec3& velocity) {
    const Vec3 from = session.states()[id].position;
    session.transport().play();
    for (int frame = 1; frame <= 12; ++frame) {
        session.editor().move_hand({id, {0.1, 0, 0}, from + velocity * (frame * 0.013), velocity});
        session.update(0.013);
    }
    session.editor().release_hand(velocity);
    session.finish();
}

inline std::vector<BodyState> states_of(const Session& session) {
    return {session.states().begin(), session.states().end()};
}

}  // namespace carom::runs
