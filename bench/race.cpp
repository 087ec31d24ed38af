// Writes the scenes of the race, and prints its tables as Markdown. bench/run calls it.
#include "race_quality.hpp"
#include "scene/scene_file.hpp"
#include "timed_run.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdio>
#include <span>
#include <thread>

namespace carom {
namespace {

namespace fs = std::filesystem;

fs::path scene_path(const fs::path& folder, const RaceScene& scene) { return folder / (scene.name + ".json"); }

void write_scenes(const fs::path& folder) {
    fs::create_directories(folder);
    for (const auto& scenes : {race_scenes(), scaling_scenes()}) {
        for (const RaceScene& scene : scenes) save_scene(scene_path(folder, scene), scene.make());
    }
}

void print_row(const std::vector<std::string>& cells) {
    fmt::print("| {} |\n", fmt::join(cells, " | "));
    std::fflush(stdout);
}

void print_heading(const std::string& title, const std::vector<std::string>& columns) {
    fmt::print("\n{}\n\n", title);
    print_row(columns);
    print_row(std::vector<std::string>(columns.size(), "---"));
}

struct Entrant {
    std::string program;
    double best_ms = infinity;
    std::string quality = "-";
};

// The programs take turns, so that a noisy spell falls on all of them.
std::vector<Entrant> race(const fs::path& folder, const RaceScene& scene, int threads, int rounds,
                          std::span<const std::string> programs) {
    std::vector<Entrant> entrants;
    for (const std::string& program : programs) entrants.push_back({program});
    const fs::path result = folder / "result.json";
    for (int round = 0; round < rounds; ++round) {
        for (Entrant& entrant : entrants) {
            const std::optional<TimedRun> run = timed_run(entrant.program, scene_path(folder, scene), threads, result);
            if (!run) continue;
            entrant.best_ms = std::min(entrant.best_ms, run->step_ms);
            if (round == 0) entrant.quality = judge_result(scene.kind, scene.make(), result);
        }
    }
    if (entrants[0].best_ms == infinity) throw std::runtime_error(programs[0] + " failed on " + scene.name);
    return entrants;
}

void print_speed(const fs::path& folder, int threads, int rounds, const std::string& only,
                 std::span<const std::string> programs) {
    std::vector<std::string> names{"scene"};
    for (const std::string& program : programs) names.push_back(fs::path(program).filename());
    std::vector<std::string> columns = names;
    columns.emplace_back("fastest peer / " + names[1]);
    print_heading(fmt::format("Milliseconds a step, threads: {}", threads), columns);

    std::vector<std::vector<std::string>> qualities;
    double product = 1;
    for (const RaceScene& scene : race_scenes()) {
        if (!only.empty() && only.find(scene.name) == std::string::npos) continue;
        const std::vector<Entrant> entrants = race(folder, scene, threads, rounds, programs);
        std::vector<std::string> times{scene.name};
        qualities.push_back(times);
        for (const Entrant& entrant : entrants) {
            times.push_back(entrant.best_ms < infinity ? fmt::format("{:.2f}", entrant.best_ms) : "-");
            qualities.back().push_back(entrant.quality);
        }
        const double peers_ms = std::ranges::min(std::span(entrants).subspan(1), {}, &Entrant::best_ms).best_ms;
        if (peers_ms == infinity) throw std::runtime_error("every peer failed on " + scene.name);
        const double ratio = peers_ms / entrants[0].best_ms;
        product *= ratio;
        times.push_back(fmt::format("{:.1f}", ratio));
        print_row(times);
    }
    fmt::print("\nGeometric mean: {:.1f}\n", std::pow(product, 1 / static_cast<double>(qualities.size())));
    print_heading("After five seconds (for piles, RMS speed and the balls' mean overlap)", names);
    for (const auto& row : qualities) print_row(row);
}

void print_scale(const fs::path& folder, const std::string& program) {
    const auto threads = static_cast<int>(std::max(std::thread::hardware_concurrency(), 1U));
    print_heading(fmt::format("The mixed pile at two sizes, threads: {}", threads),
                  {"bodies", "ms a step", "µs a body", "peak KB a body"});
    for (const RaceScene& scene : scaling_scenes()) {
        const std::optional<TimedRun> run =
            timed_run(program, scene_path(folder, scene), threads, folder / "result.json");
        if (!run) throw std::runtime_error(program + " failed on " + scene.name + " bodies");
        const double bodies = std::stod(scene.name);
        print_row({scene.name, fmt::format("{:.2f}", run->step_ms), fmt::format("{:.2f}", 1000 * run->step_ms / bodies),
                   fmt::format("{:.1f}", run->peak_bytes / 1000 / bodies)});
    }
}

void run_race_command(const std::vector<std::string>& words) {
    if (words.size() == 2 && words[0] == "write") return write_scenes(words[1]);
    if (words.size() == 3 && words[0] == "scale") return print_scale(words[1], words[2]);
    if (words.size() >= 7 && words[0] == "speed") {
        return print_speed(words[1], std::stoi(words[2]), std::stoi(words[3]), words[4], std::span(words).subspan(5));
    }
    throw std::runtime_error(
        "usage: carom_race write FOLDER | scale FOLDER CAROM | speed FOLDER THREADS ROUNDS SCENES CAROM PEER...");
}

}  // namespace
}  // namespace carom

int main(int argc, char** argv) {
    try {
        carom::run_race_command({argv + 1, argv + argc});
        return 0;
    } catch (const std::exception& problem) {
        std::fprintf(stderr, "%s\n", problem.what());
        return 2;
    }
}
