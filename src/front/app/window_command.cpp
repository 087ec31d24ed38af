#include "app/window_command.hpp"

#include "app/application.hpp"
#include "cli/program_arguments.hpp"
#include "cli/scene_arguments.hpp"
#include "platform/job.hpp"
#include "scene/scene_file.hpp"
#include "text/files.hpp"
#include "text/numbers.hpp"
#include "text/words.hpp"

#include <cstdlib>

namespace carom {
namespace {

struct WindowArguments {
    SceneArguments scene;
    std::optional<std::string> size;
    std::optional<double> scale;
    std::optional<std::string> theme;
    bool paused = false;
    ProgramArguments program;
};

WindowSize window_size_from(const std::string& text) {
    const std::size_t cut = text.find_first_of("xX");
    const double width = parse_number(text.substr(0, cut)).value_or(0);
    const double height = cut == std::string::npos ? 0 : parse_number(text.substr(cut + 1)).value_or(0);
    if (!(width >= 800 && width <= 16384 && height >= 500 && height <= 16384)) {
        throw InputError("--size takes a width and a height from 800x500 to 16384x16384, not " + in_quotes(text));
    }
    return {static_cast<int>(width), static_cast<int>(height)};
}

ApplicationOptions options_from(const WindowArguments& arguments) {
    ApplicationOptions options{.scene = scene_path(arguments.scene.path),
                               .scale = arguments.scale,
                               .paused = arguments.paused,
                               .threads = thread_count(arguments.scene),
                               .program = program_options(arguments.program)};
    if (arguments.size) options.size = window_size_from(*arguments.size);
    if (arguments.scale && (*arguments.scale < 0.5 || *arguments.scale > 4)) {
        throw InputError("--scale must be from 0.5 to 4, not " + rounded_text(*arguments.scale));
    }
    if (arguments.theme) {
        options.light_theme = same_word(*arguments.theme, "light");
        if (!*options.light_theme && !same_word(*arguments.theme, "dark")) {
            throw InputError("--theme is dark or light, not " + in_quotes(*arguments.theme));
        }
    }
    return options;
}

int open_window(const WindowArguments& arguments) {
    const ApplicationOptions options = options_from(arguments);
    try {
        Application application(options);
        application.run(interrupted);
    } catch (const NoWindow& error) {
        // A slip in the file's name is worth knowing of even where no window could have shown the file.
        std::error_code ignored;
        if (!options.scene.empty() && !std::filesystem::exists(options.scene, ignored)) read_scene(options.scene);
        throw InputError(error.what());
    }
    // All is saved and the window has gone. A step that cannot be broken off must not keep the program alive.
    constexpr std::chrono::milliseconds last_wait(500);
    if (!abandoned_jobs_end_within(last_wait)) std::_Exit(interrupted() ? exit_interrupted : exit_done);
    throw_if_interrupted();
    return exit_done;
}

}  // namespace

CliCommand window_command() {
    const auto arguments = std::make_shared<WindowArguments>();
    CliCommand command{
        .name = "window",
        .summary = "Open the window",
        .examples = {"carom", "carom scene.json --paused --theme light --scale 1.5"},
        .options = {{"SCENE", "", "A scene file to open; the playground unless given", &arguments->scene.path},
                    {"--paused", "", "Start paused", &arguments->paused},
                    {"--size", "WxH", "Of the window, in pixels", &arguments->size},
                    {"--scale", "S", "Size of text and controls, such as 1.5 for a projector", &arguments->scale},
                    {"--theme", "NAME", "dark or light", &arguments->theme},
                    {"--threads", "N", "The number of cores unless given", &arguments->scene.threads}},
        .run = [arguments] { return open_window(*arguments); }};
    add_program_options(command, arguments->program, "Let this program's function decide the impacts");
    return command;
}

}  // namespace carom
