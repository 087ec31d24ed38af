// What history, building the frame and the panels add to the step. A bare world and the whole interface, short of
// OpenGL, take turns at the same steps on one thread, so a busy machine slows both alike.
#include "scene/scene_file.hpp"
#include "ui/shell/shell.hpp"
#include "ui/theme.hpp"

#include <cstdio>
#include <ctime>

namespace carom {
namespace {

constexpr std::uint64_t steps_measured = 300;

double processor_milliseconds() { return 1000.0 * static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

// Balls and boxes that fall in 25 layers into a bin.
Scene ten_thousand_bodies() {
    constexpr int side = 20;
    constexpr double pitch = 0.9;
    Scene scene;
    scene.settings.contact.e = 0.2;
    scene.bodies.push_back({{"floor"}, {Shape::plane({0, 1, 0})}});
    for (const Vec3& inwards : {Vec3(1, 0, 0), Vec3(-1, 0, 0), Vec3(0, 0, 1), Vec3(0, 0, -1)}) {
        scene.bodies.push_back(
            {{"wall" + std::to_string(scene.bodies.size())}, {Shape::plane(inwards)}, {inwards * (-pitch * side / 2)}});
    }
    for (int i = 0; i < 25 * side * side; ++i) {
        const Vec3 cell(glm::ivec3(i % side, i / (side * side), i / side % side));
        const Vec3 jitter = 0.01 * Vec3(std::sin(i), 0, std::cos(3 * i));
        const Vec3 at = pitch * (cell + Vec3(0.5 - side / 2.0, 0.7, 0.5 - side / 2.0)) + jitter;
        const Shape shape = i % 3 == 0 ? Shape::box({0.5, 0.4, 0.55}) : Shape::sphere(0.27);
        scene.bodies.push_back({{"body" + std::to_string(i)}, {shape}, {at, turn_by(100.0 * jitter)}});
    }
    return scene;
}

void measure(const Scene& scene) {
    ImGui::CreateContext();
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.DisplaySize = {1280, 720};
    io.MousePos = {600, 300};  // over the scene, so that each frame picks
    apply_theme(Theme::dark, 1, 1);

    World bare(scene.settings, scene.bodies);
    Session session;
    Workspace workspace(session);
    Shell shell(workspace, {});
    open_scene(workspace, scene);
    session.transport().play();

    double in_steps = 0;
    double in_frames = 0;
    while (bare.step_count() < steps_measured) {
        const double start = processor_milliseconds();
        ImGui::NewFrame();
        shell.draw({.seconds = scene.settings.time_step});
        ImGui::Render();
        const double middle = processor_milliseconds();
        while (bare.step_count() < session.world().step_count()) bare.step({.impacts = false});
        in_frames += middle - start;
        in_steps += processor_milliseconds() - middle;
    }
    const auto steps = static_cast<double>(bare.step_count());
    std::printf("%zu bodies, %d frames, %.0f steps: %.2f ms a step bare, %.2f ms in the window, %+.1f%%\n",
                scene.bodies.size(), ImGui::GetFrameCount(), steps, in_steps / steps, in_frames / steps,
                100 * (in_frames / in_steps - 1));
}

}  // namespace
}  // namespace carom

int main(int argc, char** argv) try {
    carom::measure(argc > 1 ? carom::read_scene(argv[1]) : carom::ten_thousand_bodies());
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
}
