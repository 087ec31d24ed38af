// The keys of a scene, but for those of its bodies and its lesson. To add one, add its member to the struct and a row
// here.
#include "dynamics/impact_law.hpp"
#include "scene/key_rows.hpp"
#include "scene/mechanism_keys.hpp"
#include "scene/presets.hpp"
#include "scene/scene_file.hpp"
#include "scene/staging_keys.hpp"

namespace carom {
namespace {

KeyTable<SceneSurface> contact_keys() {
    SceneKey<SceneSurface> mu_static =
        plain_key({.name = "mu_static",
                   .range = limits::mu_static,
                   .label = "Static friction",
                   .symbol = "μ_s",
                   .help = "The coefficient of friction before sliding starts. It is at least μ, and follows μ until "
                           "you raise it.",
                   .section = KeySection::lasting_contact,
                   .slider = KeySlider{.to = 2}},
                  &SceneSurface::mu_static);
    mu_static.fallback = [](const SceneSurface& contact) { return contact.mu; };
    return key_table({
        plain_key({.name = "e",
                   .range = limits::e,
                   .label = "Restitution",
                   .symbol = "e",
                   .help = "How bouncy a hit is: the speed of parting divided by the speed of approach. At 0 there is "
                           "no bounce, and at 1 no speed is lost.",
                   .section = KeySection::law,
                   .slider = KeySlider{.left_caption = "0 no bounce", .right_caption = "1 elastic"},
                   .always_saved = true},
                  &SceneSurface::e),
        plain_key({.name = "f",
                   .range = limits::f,
                   .label = "Sliding kept",
                   .symbol = "f",
                   .help = "The share of the sliding velocity that is left afterwards. 1 slides freely, 0 grips, and "
                           "below 0 it springs back like a superball.\n"
                           "A larger f means less friction. It is not Coulomb's μ.",
                   .section = KeySection::law,
                   .slider = KeySlider{.from = -1,
                                       .left_caption = "−1 reverses",
                                       .middle_caption = "0 grips",
                                       .right_caption = "1 slides"},
                   .always_saved = true},
                  &SceneSurface::f),
        plain_key({.name = "mu",
                   .range = limits::mu,
                   .label = "Friction",
                   .symbol = "μ",
                   .help = "The coefficient of friction: friction is at most μ times the normal force or impulse.",
                   .section = KeySection::law,
                   .slider = KeySlider{.to = 2, .left_caption = "0 smooth", .right_caption = "unlimited"},
                   .always_saved = true},
                  &SceneSurface::mu),
        mu_static,
        plain_key({.name = "rolling",
                   .range = limits::rolling,
                   .label = "Rolling resistance",
                   .help = "A ball that rolls on level ground slows by this times g.",
                   .section = KeySection::lasting_contact,
                   .slider = KeySlider{.to = 0.2, .step = 0.001}},
                  &SceneSurface::rolling),
    });
}

SceneKey<Settings> law_key() {
    SceneKey<Settings> key{.info = {.name = "law",
                                    .label = "Impact law",
                                    .help = "How an impact is worked out. Lasting contact is the same under all.",
                                    .type = KeyType::word,
                                    .version = 2,
                                    .default_value = law_name(Settings().law)}};
    for (const LawKind law : all_laws) key.info.choices.push_back(law_name(law));
    key.get = [](const Settings& settings) { return law_name(settings.law); };
    key.set = [](Settings& settings, const KeyValue& name) {
        for (const LawKind law : all_laws) {
            if (law_name(law) == std::get<std::string_view>(name)) settings.law = law;
        }
    };
    return key;
}

KeyTable<Settings> make_setting_keys() {
    const auto apply_preset = [](Settings& settings, const PresetInfo& info) {
        settings = with_preset(settings, info.preset);
    };
    return key_table({
        shorthand_key({.name = "preset", .help = "Sets rotation, f and mu, before those keys are read."}, presets(),
                      +apply_preset),
        plain_key({.name = "gravity",
                   .range = limits::gravity,
                   .label = "Gravity",
                   .help = "The acceleration of free fall.",
                   .section = KeySection::simulation,
                   .always_saved = true},
                  &Settings::gravity),
        plain_key(
            {.name = "rotation",
             .label = "Rotation",
             .help = "Whether bodies can spin. When it is off, they only slide, like the particles of a textbook.",
             .always_saved = true},
            &Settings::rotation),
        law_key(),
        group_key({.name = "contact", .help = "The numbers of the contact law."},
                  keys_inside(&Settings::contact, contact_keys())),
        plain_key({.name = "time_step",
                   .range = limits::time_step,
                   .label = "Time step",
                   .help = "The length of a step. Impacts happen at their true time whatever it is.",
                   .section = KeySection::simulation},
                  &Settings::time_step),
        plain_key({.name = "rest_speed",
                   .range = limits::rest_speed,
                   .label = "Slowest bounce",
                   .help = "Bodies that meet more slowly than this stay in contact and do not bounce.",
                   .section = KeySection::lasting_contact},
                  &Settings::rest_speed),
        plain_key({.name = "sleep",
                   .label = "Skip bodies at rest",
                   .help = "Saves computing: a body at rest sleeps until it is touched or a setting changes.",
                   .section = KeySection::simulation},
                  &Settings::sleep),
    });
}

SceneKey<Scene> camera_key() {
    // A thousand times as far as a body may be put, so that any scene fits in the view.
    constexpr double farthest = 1000 * limits::position.most;
    static const KeyTable<CameraPose> keys = key_table({
        plain_key({.name = "target",
                   .range = within(-farthest, farthest, "m"),
                   .help = "The point that the camera looks at.",
                   .always_saved = true},
                  &CameraPose::target),
        plain_key({.name = "yaw",
                   .range = within(-1e9, 1e9, "degrees"),
                   .help = "The turn about the upright; with y up, 0 looks along −z.",
                   .always_saved = true},
                  &CameraPose::yaw),
        plain_key({.name = "pitch",
                   .range = within(-90, 90, "degrees"),
                   .help = "The angle above the target.",
                   .always_saved = true},
                  &CameraPose::pitch),
        plain_key({.name = "distance",
                   .range = within(1e-9, farthest, "m"),
                   .help = "How far the camera is from the target.",
                   .always_saved = true},
                  &CameraPose::distance),
        plain_key({.name = "side_view", .help = "No perspective, and along the nearest axis."}, &CameraPose::side_view),
        plain_key({.name = "up",
                   .range = within(-farthest, farthest),
                   .help = "The axis nearest to this is upright in the view. By default it follows gravity.",
                   .type = KeyType::direction},
                  &CameraPose::up),
        plain_key(
            {.name = "follow", .help = "A body's name, or \"centre_of_mass\", to keep in the middle of the view."},
            &CameraPose::follow),
    });
    SceneKey<Scene> key = group_key({.name = "camera", .help = "The view; fitted to the scene unless given."},
                                    keys_inside(&Scene::camera, keys));
    // Even an empty object makes a camera, which then stays where it is and is not fitted.
    key.read = [](Scene& scene, const Json& value) { read_object(present_part(scene.camera), keys, value); };
    key.is_saved = [](const Scene& scene) { return scene.camera.has_value(); };
    return key;
}

KeyTable<Shown> measuring_keys(const KeyTable<Shown>& earlier) {
    const auto point = [](std::string_view name, auto member, std::string_view help) {
        const Range range = within(-1000 * limits::position.most, 1000 * limits::position.most, "m");
        return plain_key({.name = name, .range = range, .help = help, .always_saved = true, .required = true}, member);
    };
    static const KeyTable<Ruler> ruler_keys =
        key_table({point("from", &Ruler::from, "The end marked 0."), point("to", &Ruler::to, "The other end.")});
    static const KeyTable<Protractor> protractor_keys =
        key_table({point("at", &Protractor::at, "The corner of the angle."),
                   point("from", &Protractor::from, "The end of the arm marked 0°."),
                   point("to", &Protractor::to, "The end of the other arm.")});
    return key_table(
        {
            plain_key({.name = "frame",
                       .label = "Seen from",
                       .help = "The frame in which motion is drawn: \"centre_of_mass\" or a body's name. By default it "
                               "is the ground's."},
                      &Shown::frame),
            plain_key({.name = "free_body_of",
                       .label = "Of",
                       .help = "The body whose free-body diagram is drawn while none is selected."},
                      &Shown::free_body_of),
            list_key({.name = "rulers", .help = "Rulers that lie in the scene.", .most_items = limits::measuring_tools},
                     &Shown::rulers, ruler_keys, JsonLayout::one_line),
            list_key({.name = "protractors",
                      .help = "Protractors that lie in the scene.",
                      .most_items = limits::measuring_tools},
                     &Shown::protractors, protractor_keys, JsonLayout::one_line),
        },
        earlier);
}

KeyTable<Shown> make_show_keys() {
    const auto toggle = [](std::string_view name, bool Shown::*member, std::string_view label, std::string_view help) {
        return plain_key({.name = name, .label = label, .help = help}, member);
    };
    const auto scale = [](std::string_view name, std::optional<double> Shown::*member, std::string_view label,
                          std::string_view unit, std::string_view help) {
        const Range range{"an arrow scale", 1e-40, 1e40, unit};  // wide enough for any mass at any speed
        return plain_key({.name = name, .range = range, .label = label, .help = help}, member);
    };
    constexpr std::string_view arrow_help = "The length of an arrow. It is fitted to the scene unless given.";
    return key_table({
        toggle("contact_points", &Shown::contact_points, "Points", "The points at which bodies touch."),
        toggle("normals", &Shown::normals, "Normal", "n: the direction straight out of the surface at each impact."),
        toggle("tangents", &Shown::tangents, "Tangent", "t: the direction in which the surfaces slip."),
        toggle("normal_impulse", &Shown::normal_impulse, "J along n",
               "jₙ: the normal impulse, the part of J that makes the bounce, in N·s."),
        toggle("tangential_impulse", &Shown::tangential_impulse, "J across n",
               "jₜ: the tangential impulse, the part of J that friction gives, in N·s."),
        toggle("total_impulse", &Shown::total_impulse, "Impulse",
               "J: the whole impulse that the solver applied, in N·s."),
        toggle("forces", &Shown::forces, "Force",
               "The whole force between bodies that stay in contact, in N. Click one to inspect it."),
        toggle("velocity", &Shown::velocity, "Velocity", "Each body's velocity, in m/s."),
        toggle("spin", &Shown::spin, "Spin", "Each body's angular velocity, in rad/s, by the right-hand rule."),
        toggle("trails", &Shown::trails, "Trails", "The paths that the bodies have just taken."),
        toggle("momentum", &Shown::momentum, "Momentum", "p = m v for each body, in kg·m/s."),
        toggle("momentum_sum", &Shown::momentum_sum, "Their sum, tip to tail",
               "The bodies' momenta tip to tail, and their total."),
        toggle("bars", &Shown::bars, "Bars before and after",
               "Bars of momentum and kinetic energy before and after the selected impact, or else the latest."),
        toggle("centre_of_mass", &Shown::centre_of_mass, "Centre of mass", "The balance point of all that moves."),
        toggle("free_body", &Shown::free_body, "Free body", "Every force on the selected body, and their sum, in N."),
        toggle("weight_parts", &Shown::weight_parts, "Weight's parts",
               "In a free-body diagram on a slope, the parts of the weight along the slope and into it."),
        toggle("names", &Shown::names, "Names", "Labels each body with its name."),
        toggle("masses", &Shown::masses, "Masses", "Labels each body with its mass."),
        toggle("speeds", &Shown::speeds, "Velocities", "Labels each body with its velocity."),
        toggle("axes", &Shown::axes, "Axes", "Numbered axes, in metres."),
        toggle("full_working", &Shown::full_working, "Full working",
               "Whether an impact opens at the full level of working even where the school level is enough."),
        scale("impulse_scale", &Shown::impulse_scale, "Impulses", "m per N·s", arrow_help),
        scale("force_scale", &Shown::force_scale, "Forces", "m per N", arrow_help),
        scale("velocity_scale", &Shown::velocity_scale, "Velocities", "m per m/s", arrow_help),
        scale("momentum_scale", &Shown::momentum_scale, "Momenta", "m per kg·m/s", arrow_help),
        scale("spin_scale", &Shown::spin_scale, "Spins", "m per rad/s", arrow_help),
        scale("direction_scale", &Shown::direction_scale, "n and t", "",
              "The length of the normal and the tangent, as a multiple of the usual."),
    });
}

KeyTable<Scene> make_scene_keys() {
    const SceneKey<Scene> version{
        .info = {.name = "version",
                 .range = within(1, scene_version),
                 .type = KeyType::number,
                 .schema = R"("enum": [1, 2, 3])"},
        .read = refuse_outside_file<Scene>,
        .write = [](JsonWriter& json, const Scene& scene) { json.whole_number(version_needed(scene)); },
        .is_saved = [](const Scene&) { return true; }};
    SceneKey<Scene> bodies = list_key({.name = "bodies", .required = true, .most_items = limits::bodies},
                                      &Scene::bodies, body_keys(), JsonLayout::one_line);
    bodies.read = refuse_outside_file<Scene>;

    const KeyTable<Scene> heading = key_table({
        version,
        plain_key({.name = "name", .help = "The scene's title."}, &Scene::name),
        plain_key({.name = "description", .help = "Shown beside the scene."}, &Scene::description),
    });
    return key_table(
        {
            camera_key(),
            group_key({.name = "show", .help = "What is drawn over the bodies."},
                      keys_inside(&Scene::shown, show_keys())),
            group_key({.name = "plot", .help = "What is plotted."},
                      keys_inside(&Scene::shown, keys_inside(&Shown::plot, plot_keys()))),
            group_key({.name = "lesson", .help = "Makes the scene a lesson."},
                      keys_inside(&Scene::lesson, lesson_keys())),
            group_key({.name = "lab", .help = "What a students' copy hides, locks and varies."},
                      keys_inside(&Scene::lab, lab_keys())),
            {.info = {.name = "sealed",
                      .help = "A students' copy, scrambled. The other keys of such a file are not read.",
                      .type = KeyType::text,
                      .schema = R"("type": "string", "pattern": "^[0-9a-f]{18,}$")"},
             .read = refuse_outside_file<Scene>},
            bodies,
        },
        keys_inside(&Scene::staging, staging_keys(), keys_inside(&Scene::settings, setting_keys(), heading)));
}

}  // namespace

const KeyTable<Scene>& scene_keys() {
    static const KeyTable<Scene> table = mechanism_keys(make_scene_keys());
    return table;
}

const KeyTable<Settings>& setting_keys() {
    static const KeyTable<Settings> table = make_setting_keys();
    return table;
}

const KeyTable<Shown>& show_keys() {
    static const KeyTable<Shown> table = measuring_keys(make_show_keys());
    return table;
}

const SceneKey<Settings>& setting_key(std::string_view path) { return existing_key(setting_keys(), path); }
const SceneKey<Shown>& show_key(std::string_view name) { return existing_key(show_keys(), name); }

}  // namespace carom
