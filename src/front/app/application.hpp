// The window from start to end: SDL, OpenGL and ImGui around the interface.
#pragma once

#include "app/display.hpp"
#include "program/user_program.hpp"
#include "ui/workspace.hpp"

namespace carom {

struct ApplicationOptions {
    std::filesystem::path scene;  // the playground unless given
    std::optional<WindowSize> size;
    std::optional<double> scale;  // these two hold for this run, and are not remembered
    std::optional<bool> light_theme;
    bool paused = false;
    int threads = 1;
    std::optional<ProgramOptions> program;                           // whose function decides the impacts
    std::vector<std::unique_ptr<Feature> (*)(Workspace&)> features;  // that only this platform has
};

class Application {
public:
    // Throws NoWindow, or InputError if the scene cannot be opened.
    explicit Application(const ApplicationOptions& options);
    ~Application();

    // Takes events, and advances and draws if a frame is due. It never sleeps: it gives the seconds for which the
    // caller may, unless there is input. A browser calls it from its own loop.
    double tick();

    // The desktop's loop around tick(), until the user quits or `stop` says so.
    void run(bool (*stop)());

    // One frame, due or not: takes waiting events, advances the run by this much wall time, and draws.
    void frame(double seconds);
    bool has_waiting_events() const;

    // Copies unsaved work and writes the preferences now, as tick() does every second.
    void keep_work();

    Workspace& workspace();
    SDL_Window* window() const;

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace carom
