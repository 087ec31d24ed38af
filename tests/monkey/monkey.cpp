// Sends seeded random input to the real application, and checks after each action that the run is still sound.
//   monkey SEED ACTIONS [MOST_BODIES]
// Frames take their time from a fixed clock, but threads and time slices do not, so a seed repeats a run only roughly.
#include "monkey/hands.hpp"
#include "scene/scene_file.hpp"
#include "session/session.hpp"
#include "ui/editor/part_panels.hpp"
#include "ui/editor/part_wording.hpp"

#include <SDL.h>
#include <imgui.h>
#ifdef CAROM_CHECKS_LEAKS
#include <sanitizer/lsan_interface.h>
#endif

#include <algorithm>
#include <fstream>
#include <iostream>
#include <random>
#include <sstream>

namespace carom {
namespace {

struct KeyChord {
    SDL_Keycode key = 0;
    int modifiers = 0;
};

constexpr int with_ctrl = KMOD_LCTRL;
constexpr int with_shift = KMOD_LSHIFT;

constexpr KeyChord time_keys[] = {{SDLK_SPACE}, {SDLK_SPACE},      {'.'}, {','}, {'n'}, {'n'}, {'n', with_shift},
                                  {'r'},        {'r', with_shift}, {'p'}};
constexpr KeyChord undo_keys[] = {{'z', with_ctrl}, {'z', with_ctrl}, {'y', with_ctrl}};
constexpr KeyChord edit_keys[] = {
    {'b'}, {'b', with_shift}, {'d', with_ctrl}, {SDLK_DELETE}, {'a', with_ctrl}, {'m'}, {'t'}, {'s'}, {'g'}, {'d'},
    {'x'}, {SDLK_F2},         {'g', with_ctrl}};
constexpr SDL_Keycode other_keys[] = {
    SDLK_ESCAPE, SDLK_RETURN, SDLK_TAB, SDLK_UP, SDLK_DOWN, SDLK_PAGEUP, SDLK_PAGEDOWN, SDLK_F1, SDLK_BACKSPACE,
    '=',         '-',         '0',      '1',     '2',       '3'};
constexpr std::string_view typed_values[] = {"0",    "1",    "0.5",     "-1",   "3",   "0.01", "12",
                                             "1000", "1e-9", "1e300",   "-0",   "nan", "inf",  "unlimited",
                                             "2,5",  " ",    "%s%n##x", "球 é", "ball"};

void require(bool holds, const std::string& otherwise) {
    if (!holds) throw std::runtime_error(otherwise);
}

class Monkey {
public:
    Monkey(Application& application, const Cage& cage, unsigned seed, std::size_t most_bodies)
        : cage_(cage),
          workspace_(application.workspace()),
          session_(workspace_.session),
          hands_(application, cage),
          random_(seed),
          most_bodies_(most_bodies),
          log_(cage.folder / "actions.log") {
        hands_.frame();
    }

    void act();
    void check();
    void print_summary() const;

private:
    bool chance(double share) { return between(0, 1) < share; }
    double between(double low, double high) { return low + (high - low) * static_cast<double>(random_()) / 0x1p32; }
    template <typename Items>
    const auto& one_of(const Items& items) {
        return items[random_() % std::size(items)];
    }
    Vec2 any_place();
    std::string any_control(std::string_view with = {});

    void note(const std::string& kind, const std::string& detail = {});
    void press(const KeyChord& chord);
    void drag(const Vec2& from, double reach, int button = SDL_BUTTON_LEFT);
    void use_control(const std::string& control);
    void check_rewind();
    void check_saving() const;

    const Cage& cage_;
    Workspace& workspace_;
    Session& session_;
    Hands hands_;
    std::mt19937 random_;
    std::size_t most_bodies_;
    std::ofstream log_;
    std::map<std::string, int> counts_;
    std::map<std::string, int> controls_used_;
};

Vec2 Monkey::any_place() {
    double width = 0;
    double height = 0;
    std::istringstream(hands_.shown("window")) >> width >> height;
    return {between(0, width), between(0, height)};
}

// Of a few drawn by lot, the one used least, so that controls in rarely open menus and dialogs get their turn.
std::string Monkey::any_control(std::string_view with) {
    std::vector<std::string> names = hands_.controls();
    std::erase_if(names, [&](const std::string& name) { return name.find(with) == std::string::npos; });
    if (names.empty()) return {};
    std::string chosen = one_of(names);
    for (int draw = 0; draw < 4; ++draw) {
        const std::string& other = one_of(names);
        if (controls_used_[other] < controls_used_[chosen]) chosen = other;
    }
    ++controls_used_[chosen];
    return chosen;
}

void Monkey::note(const std::string& kind, const std::string& detail) {
    ++counts_[kind];
    log_ << kind << ' ' << detail << " | " << session_.scene().name << " at " << session_.time() << '\n' << std::flush;
}

void Monkey::press(const KeyChord& chord) {
    log_ << "  key " << SDL_GetKeyName(chord.key) << ' ' << chord.modifiers << '\n' << std::flush;
    hands_.press(chord.key, chord.modifiers);
}

// Now and then a key comes in the middle, which is where state is most easily left dangling.
void Monkey::drag(const Vec2& from, double reach, int button) {
    hands_.move(from);
    hands_.button(button, true);
    for (auto moves = 1 + random_() % 4; moves > 0; --moves) {
        hands_.move(hands_.mouse() + Vec2(between(-reach, reach), between(-reach, reach) / 2));
        if (chance(0.05)) hands_.wheel(chance(0.5) ? 2 : -2);
        if (chance(0.04)) press(one_of(time_keys));
        if (chance(0.03)) press(one_of(undo_keys));
        if (chance(0.03)) press(one_of(edit_keys));
        if (chance(0.02)) press({SDLK_ESCAPE});
        if (chance(0.01)) hands_.drop(one_of(cage_.files));
    }
    hands_.button(button, false);
}

void Monkey::use_control(const std::string& control) {
    const Vec2 place = hands_.place_of(control) + Vec2(between(-0.45, 0.45) * hands_.width_of(control), 0);
    if (chance(0.25)) {
        drag(place, 80);
        return;
    }
    hands_.click(place);
    hands_.frame();
    if (!ImGui::GetIO().WantTextInput) return;
    const std::string_view value = one_of(typed_values);
    note("typed value", std::string(value));
    press({'a', with_ctrl});
    hands_.type(value);
    if (chance(0.9)) press({SDLK_RETURN});
}

void Monkey::act() {
    double lot = between(0, 100);
    const auto share = [&](double percent) { return (lot -= percent) < 0; };
    const auto aim_at = [&](const std::string& kind, std::string_view with) {
        std::string control = any_control(with);
        note(kind, control);
        return control;
    };
    if (hands_.browser_is_open()) {
        note("file dialog");
        const std::filesystem::path own = cage_.saves / ("saved " + std::to_string(random_() % 3));
        hands_.answer_browser(chance(0.2) ? "" : chance(0.7) ? own : one_of(cage_.files));
    } else if (hands_.shown("dialog") == "1" && chance(0.3)) {
        note("escape");
        press({SDLK_ESCAPE});
    } else if (session_.world().body_count() > 2 * most_bodies_ && hands_.shown("dialog") != "1") {
        note("load");  // past any question, as a crowd under sanitizers would take all the time
        open_scene_file(workspace_, one_of(cage_.files));
    } else if (share(28) || hands_.shown("dialog") == "1") {
        use_control(aim_at("control", ""));
    } else if (share(3)) {
        note("new joint");
        begin_placing(workspace_, random_() % part_wordings.size());
        for (int end = 0; end < 2; ++end)
            hands_.click(chance(0.7) ? hands_.place_of(any_control("body ")) : any_place());
    } else if (share(2)) {
        hands_.click(hands_.place_of(aim_at("joint click", "part ")));
    } else if (share(12)) {
        drag(hands_.place_of(aim_at("body drag", "body ")), 120);
    } else if (share(4)) {
        drag(hands_.place_of(aim_at("handle drag", "handle")), 60);
    } else if (share(5)) {
        note("slider drag");
        drag(hands_.place_of(chance(0.5) ? "e" : chance(0.5) ? "f" : "μ"), 90);
    } else if (share(6)) {
        drag(hands_.place_of(aim_at("scrub", chance(0.5) ? "tick " : "timeline ")), 150);
    } else if (share(12)) {
        note("time key");
        press(one_of(time_keys));
    } else if (share(7)) {
        note("undo or redo");
        const KeyChord chord = one_of(undo_keys);
        for (auto times = 1 + random_() % 3; times > 0; --times) press(chord);
    } else if (share(6)) {
        note("edit key");
        press(one_of(edit_keys));
    } else if (share(3)) {
        note("any key");
        const SDL_Keycode key = chance(0.5) ? one_of(other_keys) : static_cast<SDL_Keycode>('a' + random_() % 26);
        press({key, (chance(0.4) ? with_ctrl : 0) | (chance(0.2) ? with_shift : 0) | (chance(0.1) ? KMOD_LALT : 0)});
    } else if (share(4)) {
        note("drag anywhere");
        hands_.hold_modifiers(chance(0.2) ? with_ctrl : chance(0.2) ? with_shift : 0);
        drag(any_place(), 500, static_cast<int>(1 + random_() % 3));
        hands_.hold_modifiers(0);
    } else if (share(2)) {
        note("wheel");
        hands_.move(any_place());
        hands_.wheel(static_cast<int>(between(-20, 20)));
    } else if (share(2)) {
        note("load");
        hands_.drop(one_of(cage_.files));
    } else if (share(1)) {
        note("resize");
        const bool is_odd = chance(0.3);
        hands_.resize(static_cast<int>(is_odd ? between(1, 900) : between(1100, 1500)),
                      static_cast<int>(is_odd ? between(1, 600) : between(650, 900)));
    } else if (share(2)) {
        note("wait");
        for (int frame = 0; frame < 15; ++frame) hands_.frame();
    } else {
        check_rewind();
        check_saving();
    }
}

// Goes back a while and then forwards step by step, which uses no snapshot on the way.
void Monkey::check_rewind() {
    note("rewind check");
    session_.finish();
    session_.transport().step_forward();
    session_.finish();
    const std::uint64_t step = session_.world().step_count();
    const Scene before = session_.scene_at_moment();
    session_.transport().seek(session_.time() - between(10, 120) * session_.settings().time_step);
    session_.finish();
    while (session_.world().step_count() < step) {
        session_.transport().step_forward();
        while (session_.transport().seeking()) session_.update(0);
    }
    session_.transport().seek(session_.world().time());
    session_.finish();
    require(session_.scene_at_moment() == before, "rewinding and replaying gave other bits");
    hands_.frame();
}

void Monkey::check_saving() const {
    const std::string text = scene_text(session_.scene_at_start());
    require(scene_text(parse_scene(text, "the edited scene")) == text, "the edited scene does not load back");
}

void Monkey::check() {
    for (BodyId id = 0; id < session_.states().size(); ++id) {
        const BodyState& state = session_.states()[id];
        const double sum = glm::length(state.position) + glm::length(state.orientation) + glm::length(state.velocity) +
                           glm::length(state.angular_velocity);
        require(!session_.exists(id) || std::isfinite(sum), "a body's state is not finite");
    }
    require(std::isfinite(glm::length(workspace_.camera.target) + workspace_.camera.distance), "the camera is lost");
    require(session_.time() >= session_.transport().begin_time() && session_.time() <= session_.transport().end_time(),
            "time is out of range");
    require(session_.history_bytes() <= SessionOptions().history_bytes, "history is over its limit");
}

void Monkey::print_summary() const {
    const auto used = std::ranges::count_if(controls_used_, [](const auto& entry) { return entry.second > 0; });
    std::cout << hands_.frames() << " frames, " << used << " different controls";
    for (const auto& [kind, count] : counts_) std::cout << ", " << kind << ' ' << count;
    std::cout << '\n' << std::flush;
}

}  // namespace
}  // namespace carom

int main(int argc, char** argv) try {
    using namespace carom;
    if (argc < 3) throw std::runtime_error("usage: monkey SEED ACTIONS [MOST_BODIES]");
    const auto seed = static_cast<unsigned>(std::stoul(argv[1]));
    const unsigned long actions = std::stoul(argv[2]);
    const std::size_t most_bodies = argc > 3 ? std::stoul(argv[3]) : 40;
    const Cage cage = build_cage(most_bodies);
    std::cout << "monkey: seed " << seed << "; if it fails, see " << (cage.folder / "actions.log").string() << '\n'
              << std::flush;
    {
        Application application({.size = WindowSize{1280, 720}, .threads = 2});
        Monkey monkey(application, cage, seed, most_bodies);
        for (unsigned long action = 0; action < actions; ++action) {
            monkey.act();
            monkey.check();
        }
        std::cout << "monkey: passed " << actions << " actions: ";
        monkey.print_summary();
#ifdef CAROM_CHECKS_LEAKS
        // Now, and not at exit: once the OpenGL driver is unloaded, all that it kept would count as leaked.
        __lsan_do_leak_check();
#endif
    }
    std::filesystem::remove_all(cage.folder);
    return 0;
} catch (const std::exception& error) {
    std::cerr << "monkey: " << error.what() << '\n';
    return 1;
}
