// carom render: a picture, a strobe or a clip of a scene, with no display.
#include "cli/commands.hpp"
#include "cli/scene_arguments.hpp"
#include "render/offscreen.hpp"
#include "text/files.hpp"
#include "text/numbers.hpp"
#include "text/words.hpp"
#include "view/camera.hpp"
#include "view/pictures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace carom {
namespace {

struct RenderArguments {
    SceneArguments scene;
    DurationArguments duration;
    std::string out;
    std::string size = "1280x720";
    std::string theme = "dark";
    std::string caption;
    std::vector<std::string> show;
    std::vector<std::string> hide;
    std::optional<std::int64_t> impact;
    std::optional<std::int64_t> strobe;
    std::optional<double> from;
    std::optional<double> fps;
    std::optional<double> speed;
    bool white = false;
    bool side_view = false;
};

void read_picture_size(const std::string& text, PictureRequest& request) {
    const std::string_view all = text;
    const bool has_times_sign = all.find("×") != all.npos;
    const std::size_t cut = has_times_sign ? all.find("×") : all.find_first_of("xX");
    const auto side = [&](std::string_view part) {
        const std::optional<double> number = cut == all.npos ? std::nullopt : parse_number(part);
        if (!number || *number != std::floor(*number) || std::abs(*number) > 1e9) {
            throw InputError("--size takes a width and a height in pixels, such as 1920x1080, not " + in_quotes(text));
        }
        return static_cast<int>(*number);
    };
    request.width = side(all.substr(0, cut));
    request.height = side(all.substr(cut + (has_times_sign ? 2 : 1)));
}

std::size_t place_among(std::string_view word, std::span<const std::string_view> words, std::string_view kind) {
    const auto found =
        std::find_if(words.begin(), words.end(), [&](std::string_view known) { return same_word(known, word); });
    if (found == words.end()) throw InputError(unknown_word_message(kind, word, words));
    return static_cast<std::size_t>(found - words.begin());
}

void switch_drawing(const std::vector<std::string>& lists, bool on, Look& look) {
    constexpr std::array<std::string_view, 12> names{
        "contact_points", "normals", "tangents", "normal_impulse", "tangential_impulse",
        "total_impulse",  "forces",  "velocity", "spin",           "trails",
        "legend",         "all"};
    Shown& shown = look.shown;
    const std::array switches{
        &shown.contact_points, &shown.normals, &shown.tangents, &shown.normal_impulse, &shown.tangential_impulse,
        &shown.total_impulse,  &shown.forces,  &shown.velocity, &shown.spin,           &shown.trails,
        &look.legend};
    for (const std::string& list : lists) {
        for (std::size_t start = 0; start <= list.size();) {
            const std::size_t comma = std::min(list.find(',', start), list.size());
            const std::size_t named = place_among(list.substr(start, comma - start), names, "thing to draw");
            for (std::size_t i = 0; i < switches.size(); ++i) {
                if (i == named || named == switches.size()) *switches[i] = on;
            }
            start = comma + 1;
        }
    }
}

Look look_asked_for(const RenderArguments& arguments, const Scene& scene) {
    constexpr std::array<std::string_view, 3> themes{"dark", "light", "white"};
    Look look{.theme = static_cast<Theme>(place_among(arguments.theme, themes, "theme")), .shown = scene.shown};
    if (arguments.white) look.theme = Theme::white;
    switch_drawing(arguments.hide, false, look);
    switch_drawing(arguments.show, true, look);
    return look;
}

PictureRequest request_asked_for(const RenderArguments& arguments, const Scene& scene) {
    PictureRequest request{.path = path_from_text(arguments.out), .caption = arguments.caption};
    read_picture_size(arguments.size, request);
    const std::string ending = path_text(request.path.extension());
    const bool is_clip = same_word(ending, ".gif") || same_word(ending, ".mp4");
    request.kind = is_clip ? PictureKind::clip : arguments.strobe ? PictureKind::strobe : PictureKind::still;
    const bool is_still = request.kind == PictureKind::still;
    if (is_clip && arguments.strobe) throw InputError("--strobe makes one picture, so --out must end in .png");
    if (!is_clip && (arguments.fps || arguments.speed))
        throw InputError("--fps and --speed are for a clip, so --out must end in .gif or .mp4");
    if (is_still && arguments.from)
        throw InputError("--from is for a clip or a strobe; the moment of a still picture is --seconds");
    if (!is_still && arguments.impact) throw InputError("--impact is for a still picture, not for a clip or a strobe");
    if (arguments.impact.value_or(1) < 1) throw InputError("--impact counts from 1");

    request.begin = arguments.from.value_or(0);
    if (arguments.duration.seconds || arguments.duration.steps) {
        const double whole_steps =
            static_cast<double>(steps_to_run(arguments.duration, scene)) * scene.settings.time_step;
        request.end = arguments.duration.seconds.value_or(whole_steps);
    } else if (arguments.impact) {
        request.end = 60;
    } else {
        request.end =
            is_still ? scene.lesson.picture_seconds.value_or(0) : scene.lesson.seconds.value_or(request.begin + 3);
    }
    if (arguments.strobe)
        request.flashes = static_cast<int>(std::clamp<std::int64_t>(*arguments.strobe, -1'000'000'000, 1'000'000'000));
    if (arguments.impact) request.impact = static_cast<std::uint64_t>(*arguments.impact);
    request.frames_per_second = arguments.fps;
    request.speed = arguments.speed.value_or(1);
    check_request(request);
    return request;
}

void run_session_to(Session& session, double time) {
    while (!move_towards(session, time)) throw_if_interrupted();
}

void stop_at_impact(Session& session, std::uint64_t number, double latest) {
    while (session.world().impact_count() < number && session.time() < latest) {
        run_session_to(session, session.time() + session.settings().time_step);
    }
    if (session.world().impact_count() < number) {
        throw InputError(fmt::format("there is no impact {}: the first {} s have {}", number, rounded_text(latest),
                                     session.world().impact_count()));
    }
    if (!session.record().impact(number))
        throw InputError(fmt::format("impact {} is one of too many in its step to be kept", number));
    session.transport().seek_impact(number);
    session.finish();
}

// Where the scene has no camera, the view takes in both its first seconds and where the bodies are by the end.
void frame_the_end(CameraPose& camera, const SceneFit& fit, const Session& session, const PictureRequest& request) {
    const auto size = [](const Bounds& bounds) { return glm::distance(bounds.lower, bounds.upper); };
    const Bounds end = subject_bounds(session.world().models(), session.states());
    Bounds bounds = merged(fit.bounds, end);
    if (size(bounds) > 4 * size(fit.bounds) && request.kind != PictureKind::strobe) {
        bounds = request.kind == PictureKind::still ? end : fit.bounds;
    }
    frame_bounds(camera, bounds, picture_view_size(request.width, request.height));
    camera.distance = std::max(camera.distance, camera.side_view ? 0.7 * fit.camera.distance : fit.camera.distance);
}

void make_picture(const Scene& scene, PictureRequest request, Look look, const RenderArguments& arguments) {
    const OffscreenContext context;
    Renderer renderer;
    Session session(scene, {.threads = thread_count(arguments.scene)});
    session.what_if().set_prediction_seconds(0);
    if (request.impact) {
        stop_at_impact(session, *request.impact, request.end);
    } else if (request.kind == PictureKind::still || !scene.camera) {
        run_session_to(session, request.end);
    }
    // However long ago the last impact was, a still picture shows it.
    if (const NumberedImpact* last = session.record().impact(session.record().impacts_passed());
        last && request.kind == PictureKind::still) {
        request.linger = std::max(request.linger, 2 * (session.time() - last->record.time));
    }

    const SceneFit fit = fit_scene(scene, picture_view_size(request.width, request.height));
    look.fitted = fit.scales;
    look.camera = fit.camera;
    look.camera.side_view = look.camera.side_view || arguments.side_view;
    if (!scene.camera) frame_the_end(look.camera, fit, session, request);
    PictureJob job(renderer, session, look, request);
    while (job.advance()) throw_if_interrupted();
}

int render_scene(const RenderArguments& arguments) {
    if (arguments.out.empty()) throw InputError("--out needs the name of a file");
    check_outputs(arguments.scene.path, {arguments.out});
    const Scene scene = load_scene(arguments.scene);
    try {
        make_picture(scene, request_asked_for(arguments, scene), look_asked_for(arguments, scene), arguments);
    } catch (const NoOpenGl& missing) {
        throw InputError(
            fmt::format("{}, so nothing can be drawn. Mesa provides it without a graphics card (on Debian or Ubuntu: "
                        "sudo apt install libegl1 libgl1 libgl1-mesa-dri). These still work: carom run, sweep, "
                        "explain, check and cases",
                        missing.what()));
    } catch (const OutputError&) {
        throw;
    } catch (const InputError&) {
        throw;
    } catch (const std::runtime_error& lacking) {
        throw InputError(lacking.what());  // no ffmpeg or no shaders: the user's to mend, and no fault of the program
    }
    return exit_done;
}

}  // namespace

CliCommand render_command() {
    const auto arguments = std::make_shared<RenderArguments>();
    CliCommand command{
        .name = "render",
        .summary = "Save a picture, a strobe picture or a clip of a scene, with no display",
        .examples = {"carom render off-centre-hit --out hit.png --impact 1 --size 1920x1080 --white",
                     "carom render superball --out strobe.png --seconds 1 --strobe 15 --side-view",
                     "carom render backspin --out slow.mp4 --seconds 1.5 --speed 0.25 --show velocity,spin"},
        .run = [arguments] { return render_scene(*arguments); }};
    add_options(command, arguments->scene);
    add_options(command, arguments->duration);
    command.options.insert(
        command.options.end(),
        {{"--out", "FILE", "A .png for a picture; a .gif or .mp4 for a clip, which needs ffmpeg", &arguments->out,
          true},
         {"--size", "WxH", "In pixels; 1280x720 unless given", &arguments->size},
         {"--impact", "K", "Stop at the K-th impact, and label it with its values", &arguments->impact},
         {"--strobe", "N", "Lay N evenly spaced moments over one another", &arguments->strobe},
         {"--from", "S", "When a clip or a strobe begins; 0 unless given", &arguments->from},
         {"--fps", "N", "Frames a second; 25 for a GIF and 30 for an MP4 unless given", &arguments->fps},
         {"--speed", "X", "Of a clip; 0.25 is slow motion", &arguments->speed},
         {"--theme", "NAME", "dark, light or white", &arguments->theme},
         {"--white", "", "On white, for slides; the same as --theme white", &arguments->white},
         {"--side-view", "", "From the side, without perspective", &arguments->side_view},
         {"--show", "LIST",
          "Also draw these: contact_points, normals, tangents, normal_impulse, tangential_impulse, "
          "total_impulse, forces, velocity, spin, trails, legend or all",
          &arguments->show},
         {"--hide", "LIST", "Leave these out, unless --show names them", &arguments->hide},
         {"--caption", "TEXT", "A line at the top left", &arguments->caption}});
    return command;
}

}  // namespace carom
