#include "app/application.hpp"

#include "app/event_queue.hpp"
#include "core/assert.hpp"
#include "platform/environment.hpp"
#include "platform/system.hpp"
#include "platform/temporary_folder.hpp"
#include "render/data_files.hpp"
#include "render/opengl.hpp"
#include "render/renderer.hpp"
#include "text/files.hpp"
#include "text/numbers.hpp"
#include "ui/program/your_function.hpp"
#include "ui/status.hpp"
#include "ui/stopwatch.hpp"
#include "ui/theme.hpp"

#include <SDL.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <fstream>
#include <thread>
#include <utility>

namespace carom {
namespace {

constexpr int frames_to_settle = 3;     // ImGui sizes some things by what they held in the frame before
constexpr double tooltip_wait = 0.55;   // s after the last input at which a tooltip may be due
constexpr double longest_frame = 0.25;  // s of wall time that one frame may catch up
constexpr double chore_interval = 1;    // s between looks at files, preferences and the screen

// Where swapping does not wait for the screen, frames closer than this share of its period would never be seen.
constexpr double shortest_frame_share = 0.9;

std::optional<WindowSize> remembered_size(const Preferences& preferences) {
    const auto width = preferences.layout.find("window_width");
    const auto height = preferences.layout.find("window_height");
    if (width == preferences.layout.end() || height == preferences.layout.end()) return std::nullopt;
    if (!(width->second > 0 && width->second < 16384 && height->second > 0 && height->second < 16384))
        return std::nullopt;
    return WindowSize{static_cast<int>(width->second), static_cast<int>(height->second)};
}

// Under the test clock each frame waits for its steps, so that what it shows does not depend on the machine.
bool has_test_clock() { return environment_text("CAROM_TEST_CLOCK") == "1"; }

// Budgets keep real steps short, so a test asks for a long one. It lasts until it is abandoned, and comes only once.
StepOptions step_options() {
    StepOptions options{.in_background = !has_test_clock()};
    const std::optional<double> step = parse_number(environment_text("CAROM_TEST_LONG_STEP"));
    if (!step || !options.in_background || !jobs_have_threads()) return options;
    const auto has_come = std::make_shared<std::atomic<bool>>(false);
    options.before_step = [step = *step, has_come](const World& world, const AbandonFlag& abandoned) {
        if (static_cast<double>(world.step_count()) != step || has_come->exchange(true)) return;
        while (!abandoned) std::this_thread::sleep_for(std::chrono::milliseconds(5));
    };
    return options;
}

// While text input is on, an input method takes the letter keys for itself.
void take_text_input(bool is_wanted) {
    if (is_wanted == (SDL_IsTextInputActive() == SDL_TRUE)) return;
    is_wanted ? SDL_StartTextInput() : SDL_StopTextInput();
}

double clock_seconds() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace

struct ImGuiLifetime {
    explicit ImGuiLifetime(const Display& display) {
        ImGui::CreateContext();
        ImGui::GetIO().IniFilename = nullptr;
        ImGui::GetIO().LogFilename = nullptr;
        start_backends(display.window(), display.context());
    }
    ImGuiLifetime(const ImGuiLifetime&) = delete;
    ImGuiLifetime& operator=(const ImGuiLifetime&) = delete;
    ~ImGuiLifetime() {
        stop_backends();
        ImGui::DestroyContext();
    }
};

struct Application::Parts {
    explicit Parts(const ApplicationOptions& given)
        : options(given),
          loaded(load_preferences(config_folder())),
          display(given.size, remembered_size(loaded.preferences)),
          imgui(display),
          session({}, {.threads = given.threads, .steps = step_options()}),
          workspace(session) {}

    void open_first_scene();
    void apply_look();
    void show_title();
    void show_frame() const;
    void write_status();
    void keep_preferences();
    void do_chores();
    bool is_hidden() const { return (SDL_GetWindowFlags(display.window()) & SDL_WINDOW_MINIMIZED) != 0; }
    double next_frame_at() const;
    float density() const;

    ApplicationOptions options;
    LoadedPreferences loaded;  // as they are in their file
    Display display;
    ImGuiLifetime imgui;
    Renderer renderer;
    Session session;
    Workspace workspace;
    std::optional<Shell> shell;
    EventQueue events;

    std::filesystem::path status_file;
    std::string title;
    bool fonts_changed = false;
    int frames_owed = frames_to_settle;
    double frames_drawn = 0;
    bool was_playing = false;  // in the last frame

    // By clock_seconds().
    double last_frame = clock_seconds();
    double chores_due = last_frame + chore_interval;
    double tooltip_due = infinity;
};

float Application::Parts::density() const {
    const int points = std::max(1, display.size().width);
    return static_cast<float>(std::max(1, display.pixels().width)) / static_cast<float>(points);
}

void Application::Parts::apply_look() {
    const WindowSize size = display.size();
    const double wanted = workspace.preferences.ui_scale > 0 ? workspace.preferences.ui_scale : display.natural_scale();
    // Larger than this, the panels would leave no room for the scene.
    const double most = std::max(1.0, std::floor(std::min(size.width / 960.0, size.height / 540.0) * 4) / 4);
    workspace.view.scale = std::clamp(wanted, 0.5, std::min(most, 4.0));
    if (workspace.is_presenting) workspace.view.scale = presenting_scale(size.width, size.height);
    fonts_changed |= apply_theme(workspace.theme(), static_cast<float>(workspace.view.scale), std::max(1.0F, density()),
                                 workspace.is_presenting);
}

void Application::Parts::open_first_scene() {
    apply_look();
    shell->fit_view({static_cast<float>(display.size().width), static_cast<float>(display.size().height)});
    const std::vector<Message> earlier = std::exchange(workspace.messages, {});
    if (!options.paused) session.transport().play();
    if (options.scene.empty()) {
        open_scene_file(workspace, scenes_folder() / "playground.json");
    } else {
        request_open(workspace, options.scene);
        for (const Message& message : workspace.messages) {
            if (message.tone == Tone::error) throw InputError(message.detail);
        }
    }
    workspace.messages.insert(workspace.messages.end(), earlier.begin(), earlier.end());
    if (options.program) start_your_function(workspace, *options.program);
}

void Application::Parts::show_title() {
    const std::string& name = session.scene().name;
    std::string wanted = name.empty() ? path_text(workspace.scene_path.filename()) : name;
    if (wanted.empty()) wanted = "Untitled";
    wanted += session.editor().unsaved() ? " • — Carom" : " — Carom";
    if (wanted == title) return;
    title = wanted;
    display.set_title(title);
}

void Application::Parts::show_frame() const {
    const WindowSize pixels = display.pixels();
    glViewport(0, 0, pixels.width, pixels.height);
    glClearColor(0, 0, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    draw_imgui();
    SDL_GL_SwapWindow(display.window());
}

void Application::Parts::write_status() {
    Status status;
    const InputState& input = events.state();
    status.number("frame", frames_drawn);
    status.number("frames_owed", frames_owed + (events.empty() ? 0 : 1));
    status.number("button_releases", events.releases_taken());
    status.vector("mouse",
                  {input.mouse.x, input.mouse.y, input.buttons[0] + 2 * input.buttons[1] + 4 * input.buttons[2]});
    status.vector("window", {display.size().width, display.size().height, 0});
    status.text("title", title);
    status.flag("text_input", SDL_IsTextInputActive() == SDL_TRUE);
    status.flag("minimised", is_hidden());
    shell->report(status);

    // Renamed into place, so that a reader never sees half of it.
    std::filesystem::path draft = status_file;
    draft += ".new";
    std::ofstream(draft, std::ios::binary) << status.lines();
    std::error_code ignored;
    std::filesystem::rename(draft, status_file, ignored);
}

void Application::Parts::keep_preferences() {
    Preferences kept = workspace.preferences;
    if (options.scale == kept.ui_scale) kept.ui_scale = loaded.preferences.ui_scale;
    if (options.light_theme == kept.light_theme) kept.light_theme = loaded.preferences.light_theme;
    const bool is_ordinary =
        (SDL_GetWindowFlags(display.window()) & (SDL_WINDOW_MAXIMIZED | SDL_WINDOW_FULLSCREEN)) == 0;
    if (is_ordinary && !options.size) {
        kept.layout["window_width"] = workspace.preferences.layout["window_width"] = display.size().width;
        kept.layout["window_height"] = workspace.preferences.layout["window_height"] = display.size().height;
    }
    if (kept == loaded.preferences) return;
    loaded.preferences = kept;
    const std::string problem = save_preferences(config_folder(), kept);
    if (!problem.empty() && std::exchange(loaded.problem, problem) != problem) tell(workspace, problem, Tone::warning);
}

void Application::Parts::do_chores() {
    const double asked_before = workspace.next_frame_in;
    for (const auto& feature : workspace.features) feature->tick();
    // A question that no input led to is hidden in its first frame, while ImGui measures it.
    if (workspace.next_frame_in < asked_before) frames_owed = frames_to_settle + 1;
    const double scale_before = display.natural_scale();
    display.look_at_screen();
    if (display.natural_scale() != scale_before) frames_owed = frames_to_settle;
    keep_preferences();
    chores_due = clock_seconds() + chore_interval;
}

double Application::Parts::next_frame_at() const {
    const double earliest = last_frame + shortest_frame_share * display.frame_seconds();
    if (!events.empty()) return earliest;
    // A run waits while nobody can see it. Other work that asks for frames, such as saving a clip, goes on.
    if (is_hidden() && was_playing) return infinity;
    return frames_owed > 0 ? earliest : std::max(earliest, last_frame + workspace.next_frame_in);
}

Application::Application(const ApplicationOptions& options) : parts_(std::make_unique<Parts>(options)) {
    Parts& app = *parts_;
    Workspace& workspace = app.workspace;
    workspace.renderer = &app.renderer;
    workspace.preferences = app.loaded.preferences;
    workspace.preferences.ui_scale = options.scale.value_or(workspace.preferences.ui_scale);
    workspace.preferences.light_theme = options.light_theme.value_or(workspace.preferences.light_theme);
    if (!app.loaded.problem.empty()) tell(workspace, app.loaded.problem, Tone::warning);
    if (!has_font())
        tell(workspace, std::string("The scene has no labels, because ") + no_font_cause + ".", Tone::warning);
    app.status_file = path_in_environment("CAROM_STATUS_FILE");
    if (!app.status_file.empty()) start_naming_controls();
    if (has_test_clock()) app.events.use_test_clock();
    for (const auto make : options.features) workspace.features.push_back(make(workspace));
    app.shell.emplace(workspace, std::vector<Action>{{.menu = Menu::view,
                                                      .order = 40,
                                                      .label = "Full screen",
                                                      .key = "F11",
                                                      .run = [&app] { app.display.toggle_fullscreen(); },
                                                      .checked = [&app] { return app.display.is_fullscreen(); }}});
    clear_abandoned_drafts(config_folder());
    clear_abandoned_temporary_folders();
    app.open_first_scene();
    SDL_ShowWindow(app.display.window());
}

Application::~Application() = default;

void Application::frame(double seconds) {
    CAROM_ASSERT(seconds >= 0);
    Parts& app = *parts_;
    app.events.collect(0);
    TakenEvents taken = app.events.take();
    taken.input.seconds = taken.test_seconds.value_or(seconds);
    app.frames_owed = taken.any ? frames_to_settle - 1 : std::max(0, app.frames_owed - 1);
    if (taken.any) app.tooltip_due = clock_seconds() + tooltip_wait;
    app.workspace.next_frame_in = infinity;
    if (taken.asks_to_quit) request_quit(app.workspace);

    app.apply_look();
    start_backend_frame(std::exchange(app.fonts_changed, false), app.events.state());
    // The back end gives a minimised window no size, and the panels would fold to fit that.
    const WindowSize size = app.display.size();
    if (app.is_hidden()) ImGui::GetIO().DisplaySize = {static_cast<float>(size.width), static_cast<float>(size.height)};
    if (runs_in_browser) ImGui::GetIO().DisplayFramebufferScale = {app.density(), app.density()};
    ImGui::NewFrame();
    app.shell->draw(taken.input);
    take_text_input(is_typing());
    ImGui::Render();

    // A swap may wait until the window can be seen again.
    if (!app.is_hidden()) app.show_frame();
    app.show_title();
    ++app.frames_drawn;
    if (!app.status_file.empty()) app.write_status();
}

double Application::tick() {
    Parts& app = *parts_;
    app.events.collect(0);
    if (clock_seconds() >= app.chores_due) app.do_chores();
    const double now = clock_seconds();
    if (now >= app.tooltip_due) {
        app.tooltip_due = infinity;
        app.frames_owed = std::max(app.frames_owed, frames_to_settle - 1);
    }
    if (now >= app.next_frame_at()) {
        const double elapsed = now - std::exchange(app.last_frame, now);
        if (app.was_playing) smooth(app.workspace.profile.interval, 1000 * elapsed);
        // Time spent asleep is not time for the run to make up.
        frame(app.was_playing && !app.is_hidden() ? std::min(elapsed, longest_frame) : app.display.frame_seconds());
        app.was_playing = app.session.transport().playing();
    }
    if (app.workspace.is_quitting) {
        app.keep_preferences();
        return 0;
    }
    return std::max(0.0, std::min({app.next_frame_at(), app.tooltip_due, app.chores_due}) - clock_seconds());
}

void Application::run(bool (*stop)()) {
    while (!parts_->workspace.is_quitting && !stop()) parts_->events.collect(tick());
    // Nobody is there to answer a question, but the request has unsaved work copied, to be offered at the next start.
    if (!parts_->workspace.is_quitting) request_quit(parts_->workspace);
    parts_->keep_preferences();
}

void Application::keep_work() { parts_->do_chores(); }

bool Application::has_waiting_events() const { return !parts_->events.empty(); }

Workspace& Application::workspace() { return parts_->workspace; }

SDL_Window* Application::window() const { return parts_->display.window(); }

}  // namespace carom
