// carom render: a picture, a strobe or a clip of a scene, with no display.
#include "cli/commands.hpp"
#include "cli/scene_arguments.hpp"
#include "platform/system.hpp"
#include "render/data_files.hpp"
#include "render/offscreen.hpp"
#include "scene/keys.hpp"
#include "scene/names.hpp"
#include "text/files.hpp"
#include "text/numbers.hpp"
#include "text/words.hpp"
#include "view/camera.hpp"
#include "view/frame_history.hpp"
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
    std::string frame;
    std::string free_body;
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

// The switches of the key "show" that draw something, and then two words of this command's own.
std::vector<std::string_view> things_to_draw() {
    std::vector<std::string_view> names;
    for (const SceneKey<Shown>& key : show_keys().rows) {
        if (key.info.type == KeyType::boolean && key.info.name != "full_working") names.push_back(key.info.name);
    }
    names.insert(names.end(), {"legend", "all"});
    return names;
}

void switch_drawing(const std::vector<std::string>& lists, bool on, Look& look) {
    const std::vector<std::string_view> names = things_to_draw();
    const auto turn = [&](std::string_view name) {
        if (name == "legend") look.legend = on;
        if (const SceneKey<Shown>* key = show_keys().find(name)) key->set(look.shown, on);
    };
    for (const std::string& list : lists) {
        for (std::size_t start = 0; start <= list.size();) {
            const std::size_t comma = std::min(list.find(',', start), list.size());
            const std::string_view named =
                names[place_among(list.substr(start, comma - start), names, "thing to draw")];
            turn(named);
            if (named == "all") {
                // Everything at once could not be read, so the aids to teaching are shown only by name.
                std::for_each(names.begin(), on ? std::ranges::find(names, "momentum") : names.end(), turn);
                turn("legend");
            }
            start = comma + 1;
        }
    }
}

// A picture that silently showed another frame or another body would mislead, so a wrong name is an error.
void choose_bodies(const RenderArguments& arguments, const Scene& scene, Shown& shown) {
    choose_frame(arguments.frame, scene, shown);
    if (arguments.free_body.empty()) return;
    const BodyDef& body = scene.bodies[body_named(scene.bodies, arguments.free_body)];
    if (!body.model.moves())
        throw InputError("--free-body needs a body that moves, and " + in_quotes(body.label.name) + " is fixed");
    shown.free_body = true;
    shown.free_body_of = body.label.name;
}

Look look_asked_for(const RenderArguments& arguments, const Scene& scene) {
    constexpr std::array<std::string_view, 3> themes{"dark", "light", "white"};
    Look look{.theme = static_cast<Theme>(place_among(arguments.theme, themes, "theme")), .shown = scene.shown};
    if (arguments.white) look.theme = Theme::white;
    switch_drawing(arguments.hide, false, look);
    switch_drawing(arguments.show, true, look);
    choose_bodies(arguments, scene, look.shown);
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

// The camera rides with a moving frame, in which what matters is where the bodies began and not how far the frame went.
void carry_along(SceneFit& fit, const Scene& scene, const Vec3& travel) {
    const World start(scene.settings, scene.bodies, scene.mechanism);
    const Bounds bounds = subject_bounds(start.models(), start.states());
    fit.bounds = {bounds.lower + travel, bounds.upper + travel};
    fit.camera.target += travel;
}

void make_picture(const Scene& scene, PictureRequest request, Look look, const RenderArguments& arguments) {
    const OffscreenContext context;
    Renderer renderer;
    Session session(scene, {.threads = thread_count(arguments.scene)});
    session.what_if().set_prediction_seconds(0);
    const Vec3 first_origin = frame_motion_now(session, look.shown).position;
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

    SceneFit fit = fit_scene(scene, picture_view_size(request.width, request.height));
    if (!frame_in_use(session, look.shown).is_ground())
        carry_along(fit, scene, frame_motion_now(session, look.shown).position - first_origin);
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
    if (!has_font()) throw InputError(std::string("the picture would have no labels, because ") + no_font_cause);
    try {
        make_picture(scene, request_asked_for(arguments, scene), look_asked_for(arguments, scene), arguments);
    } catch (const NoOpenGl& missing) {
        throw InputError(
            fmt::format("{}, so nothing can be drawn. {}. These still work: carom run, sweep, explain, check and cases",
                        missing.what(),
                        runs_on_windows ? opengl_advice_for_windows
                                        : "Mesa provides it without a graphics card (on Debian or Ubuntu: "
                                          "sudo apt install libegl1 libgl1 libgl1-mesa-dri)"));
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
          "total_impulse, forces, velocity, spin, trails, legend or all of those; and momentum, "
          "momentum_sum, bars, centre_of_mass, free_body, weight_parts, names, masses, speeds or axes",
          &arguments->show},
         {"--hide", "LIST", "Leave these out, unless --show names them", &arguments->hide},
         {"--frame", "NAME", "Draw the motion as seen from centre_of_mass, ground or a body", &arguments->frame},
         {"--free-body", "NAME", "Draw every force on this body", &arguments->free_body},
         {"--caption", "TEXT", "A line at the top left", &arguments->caption}});
    return command;
}

}  // namespace carom
