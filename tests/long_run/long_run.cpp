// Measures what history costs.
//   long_run play BODIES MINUTES   plays with a throw every few seconds; prints memory as it goes, then seek times
//   long_run cost BODIES SECONDS   plays a falling pile; prints a session's processor time over a bare world's
#include "session/session.hpp"

#include <fmt/format.h>
#include <sys/resource.h>

#include <algorithm>
#include <ctime>
#include <random>

namespace carom {
namespace {

constexpr double frame_seconds = 1.0 / 60;

// Processor time, so that other programs on the machine do not count.
template <typename Work>
double milliseconds_for(Work work) {
    const std::clock_t start = std::clock();
    work();
    return 1000.0 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

double peak_megabytes() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return static_cast<double>(usage.ru_maxrss) / 1024;
}

// Balls and boxes in turn, in a cube of a grid above the floor of a walled pen.
Scene pen_of(int count, double spacing) {
    const int side = static_cast<int>(std::ceil(std::cbrt(count)));
    const double half = side * spacing / 2 + 1;
    Scene scene;
    scene.settings.contact.e = 0.6;
    for (const Vec3& normal : {Vec3(0, 1, 0), Vec3(1, 0, 0), Vec3(-1, 0, 0), Vec3(0, 0, 1), Vec3(0, 0, -1)})
        scene.bodies.push_back(
            {{"wall"}, {Shape::plane(normal), true}, {.position = normal * (normal.y > 0 ? 0 : -half)}});
    std::mt19937 random(1);
    std::uniform_real_distribution<double> jitter(-0.04, 0.04);
    for (int i = 0; i < count; ++i) {
        const int row = i / side;
        const int layer = row / side;
        const Vec3 cell(i % side - side / 2.0 + 0.5, layer + 1, row % side - side / 2.0 + 0.5);
        scene.bodies.push_back({{fmt::format("body{}", i)},
                                {i % 2 == 0 ? Shape::sphere(0.25) : Shape::box(Vec3(0.45))},
                                {.position = cell * spacing + Vec3(jitter(random), 0, jitter(random))}});
    }
    return scene;
}

void throw_one(Session& session, std::mt19937& random) {
    std::uniform_real_distribution<double> sideways(-6, 6);
    const auto id = static_cast<BodyId>(5 + random() % (session.world().body_count() - 5));
    const Vec3 from = session.states()[id].position;
    const Vec3 velocity(sideways(random), 5, sideways(random));
    for (int frame = 1; frame <= 15; ++frame) {
        session.editor().move_hand({id, Vec3(0), from + velocity * (frame * frame_seconds), velocity});
        session.update(frame_seconds);
    }
    session.editor().release_hand();
}

void measure_play(int bodies, double minutes) {
    Session session(pen_of(bodies, 0.8));
    session.what_if().set_prediction_seconds(0);
    session.transport().play();
    std::mt19937 random(2);
    fmt::print("minutes  history MB  peak resident MB\n");
    for (int part = 1; part <= 12; ++part) {
        while (session.time() < 60 * minutes * part / 12) {
            throw_one(session, random);
            for (int frame = 0; frame < 225; ++frame) session.update(frame_seconds);
        }
        fmt::print("{:7.1f}  {:10.0f}  {:16.0f}\n", session.time() / 60,
                   static_cast<double>(session.history_bytes()) / (1 << 20), peak_megabytes());
        std::fflush(stdout);
    }
    std::uniform_real_distribution<double> any_time(0, session.transport().end_time());
    std::vector<double> seeks(500);
    for (double& seek : seeks) {
        seek = milliseconds_for([&] {
            session.transport().seek(any_time(random));
            session.finish();
        });
    }
    std::ranges::sort(seeks);
    fmt::print("{} random seeks: median {:.1f} ms, slowest {:.1f} ms\n", seeks.size(), seeks[seeks.size() / 2],
               seeks.back());
}

void measure_cost(int bodies, double seconds) {
    const Scene scene = pen_of(bodies, 0.6);
    World bare(scene.settings, scene.bodies);
    Session session(scene);
    session.transport().play();
    session.update(frame_seconds / 2);  // as in the window, the cursor is then always inside a step
    bare.step({.impacts = false});
    double bare_time = 0;
    double session_time = 0;
    while (session.time() < seconds) {
        session_time += milliseconds_for([&] { session.update(frame_seconds); });
        bare_time += milliseconds_for([&] {
            while (bare.step_count() < session.world().step_count()) bare.step({.impacts = false});
        });
    }
    fmt::print("a bare step takes {:.2f} ms; with history it takes {:.3f} times as long, and keeps {} MB\n",
               bare_time / static_cast<double>(bare.step_count() - 1), session_time / bare_time,
               session.history_bytes() >> 20);
}

}  // namespace
}  // namespace carom

int main(int argc, char** argv) try {
    const std::string_view mode = argc == 4 ? argv[1] : "";
    const int bodies = argc == 4 ? std::stoi(argv[2]) : 0;
    if (bodies < 1 || (mode != "play" && mode != "cost")) {
        std::fputs("usage: long_run play BODIES MINUTES | long_run cost BODIES SECONDS\n", stderr);
        return 2;
    }
    (mode == "play" ? carom::measure_play : carom::measure_cost)(bodies, std::stod(argv[3]));
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "long_run: %s\n", error.what());
    return 2;
}
