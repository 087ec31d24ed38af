#include "scene/members.hpp"

#include "scene/names.hpp"
#include "scene/presets.hpp"
#include "text/words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

namespace carom {
namespace {

struct OtherWord {
    std::string_view written;
    std::string_view key;
};

// Read as the key.
constexpr std::array<OtherWord, 4> key_synonyms{
    {{"restitution", "e"}, {"colour", "color"}, {"\u03bc", "mu"}, {"\u00b5", "mu"}}};

// Other programs' words, which may not mean just the same, and so are only pointed to the key.
constexpr std::array<OtherWord, 18> key_hints{{{"type", "shape"},
                                               {"spin", "angular_velocity"},
                                               {"omega", "angular_velocity"},
                                               {"speed", "velocity"},
                                               {"linear_velocity", "velocity"},
                                               {"rotation", "orientation"},
                                               {"weight", "mass"},
                                               {"density", "mass"},
                                               {"fixed", "static"},
                                               {"center", "position"},
                                               {"centre", "position"},
                                               {"half_extents", "size"},
                                               {"bounciness", "e"},
                                               {"elasticity", "e"},
                                               {"static_friction", "mu_static"},
                                               {"dt", "time_step"},
                                               {"objects", "bodies"},
                                               {"title", "name"}}};

constexpr auto comment_keys = word_list("comment", "$comment", "//", "$schema");

std::optional<std::size_t> position_among(std::string_view word, std::span<const std::string_view> words) {
    auto found = std::find(words.begin(), words.end(), word);
    if (found == words.end())
        found = std::find_if(words.begin(), words.end(), [&](auto other) { return same_word(word, other); });
    return found == words.end() ? std::nullopt : std::optional<std::size_t>(found - words.begin());
}

std::string key_meant(std::string_view written, std::span<const OtherWord> others) {
    const auto found =
        std::find_if(others.begin(), others.end(), [&](const OtherWord& o) { return same_word(written, o.written); });
    return std::string(found == others.end() ? written : found->key);
}

[[noreturn]] void refuse_key(const Json& member, std::span<const std::string_view> keys) {
    const std::string_view written = member.key();
    const bool is_top_level = position_among("contact", keys).has_value();
    if (same_word(written, "friction") && (is_top_level || position_among("mu", keys))) {
        member.fail(R"("friction" could mean two things: write "mu" for Coulomb's coefficient (0 slides freely), )"
                    R"(or "f" for the share of slip kept (1 slides freely, 0 grips))");
    }
    if (is_top_level && position_among(key_meant(written, key_synonyms), contact_keys))
        member.fail(fmt::format(R"(unknown key {} here; it belongs inside "contact")", in_quotes(written)));
    if (const std::string hint = key_meant(written, key_hints); position_among(hint, keys))
        member.fail(fmt::format("unknown key {}; did you mean {}?", in_quotes(written), in_quotes(hint)));

    std::vector<std::string_view> choices(keys.begin(), keys.end());
    for (const OtherWord& synonym : key_synonyms) {
        if (synonym.written.size() > 2 && position_among(synonym.key, keys)) choices.push_back(synonym.written);
    }
    member.fail(unknown_word_message("key", written, choices));
}

std::optional<double> number_if_set(const Json& value, const Range& range) {
    return value.is_null() ? std::nullopt : std::optional(number_within(value, range));
}

Vec3 vector_within(const Json& value, const Range& range) {
    const Vec3 v = value.vec3();
    if (const Problem problem = problem_with(v, range)) value.fail(*problem);
    return v;
}

// One number serves for all three, as for a cube.
Vec3 extents_within(const Json& value, const Range& range) {
    return value.is_array() || value.is_object() ? vector_within(value, range) : Vec3(number_within(value, range));
}

std::string prose(const Json& value) {
    if (value.is_null()) return {};
    if (value.text().size() > limits::text_bytes)
        value.fail(fmt::format("the text is longer than the limit of {} bytes", limits::text_bytes));
    return std::string(value.text());
}

std::uint32_t color_from(const Json& value) {
    std::string digits(trim_spaces(value.is_string() ? value.text() : ""));
    if (digits.starts_with('#')) digits.erase(0, 1);
    if (digits.size() == 3) digits = {digits[0], digits[0], digits[1], digits[1], digits[2], digits[2]};
    std::uint32_t color = 0;
    if (digits.size() != 6 || std::from_chars(digits.data(), digits.data() + 6, color, 16).ptr != digits.data() + 6)
        value.fail(R"(expected a colour as "#rrggbb", such as "#e69f00")");
    return color;
}

// Of presets() or materials().
template <class Entry>
const Entry& entry_named(const Json& value, std::span<const Entry> entries, std::string_view kind) {
    std::vector<std::string_view> keys;
    for (const Entry& entry : entries) {
        if (same_word(entry.title, value.text())) return entry;
        keys.push_back(entry.key);
    }
    return entries[value.word_among(keys, kind)];
}

void read_contact(SceneSurface& contact, const Json& object) {
    for_each_member<ContactKey>(object, contact_keys, [&](ContactKey key, const Json& value) {
        switch (key) {
            case ContactKey::e: contact.e = number_within(value, limits::e); break;
            case ContactKey::f: contact.f = number_within(value, limits::f); break;
            case ContactKey::mu: contact.mu = number_within(value, limits::mu); break;
            case ContactKey::mu_static: contact.mu_static = number_if_set(value, limits::mu_static); break;
            case ContactKey::rolling: contact.rolling = number_within(value, limits::rolling); break;
        }
    });
}

CameraPose camera_from(CameraPose camera, const Json& object) {
    for_each_member<CameraKey>(object, camera_keys, [&](CameraKey key, const Json& value) {
        switch (key) {
            case CameraKey::target: camera.target = vector_within(value, limits::camera_target); break;
            case CameraKey::yaw: camera.yaw = number_within(value, limits::camera_yaw); break;
            case CameraKey::pitch: camera.pitch = number_within(value, limits::camera_pitch); break;
            case CameraKey::distance: camera.distance = number_within(value, limits::camera_distance); break;
            case CameraKey::side_view: camera.side_view = value.boolean(); break;
            case CameraKey::up:
                camera.up = vector_within(value, limits::camera_target);
                if (camera.up == Vec3(0)) value.fail("it is zero, and must point somewhere, as [0, 0, 1] does");
                break;
        }
    });
    return camera;
}

void read_shown(Shown& shown, const Json& object) {
    for_each_member<std::size_t>(object, show_keys, [&](std::size_t key, const Json& value) {
        if (key < show_switches.size()) {
            shown.*show_switches[key] = value.boolean();
        } else {
            shown.*show_scales[key - show_switches.size()] = number_if_set(value, limits::arrow_scale);
        }
    });
}

Readout readout_from(const Json& object) {
    Readout readout;
    for_each_member<ReadoutKey>(object, readout_keys, [&](ReadoutKey key, const Json& value) {
        switch (key) {
            case ReadoutKey::label: readout.label = prose(value); break;
            case ReadoutKey::unit: readout.unit = prose(value); break;
            case ReadoutKey::equation: readout.equation = prose(value); break;
            case ReadoutKey::formula: readout.formula = prose(value); break;
            case ReadoutKey::measured: readout.measured = prose(value); break;
            case ReadoutKey::tolerance: readout.tolerance = number_if_set(value, limits::tolerance); break;
        }
    });
    return readout;
}

template <class Read>
auto lesson_list(const Json& list, const Read& read) {
    if (list.expect_array().size() > limits::readouts)
        list.fail(fmt::format("there are more than the limit of {}", limits::readouts));
    std::vector<decltype(read(list))> items;
    for (const Json item : list) items.push_back(read(item));
    return items;
}

void read_lesson(Lesson& lesson, const Json& object) {
    for_each_member<LessonKey>(object, lesson_keys, [&](LessonKey key, const Json& value) {
        switch (key) {
            case LessonKey::number: lesson.number = number_if_set(value, limits::lesson_number); break;
            case LessonKey::topic: lesson.topic = prose(value); break;
            case LessonKey::things_to_try:
                lesson.things_to_try = value.is_string() ? std::vector{prose(value)} : lesson_list(value, prose);
                break;
            case LessonKey::seconds: lesson.seconds = number_if_set(value, limits::seconds); break;
            case LessonKey::picture_seconds: lesson.picture_seconds = number_if_set(value, limits::seconds); break;
            case LessonKey::readouts: lesson.readouts = lesson_list(value, readout_from); break;
        }
    });
}

ShapeKind shape_kind_from(const Json& value) {
    constexpr std::array<OtherWord, 6> hints{{{"ball", "sphere"},
                                              {"cube", "box"},
                                              {"block", "box"},
                                              {"cuboid", "box"},
                                              {"floor", "plane"},
                                              {"ground", "plane"}}};
    if (const std::string hint = key_meant(value.text(), hints); hint != value.text())
        value.fail(fmt::format("unknown shape {}; did you mean {}?", in_quotes(value.text()), in_quotes(hint)));
    return static_cast<ShapeKind>(value.word_among(shape_names, "shape"));
}

Shape default_shape(ShapeKind kind) {
    if (kind == ShapeKind::plane) return Shape::plane({0, 1, 0});
    return kind == ShapeKind::box ? Shape::box(Vec3(1)) : Shape::sphere(0.5);
}

void expect_shape(const BodyDef& body, ShapeKind kind, const Json& value) {
    constexpr auto dimensions = word_list("radius", "size", "normal");
    const ShapeKind own = body.model.shape.kind;
    if (own == kind) return;
    value.fail(fmt::format("a {} has no {}; it takes \"{}\"", shape_name(own), in_quotes(value.key()),
                           dimensions[static_cast<std::size_t>(own)]));
}

void read_mass(BodyModel& model, const Json& value) {
    if (value.number() != 0) {
        model.mass = number_within(value, limits::mass);
    } else if (model.moves()) {
        value.fail(R"(mass must be more than 0; for a body that never moves, write "static": true)");
    }
}

}  // namespace

std::optional<std::size_t> key_of(const Json& member, std::span<const std::string_view> keys) {
    if (const auto key = position_among(member.key(), keys)) return key;
    if (const auto key = position_among(key_meant(member.key(), key_synonyms), keys)) return key;
    if (position_among(member.key(), comment_keys)) return std::nullopt;
    refuse_key(member, keys);
}

double number_within(const Json& value, const Range& range) {
    const double number = range.most == unlimited ? value.number_or_unlimited() : value.number();
    if (const Problem problem = problem_with(number, range)) value.fail(*problem);
    return number;
}

void read_scene_member(Scene& scene, SceneKey key, const Json& value) {
    Settings& settings = scene.settings;
    switch (key) {
        case SceneKey::name: scene.name = prose(value); break;
        case SceneKey::description: scene.description = prose(value); break;
        case SceneKey::preset: settings = with_preset(settings, entry_named(value, presets(), "preset").preset); break;
        case SceneKey::gravity: settings.gravity = vector_within(value, limits::gravity); break;
        case SceneKey::rotation: settings.rotation = value.boolean(); break;
        case SceneKey::contact: read_contact(settings.contact, value); break;
        case SceneKey::time_step: settings.time_step = number_within(value, limits::time_step); break;
        case SceneKey::rest_speed: settings.rest_speed = number_within(value, limits::rest_speed); break;
        case SceneKey::sleep: settings.sleep = value.boolean(); break;
        case SceneKey::camera: scene.camera = camera_from(scene.camera.value_or(CameraPose{}), value); break;
        case SceneKey::show: read_shown(scene.shown, value); break;
        case SceneKey::lesson: read_lesson(scene.lesson, value); break;
        case SceneKey::version:
        case SceneKey::bodies: value.fail("this can be given only in the file");
    }
}

void read_body_member(BodyDef& body, BodyKey key, const Json& value) {
    BodyModel& model = body.model;
    BodyState& state = body.state;
    switch (key) {
        case BodyKey::name:
            body.label.name = value.text();
            if (const Problem problem = problem_with_name(body.label.name)) value.fail(*problem);
            break;
        case BodyKey::shape: {
            const ShapeKind kind = shape_kind_from(value);
            if (kind != model.shape.kind) model.shape = default_shape(kind);
            if (kind == ShapeKind::plane) state.orientation = BodyState().orientation;
            break;
        }
        case BodyKey::radius:
            expect_shape(body, ShapeKind::sphere, value);
            model.shape = Shape::sphere(number_within(value, limits::radius));
            break;
        case BodyKey::size:
            expect_shape(body, ShapeKind::box, value);
            model.shape = Shape::box(extents_within(value, limits::size));
            break;
        case BodyKey::normal:
            expect_shape(body, ShapeKind::plane, value);
            if (value.vec3() == Vec3(0)) value.fail("the normal must not be zero");
            model.shape = Shape::plane(value.unit_vec3());
            break;
        case BodyKey::is_static:
            model.is_static = value.boolean();
            if (!model.is_static && model.shape.kind == ShapeKind::plane) value.fail("a plane is always static");
            break;
        case BodyKey::material: body = with_material(body, entry_named(value, materials(), "material"), true); break;
        case BodyKey::mass: read_mass(model, value); break;
        case BodyKey::inertia:
            model.own_inertia = value.is_null() ? std::nullopt : std::optional(extents_within(value, limits::inertia));
            break;
        case BodyKey::position: state.position = vector_within(value, limits::position); break;
        case BodyKey::velocity: state.velocity = vector_within(value, limits::velocity); break;
        case BodyKey::angular_velocity: state.angular_velocity = vector_within(value, limits::angular_velocity); break;
        case BodyKey::orientation:
            if (model.shape.kind == ShapeKind::plane) expect_shape(body, ShapeKind::box, value);
            state.orientation = value.orientation();
            break;
        case BodyKey::e: model.surface.e = number_if_set(value, limits::e); break;
        case BodyKey::f: model.surface.f = number_if_set(value, limits::f); break;
        case BodyKey::mu: model.surface.mu = number_if_set(value, limits::mu); break;
        case BodyKey::mu_static: model.surface.mu_static = number_if_set(value, limits::mu_static); break;
        case BodyKey::rolling: model.surface.rolling = number_if_set(value, limits::rolling); break;
        case BodyKey::color:
            body.label.color = value.is_null() ? std::nullopt : std::optional(color_from(value));
            break;
        case BodyKey::repeat: value.fail("this can be given only in the file");
    }
}

}  // namespace carom
