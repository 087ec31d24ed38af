// The keys of a body. To add one, add its member to the struct and a row here.
#include "collision/hull.hpp"
#include "scene/key_rows.hpp"
#include "scene/presets.hpp"

#include <fmt/format.h>

#include <array>
#include <utility>

namespace carom {
namespace {

using BodyKey = SceneKey<BodyDef>;

BodyKey name_key() {
    BodyKey key = plain_key(
        {.name = "name", .help = "Different from every other body's; made up unless given.", .schema = name_schema},
        &BodyDef::label, &BodyLabel::name);
    static_assert(limits::name_bytes == 1000, "name_schema gives this number");
    key.read = [](BodyDef& body, const Json& value) {
        body.label.name = value.text();
        if (const Problem problem = problem_with_name(body.label.name)) value.fail(*problem);
    };
    return key;
}

// Other programs' words for a shape may not mean just the same, so they are only pointed to Carom's.
void refuse_foreign_shape(const Json& value) {
    constexpr auto hints = std::to_array<std::pair<std::string_view, std::string_view>>({{"ball", "sphere"},
                                                                                         {"cube", "box"},
                                                                                         {"block", "box"},
                                                                                         {"cuboid", "box"},
                                                                                         {"disc", "cylinder"},
                                                                                         {"disk", "cylinder"},
                                                                                         {"tube", "cylinder"},
                                                                                         {"hoop", "cylinder"},
                                                                                         {"wheel", "cylinder"},
                                                                                         {"ramp", "wedge"},
                                                                                         {"convex", "hull"},
                                                                                         {"mesh", "hull"},
                                                                                         {"floor", "plane"},
                                                                                         {"ground", "plane"}});
    for (const auto& [written, meant] : hints) {
        if (same_word(value.text(), written))
            value.fail(fmt::format("unknown shape {}; did you mean {}?", in_quotes(value.text()), in_quotes(meant)));
    }
}

BodyKey shape_key() {
    BodyKey key{.info = {.name = "shape", .type = KeyType::word, .always_saved = true, .required = true}};
    for (const ShapeKind kind : all_shape_kinds) key.info.choices.push_back(shape_traits(kind).name);
    key.get = [](const BodyDef& body) { return body.model.shape.name(); };
    key.set = [](BodyDef& body, const KeyValue& name) {
        for (const ShapeKind kind : all_shape_kinds) {
            if (kind != body.model.shape.kind && shape_traits(kind).name == std::get<std::string_view>(name))
                body.model.shape = Shape::fitting(kind);
        }
        if (body.model.shape.is_plane()) body.state.orientation = BodyState().orientation;
    };
    key.read = [info = key.info, set = key.set](BodyDef& body, const Json& value) {
        refuse_foreign_shape(value);
        set(body, read_value(info, value));
    };
    return key;
}

// Makes a key one that only some shapes have, and that the others refuse.
BodyKey for_some_shapes(const BodyKey& key, const std::function<bool(const BodyDef&)>& applies) {
    BodyKey limited = key;
    limited.applies = applies;
    limited.read = [key, applies](BodyDef& body, const Json& value) {
        if (applies(body)) return read_member(body, key, value);
        std::vector<std::string_view> own;
        if (body.model.shape.kind == ShapeKind::hull) own.emplace_back("points");
        for (const Dimension& dimension : dimensions_of(body.model.shape.kind)) own.push_back(dimension.key);
        value.fail(fmt::format(R"(a {} has no {}; it takes "{}")", body.model.shape.name(), in_quotes(value.key()),
                               fmt::join(own, R"(", ")")));
    };
    return limited;
}

const Dimension* dimension_named(const Shape& shape, std::string_view name) {
    for (const Dimension& dimension : dimensions_of(shape.kind)) {
        if (dimension.key == name) return &dimension;
    }
    return nullptr;
}

// One row serves every shape that has a dimension of this name. `first` is the first of those shapes.
BodyKey dimension_key(const Dimension& dimension, ShapeKind first) {
    const std::string_view name = dimension.key;
    const bool is_number = dimension.is_one_number();
    BodyKey key{.info = {.name = name, .label = dimension.label, .help = dimension.meaning, .always_saved = true}};
    key.get = [=](const BodyDef& body) {
        const Dimension* own = dimension_named(body.model.shape, name);
        if (own == nullptr) return KeyValue();
        const Vec3 value = own->get(body.model.shape);
        return is_number ? KeyValue(value.x) : KeyValue(value);
    };
    key.set = [=](BodyDef& body, const KeyValue& value) {
        const Dimension* own = dimension_named(body.model.shape, name);
        CAROM_ASSERT(own != nullptr);
        own->set(body.model.shape, is_number ? Vec3(std::get<double>(value)) : std::get<Vec3>(value));
    };
    switch (dimension.kind) {
        case DimensionKind::radius:
            key.info.type = KeyType::number;
            key.info.range = limits::radius;
            break;
        case DimensionKind::length:
            key.info.type = KeyType::number;
            key.info.range = limits::length;
            break;
        case DimensionKind::bore:
            key.info.type = KeyType::number;
            key.info.range = limits::inner_radius;
            key.info.always_saved = false;
            break;
        case DimensionKind::size:
            key.info.type = KeyType::extents;
            key.info.range = limits::size;
            key.is_saved = [](const BodyDef& body) {
                return body.model.shape.kind != ShapeKind::hull;
            };  // its points tell
            break;
        case DimensionKind::direction:
            key.info.type = KeyType::direction;
            key.read = [name, set = key.set](BodyDef& body, const Json& value) {
                if (value.vec3() == Vec3(0)) value.fail(fmt::format("the {} must not be zero", name));
                set(body, value.unit_vec3());
            };
            break;
    }
    key.info.range.name = name;
    key.info.default_value = key.get({.model = {.shape = Shape::fitting(first)}});
    return for_some_shapes(key,
                           [=](const BodyDef& body) { return dimension_named(body.model.shape, name) != nullptr; });
}

BodyKey points_key() {
    static const std::string schema = fmt::format(
        R"("type": "array", "minItems": 4, "maxItems": {}, "items": {{"type": "array", "minItems": 3, "maxItems": 3, )"
        R"("items": {{"type": "number", "minimum": {:.0f}, "maximum": {:.0f}}}}})",
        most_hull_points, limits::points.least, limits::points.most);
    BodyKey key{.info = {.name = "points",
                         .range = limits::points,
                         .help = "The hull is the least convex shape around these, moved so that its centre of mass is "
                                 "at the position.",
                         .type = KeyType::list,
                         .schema = schema}};
    key.read = [](BodyDef& body, const Json& value) {
        std::vector<Vec3> points;
        for (const Json point : value.expect_array()) {
            if (const Problem problem = problem_with(points.emplace_back(point.vec3()), limits::points))
                point.fail(*problem);
        }
        if (const Problem problem = problem_with_points(points)) value.fail(*problem);
        const Vec3 offset = body.model.shape.offset;
        body.model.shape = Shape::hull_of(points);
        body.model.shape.offset = offset;
    };
    key.write = [](JsonWriter& json, const BodyDef& body) {
        json.begin_array();
        for (const Vec3& point : body.model.shape.hull->given) json.vec3(point);
        json.end();
    };
    key.is_saved = [](const BodyDef& /*body*/) { return true; };
    return for_some_shapes(key, [](const BodyDef& body) { return body.model.shape.kind == ShapeKind::hull; });
}

BodyKey offset_key() {
    return for_some_shapes(plain_key({.name = "shape_offset",
                                      .range = limits::shape_offset,
                                      .label = "Offset",
                                      .help = "Where the shape's own centre lies from the centre of mass, along the "
                                              "body's own axes: a loaded ball or die.",
                                      .version = 2},
                                     &BodyDef::model, &BodyModel::shape, &Shape::offset),
                           [](const BodyDef& body) { return !body.model.shape.is_plane(); });
}

BodyKey static_key() {
    BodyKey key = plain_key(
        {.name = "static", .label = "Static", .help = "A static body never moves, as if its mass were endless."},
        &BodyDef::model, &BodyModel::is_static);
    key.read = [](BodyDef& body, const Json& value) {
        body.model.is_static = value.boolean();
        if (!body.model.is_static && body.model.shape.is_plane()) value.fail("a plane is always static");
    };
    return key;
}

BodyKey mass_key() {
    BodyKey key = plain_key({.name = "mass", .range = limits::mass, .label = "Mass", .help = "The body's mass."},
                            &BodyDef::model, &BodyModel::mass);
    // Other engines mark a static body by a mass of 0, so that is let through where the body is static anyway.
    key.read = [info = key.info](BodyDef& body, const Json& value) {
        if (value.number() != 0) {
            body.model.mass = std::get<double>(read_value(info, value));
        } else if (body.model.moves()) {
            value.fail(R"(mass must be more than 0; for a body that never moves, write "static": true)");
        }
    };
    key.is_saved = [](const BodyDef& body) { return body.model.moves() || body.model.mass != BodyModel().mass; };
    return key;
}

BodyKey inertia_key() {
    BodyKey key = plain_key({.name = "inertia",
                             .range = limits::inertia,
                             .label = "Moments",
                             .help = "The moments of inertia about the body's own axes; those of the solid shape "
                                     "unless given.",
                             .type = KeyType::extents},
                            &BodyDef::model, &BodyModel::own_inertia);
    key.fallback = [](const BodyDef& body) { return body.model.inertia().own_moments(); };
    return key;
}

// A body's own value for the key of that name under "contact".
BodyKey surface_key(std::string_view name, std::optional<double> BodySurface::*member) {
    KeyInfo info = setting_key(fmt::format("contact.{}", name)).info;
    info.section = KeySection::surface;
    info.always_saved = false;
    return plain_key(info, &BodyDef::model, &BodyModel::surface, member);
}

// It is left out of a file while the body's surface implies it, so a material alone needs no newer file.
BodyKey elasticity_key(const KeyInfo& info, double Elasticity::*member) {
    BodyKey key = plain_key(info, &BodyDef::model, &BodyModel::elasticity, member);
    key.info.version = 2;
    key.is_saved = [member](const BodyDef& body) {
        return body.model.elasticity.*member != implied_elasticity(body.model.surface).*member;
    };
    return key;
}

KeyTable<BodyDef> make_body_keys() {
    KeyTable<BodyDef> shape_keys = key_table({name_key(), shape_key(), points_key()});
    for (const ShapeKind kind : all_shape_kinds) {
        for (const Dimension& dimension : dimensions_of(kind)) {
            if (shape_keys.find(dimension.key) == nullptr) shape_keys.add(dimension_key(dimension, kind));
        }
    }
    const auto apply_material = [](BodyDef& body, const Material& material) {
        body = with_material(body, material, true);
    };
    return key_table(
        {
            offset_key(),
            static_key(),
            plain_key({.name = "driven",
                       .label = "Driven",
                       .help = "A driven body keeps its velocity and spin whatever touches it.",
                       .version = 2},
                      &BodyDef::model, &BodyModel::driven),
            shorthand_key(
                {.name = "material",
                 .help = "Sets the mass, the surface, the stiffness and the colour, before those keys are read."},
                materials(), +apply_material),
            mass_key(),
            inertia_key(),
            plain_key({.name = "position",
                       .range = limits::position,
                       .label = "Position",
                       .help = "Where the centre of mass is, or a point of a plane."},
                      &BodyDef::state, &BodyState::position),
            for_some_shapes(plain_key({.name = "orientation", .help = "A quaternion, or a turn about an axis."},
                                      &BodyDef::state, &BodyState::orientation),
                            [](const BodyDef& body) { return !body.model.shape.is_plane(); }),
            plain_key({.name = "velocity",
                       .range = limits::velocity,
                       .label = "Velocity",
                       .help = "The velocity of the centre, along the world's axes."},
                      &BodyDef::state, &BodyState::velocity),
            plain_key({.name = "angular_velocity",
                       .range = limits::angular_velocity,
                       .label = "Spin",
                       .help = "The spin about the world's axes, by the right-hand rule."},
                      &BodyDef::state, &BodyState::angular_velocity),
            plain_key({.name = "surface_velocity",
                       .range = within(limits::velocity.least, limits::velocity.most, "m/s"),
                       .label = "Surface velocity",
                       .help = "Makes a static body a belt, whose surface runs at this velocity.",
                       .version = 2},
                      &BodyDef::model, &BodyModel::surface_velocity),
            surface_key("e", &BodySurface::e),
            surface_key("f", &BodySurface::f),
            surface_key("mu", &BodySurface::mu),
            surface_key("mu_static", &BodySurface::mu_static),
            surface_key("rolling", &BodySurface::rolling),
            elasticity_key({.name = "young",
                            .range = limits::young,
                            .label = "Young's modulus",
                            .help = "How stiff the material is, for the elastic law: steel 2.1e11, hard plastic 3e9, "
                                    "rubber 5e6."},
                           &Elasticity::young),
            elasticity_key({.name = "poisson_ratio",
                            .range = limits::poisson_ratio,
                            .label = "Poisson's ratio",
                            .help = "How much the material bulges sideways when it is squeezed, for the elastic law: "
                                    "cork 0, steel 0.3, rubber nearly 0.5."},
                           &Elasticity::poisson_ratio),
            plain_key({.name = "color", .help = "Taken from a palette unless given."}, &BodyDef::label,
                      &BodyLabel::color),
            {.info = {.name = "repeat",
                      .help = "Copies of the body, in a row or a grid.",
                      .type = KeyType::group,
                      .inner = infos_of(repeat_keys())},
             .read = refuse_outside_file<BodyDef>},
        },
        shape_keys);
}

void read_copy_counts(Repetition& repetition, const Json& value) {
    const auto count_from = [](const Json& number) {
        const std::int64_t count = number.whole_number();
        if (count < 1 || count > static_cast<std::int64_t>(limits::bodies))
            number.fail(fmt::format("a count must be from 1 to the limit of {} bodies", limits::bodies));
        return static_cast<std::size_t>(count);
    };
    repetition.is_grid = value.is_array();
    if (!repetition.is_grid) {
        repetition.counts[0] = count_from(value);
        return;
    }
    if (value.size() != repetition.counts.size()) value.fail("expected one count for a row, or three for a grid");
    std::size_t axis = 0;
    for (const Json along : value) repetition.counts[axis++] = count_from(along);
}

}  // namespace

const KeyTable<BodyDef>& body_keys() {
    static const KeyTable<BodyDef> table = make_body_keys();
    return table;
}

const KeyTable<Repetition>& repeat_keys() {
    static const std::string count_schema =
        fmt::format(R"("anyOf": [{0}, {{"type": "array", "minItems": 3, "maxItems": 3, "items": {0}}}])",
                    fmt::format(R"({{"type": "integer", "minimum": 1, "maximum": {}}})", limits::bodies));
    static const KeyTable<Repetition> table = key_table({
        {.info = {.name = "count",
                  .help = "One count for a row, or three for a grid.",
                  .type = KeyType::extents,
                  .required = true,
                  .schema = count_schema},
         .read = read_copy_counts},
        plain_key({.name = "step",
                   .range = within(-infinity, infinity, "m"),
                   .help = "From one copy to the next.",
                   .required = true},
                  &Repetition::step),
        plain_key({.name = "jitter",
                   .range = within(0, limits::size.most, "m"),
                   .help = "The most that a copy is moved along each axis."},
                  &Repetition::jitter),
    });
    return table;
}

const SceneKey<BodyDef>& body_key(std::string_view name) { return existing_key(body_keys(), name); }

}  // namespace carom
