#include "fit/fit.hpp"

#include "cli/commands.hpp"
#include "cli/progress_bar.hpp"
#include "cli/scene_arguments.hpp"
#include "fit/report.hpp"
#include "render/data_files.hpp"
#include "scene/scene_file.hpp"
#include "text/files.hpp"
#include "tracks/reading.hpp"

#include <algorithm>
#include <memory>

namespace carom {
namespace {

struct FitArguments {
    SceneArguments scene;
    std::string track;
    std::vector<std::string> free;
    std::vector<std::string> maps;
    std::vector<std::string> units;
    std::optional<std::string> y;
    TrackAnswers answers;
    bool json = false;
    std::string out;
};

std::vector<std::string> split_at_commas(const std::vector<std::string>& lists) {
    std::vector<std::string> items;
    for (const std::string& list : lists) {
        for (std::size_t first = 0; first <= list.size();) {
            const std::size_t end = std::min(list.find(',', first), list.size());
            const std::string_view item = trim_spaces(std::string_view(list).substr(first, end - first));
            if (!item.empty()) items.emplace_back(item);
            first = end + 1;
        }
    }
    return items;
}

TrackAnswers answers_in(const FitArguments& arguments, const Sheet& sheet, const Scene& scene) {
    TrackAnswers answers = arguments.answers;
    for (const std::string& assignment : arguments.maps) answer_column(answers, sheet, scene, assignment);
    for (const std::string& name : split_at_commas(arguments.units)) {
        std::vector<std::string_view> names;
        for (const TrackUnit& unit : track_units()) names.push_back(unit.name);
        const TrackUnit* unit = find_track_unit(name);
        if (unit == nullptr) throw InputError({.path = "--unit"}, unknown_word_message("unit", name, names));
        answers.units[static_cast<std::size_t>(unit->kind)] = unit;
    }
    if (answers.pixels_per_metre.value_or(1) <= 0) throw InputError("--scale must be more than 0");
    if (answers.frames_per_second.value_or(1) <= 0) throw InputError("--fps must be more than 0");
    if (arguments.y && arguments.y != "up" && arguments.y != "down") throw InputError("--y must be up or down");
    if (arguments.y) answers.y_is_down = arguments.y == "down";
    return answers;
}

std::string columns_for_people(const Sheet& sheet, const Scene& scene, const TrackReading& reading) {
    constexpr std::size_t most_listed = 12;
    std::string text;
    for (std::size_t i = 0, listed = 0; i < sheet.columns.size(); ++i) {
        if (reading.uses[i].role == ColumnRole::none || listed++ > most_listed) continue;
        text += text.empty() ? "Read " : ", ";
        text += listed > most_listed
                    ? "…"
                    : in_quotes(sheet.columns[i].title) + " as " + printable(use_text(reading.uses[i], scene));
    }
    return text + (text.ends_with("…") ? "\n\n" : ".\n\n");
}

// A file of that name; or else the track of that name that comes with Carom.
std::filesystem::path track_path(const std::string& name) {
    std::error_code error;
    const std::filesystem::path own = path_from_text(name);
    const std::filesystem::path shipped = tracks_folder() / own.filename();
    const bool is_shipped = !own.has_parent_path() && !std::filesystem::exists(own, error) &&
                            std::filesystem::is_regular_file(shipped, error);
    return is_shipped ? shipped : own;
}

int fit_and_report(const FitArguments& arguments) {
    if (arguments.scene.path == "-" && arguments.track == "-")
        throw InputError("the scene and the track cannot both come from standard input");
    if (arguments.out == "-") throw InputError("--out needs a file, as the result goes to standard output");
    const std::filesystem::path track_file = track_path(arguments.track);
    check_outputs(arguments.scene.path, {arguments.out});
    check_outputs(path_text(track_file), {arguments.out});
    const Scene scene = load_scene(arguments.scene);
    if (!arguments.out.empty() && scene.lab.is_students_copy)
        throw InputError({arguments.scene.path}, "a students' copy can be fitted, but not saved with other values");
    if (!arguments.out.empty()) check_writable(path_from_text(arguments.out));
    const Sheet sheet = read_sheet(track_file);
    const TrackReading reading = read_whole_track(sheet, scene, answers_in(arguments, sheet, scene));

    FitResult result;
    try {
        std::optional<ProgressBar> bar;
        const auto show_progress = [&](int runs, int expected) {
            if (!bar) bar.emplace(expected);
            bar->draw(runs);
        };
        result =
            fit_track(scene, reading.track,
                      {split_at_commas(arguments.free), thread_count(arguments.scene), {interrupted}, show_progress});
    } catch (const FitStopped&) {
        throw Interrupted();
    }
    result.notes.insert(result.notes.end(), reading.notes.begin(), reading.notes.end());
    print_out(arguments.json ? fit_as_json(result)
                             : columns_for_people(sheet, scene, reading) + fit_for_people(result));
    if (!arguments.out.empty()) save_scene(path_from_text(arguments.out), result.scene);
    return exit_done;
}

}  // namespace

CliCommand fit_command() {
    const auto arguments = std::make_shared<FitArguments>();
    TrackAnswers& answers = arguments->answers;
    CliCommand command{.name = "fit",
                       .summary = "Hold a scene against a measured track, and find the values that fit it",
                       .examples = {"carom fit measure-a-bounce --track made-up-bounce.txt --free contact.e"},
                       .run = [arguments] { return fit_and_report(*arguments); }};
    command.options = {
        {"--track", "FILE", "Times and positions: a table from Tracker, Vernier, PASCO or anywhere, or a .trk",
         &arguments->track, true},
        {"--free", "KEY[,KEY]", "The values to find, as for --set. Without any, it only compares", &arguments->free},
        {"--map", "COLUMN=USE", "What a column is, by its heading or number: ball.x, -ball.y+1.5, t, frame or none",
         &arguments->maps},
        {"--unit", "UNIT[,UNIT]", "The file's units: m, cm, mm, in, ft; s, ms; rad, degrees", &arguments->units},
        {"--scale", "PIXELS", "The pixels in a metre, for a track in pixels", &answers.pixels_per_metre},
        {"--y", "up|down", "Which way y counts in the picture", &arguments->y},
        {"--fps", "N", "The frames in a second, for a track that counts frames", &answers.frames_per_second},
        {"--run", "NAME", "One of several runs in the file, by its name or number", &answers.run},
        {"--from", "S", "Leave out what comes before this time", &answers.from},
        {"--to", "S", "Leave out what comes after this time", &answers.to},
        {"--json", "", "Print the result as one JSON object", &arguments->json},
        {"--out", "SCENE", "Save the fitted scene", &arguments->out}};
    add_options(command, arguments->scene);
    return command;
}

}  // namespace carom
