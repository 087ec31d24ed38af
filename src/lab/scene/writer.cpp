#include "scene/keys.hpp"
#include "scene/names.hpp"
#include "scene/scene_file.hpp"
#include "text/files.hpp"
#include "text/json_writer.hpp"

#include <fmt/format.h>

#include <bit>

namespace carom {
namespace {

// By bits, since −0 equals 0 and yet must come back as it was.
template <class Vector>
bool is_default_value(const Vector& value, const Vector& usual) {
    using Bits = std::array<unsigned char, sizeof(Vector)>;
    return std::bit_cast<Bits>(value) == std::bit_cast<Bits>(usual);
}

void write_if_set(JsonWriter& json, std::string_view key, const std::optional<double>& value) {
    if (value) json.key(key).number_or_unlimited(*value);
}

void write_if_set(JsonWriter& json, std::string_view key, const std::string& value) {
    if (!value.empty()) json.key(key).text(value);
}

void write_if_set(JsonWriter& json, std::string_view key, const Vec3& value) {
    if (!is_default_value(value, Vec3(0))) json.key(key).vec3(value);
}

void write_surface(JsonWriter& json, const BodySurface& surface) {
    write_if_set(json, "e", surface.e);
    write_if_set(json, "f", surface.f);
    write_if_set(json, "mu", surface.mu);
    write_if_set(json, "mu_static", surface.mu_static);
    write_if_set(json, "rolling", surface.rolling);
}

void write_settings(JsonWriter& json, const Settings& settings) {
    const Settings usual;
    const SceneSurface& contact = settings.contact;
    json.key("gravity").vec3(settings.gravity).key("rotation").boolean(settings.rotation).key("contact").begin_object();
    const auto rolling = is_default_value(contact.rolling, 0.0) ? std::nullopt : std::optional(contact.rolling);
    write_surface(json, {contact.e, contact.f, contact.mu, contact.mu_static, rolling});
    json.end();
    if (settings.time_step != usual.time_step) json.key("time_step").number(settings.time_step);
    if (settings.rest_speed != usual.rest_speed) json.key("rest_speed").number(settings.rest_speed);
    if (settings.sleep != usual.sleep) json.key("sleep").boolean(settings.sleep);
}

void write_camera(JsonWriter& json, const CameraPose& camera) {
    json.key("camera").begin_object().key("target").vec3(camera.target);
    json.key("yaw").number(camera.yaw).key("pitch").number(camera.pitch).key("distance").number(camera.distance);
    if (camera.side_view) json.key("side_view").boolean(true);
    if (camera.up) json.key("up").vec3(*camera.up);
    json.end();
}

void write_shown(JsonWriter& json, const Shown& shown) {
    const Shown usual;
    json.key("show").begin_object();
    for (std::size_t i = 0; i < show_switches.size(); ++i) {
        const bool on = shown.*show_switches[i];
        if (on != usual.*show_switches[i]) json.key(show_keys[i]).boolean(on);
    }
    for (std::size_t i = 0; i < show_scales.size(); ++i)
        write_if_set(json, show_keys[show_switches.size() + i], shown.*show_scales[i]);
    json.end();
}

void write_lesson(JsonWriter& json, const Lesson& lesson) {
    json.key("lesson").begin_object(JsonLayout::line_each);
    write_if_set(json, "number", lesson.number);
    write_if_set(json, "topic", lesson.topic);
    write_if_set(json, "seconds", lesson.seconds);
    write_if_set(json, "picture_seconds", lesson.picture_seconds);
    if (!lesson.things_to_try.empty()) {
        json.key("try").begin_array(JsonLayout::line_each);
        for (const std::string& line : lesson.things_to_try) json.text(line);
        json.end();
    }
    if (!lesson.readouts.empty()) {
        json.key("readouts").begin_array(JsonLayout::line_each);
        for (const Readout& readout : lesson.readouts) {
            json.begin_object(JsonLayout::line_each).key("label").text(readout.label);
            write_if_set(json, "unit", readout.unit);
            write_if_set(json, "equation", readout.equation);
            write_if_set(json, "formula", readout.formula);
            write_if_set(json, "measured", readout.measured);
            write_if_set(json, "tolerance", readout.tolerance);
            json.end();
        }
        json.end();
    }
    json.end();
}

void write_scene_body(JsonWriter& json, const BodyDef& body) {
    const BodyModel& model = body.model;
    const Shape& shape = model.shape;
    json.begin_object();
    write_if_set(json, "name", body.label.name);
    json.key("shape").text(shape_name(shape.kind));
    switch (shape.kind) {
        case ShapeKind::sphere: json.key("radius").number(shape.radius()); break;
        case ShapeKind::box: json.key("size").vec3(shape.size()); break;
        case ShapeKind::plane: json.key("normal").vec3(shape.normal); break;
    }
    if (model.is_static) json.key("static").boolean(true);
    if (model.moves() || model.mass != BodyModel().mass) json.key("mass").number(model.mass);
    if (model.own_inertia) json.key("inertia").vec3(*model.own_inertia);
    write_if_set(json, "position", body.state.position);
    if (shape.kind != ShapeKind::plane && !is_default_value(body.state.orientation, BodyState().orientation))
        json.key("orientation").orientation(body.state.orientation);
    write_if_set(json, "velocity", body.state.velocity);
    write_if_set(json, "angular_velocity", body.state.angular_velocity);
    write_surface(json, model.surface);
    if (body.label.color) json.key("color").text(fmt::format("#{:06x}", *body.label.color & 0xffffff));
    json.end();
}

}  // namespace

std::string scene_text(const Scene& scene) {
    JsonWriter json;
    json.begin_object(JsonLayout::line_each).key("version").whole_number(scene_version);
    write_if_set(json, "name", scene.name);
    write_if_set(json, "description", scene.description);
    write_settings(json, scene.settings);
    if (scene.camera) write_camera(json, *scene.camera);
    if (scene.shown != Shown()) write_shown(json, scene.shown);
    if (scene.lesson != Lesson()) write_lesson(json, scene.lesson);
    json.key("bodies").begin_array(JsonLayout::line_each);
    for (const BodyDef& body : scene.bodies) write_scene_body(json, body);
    return json.end().end().take() + '\n';
}

void save_scene(const std::filesystem::path& path, const Scene& scene) {
    const std::string text = scene_text(scene);
    const auto refuse = [&](const std::string& cause) {
        throw InputError({path_text(path)}, "not saved, as it would not load again: " + cause);
    };
    if (text.size() > most_file_bytes) refuse("it is too large");
    try {
        parse_scene(text, "");
    } catch (const InputError& error) {
        refuse(error.place().path + ": " + error.cause());
    }
    save_atomically(path, text);
}

}  // namespace carom
