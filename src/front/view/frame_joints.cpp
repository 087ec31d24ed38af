// Joints as things: cords, coils, wheels and pins. They are solids, so they cast shadows and hide behind bodies.
#include "view/arrow_pen.hpp"

#include <array>
#include <numbers>
#include <utility>

namespace carom {
namespace {

constexpr double whole_turn = 2 * std::numbers::pi;

// Of more joints than this, each is drawn in few pieces.
constexpr std::size_t most_joints_in_detail = 64;

// A cord's radius is this share of its smaller body's, but between these numbers of points.
constexpr double cord_share = 0.06;
constexpr double thinnest_cord = 1.2;
constexpr double thickest_cord = 3;

Quat turn_y_to(const Vec3& axis) {
    const Vec3 side = any_perpendicular(axis);
    return glm::quat_cast(Mat3(side, axis, glm::cross(side, axis)));
}

Vec3 direction_or(const Vec3& vector, const Vec3& otherwise) {
    return length_squared(vector) > 0 ? glm::normalize(vector) : otherwise;
}

// A pulley's wheel. The rope lies on it from `first` to `last`, which are the directions from its centre.
struct PulleyWheel {
    Vec3 centre{0};
    double radius = 0;
    Vec3 first{0};
    Vec3 last{0};
};

class JointPen {
public:
    // `ghost_opacity` is 0 for the run itself.
    JointPen(FrameInProgress& work, const Joint& joint, const JointState& state, std::span<const BodyModel> models,
             std::span<const BodyState> states, double ghost_opacity)
        : work_(work),
          joint_(joint),
          model_(joint.model),
          state_(state),
          models_(models),
          bodies_(joined_states(model_, states)),
          place_(place_of(model_, state.anchors, bodies_)),
          ghost_opacity_(ghost_opacity),
          up_(work.lens().zenith),
          point_(metres_per_point(work.lens(), place_.point_a)),
          is_fine_(work.sight.parts.joint_states.size() <= most_joints_in_detail) {
        size_ = models[model_.a].shape.is_plane() ? infinity : models[model_.a].shape.outer_radius();
        if (model_.b != no_body && models[model_.b].moves())
            size_ = std::min(size_, models[model_.b].shape.outer_radius());
        size_ = std::min(size_, 200 * point_);
        cord_ = std::clamp(cord_share * size_, thinnest_cord * point_, thickest_cord * point_);
    }

    void draw(double time) {
        // Inside a step, the joint's state is already that of the step's end.
        const bool is_cut = model_.until ? *model_.until <= time : state_.phase == JointPhase::cut;
        const bool waits = model_.on_touch ? state_.phase == JointPhase::waiting : time < model_.from;
        if (has_ends(model_.kind) && model_.b == no_body) mount(place_.point_b);
        if (is_cut || waits) return draw_absent();
        switch (model_.kind) {
            case JointKind::rod: return draw_rod();
            case JointKind::rope: return draw_rope();
            case JointKind::spring: return draw_spring();
            case JointKind::pulley: return draw_pulley();
            case JointKind::slider: return draw_slider();
            case JointKind::weld: return draw_weld();
            case JointKind::ball:
            case JointKind::hinge: return draw_pivot();
        }
    }

private:
    bool is_ghost() const { return ghost_opacity_ > 0; }

    Color tinted(Color color) const {
        if (is_ghost()) return faded(color, ghost_opacity_);
        if (state_.strained) return trouble_color(work_.look.theme);
        return mixed(color, selection_color(work_.look.theme), work_.emphasis_of(joint_.name));
    }
    Color hemp() const { return tinted(rgb(work_.look.theme == Theme::dark ? 0xe0cba0 : 0x9a7743)); }
    Color steel() const { return tinted(rgb(work_.look.theme == Theme::dark ? 0xc3cbd6 : 0x7c8796)); }
    Color iron() const { return tinted(rgb(work_.look.theme == Theme::dark ? 0x7f8896 : 0x59616e)); }

    void add(const Shape& shape, const Vec3& position, const Quat& turn, Color color, bool shows_spin = false) {
        Frame& frame = work_.out.frame;
        Solid solid = make_solid(frame.lens, position, turn, shape.half, color);
        if (!shows_spin && shape.kind != ShapeKind::box) solid.pattern = 0;
        (is_ghost() ? frame.ghosts : frame.solids).add(shape, solid);
    }

    void mark(const Vec3& from, const Vec3& to) {
        if (!is_ghost()) work_.out.part_marks.push_back({joint_.name, from, to});
    }

    void tube(const Vec3& from, const Vec3& to, double radius, Color color) {
        add(Shape::capsule(radius, glm::distance(from, to)), (from + to) / 2.0, turn_y_to(direction_or(to - from, up_)),
            color);
    }

    void knob(const Vec3& at, double radius) { add(Shape::sphere(radius), at, Quat(1, 0, 0, 0), iron()); }

    // What a joint holds on to in the world. It is the same in a ghost.
    void mount(const Vec3& at) {
        if (!is_ghost()) add(Shape::box(Vec3(7 * cord_)), at, Quat(1, 0, 0, 0), iron());
    }

    void sign(const Vec3& at, DotStyle style) {
        mark(at, at);
        if (!is_ghost() && is_fine_) work_.out.frame.dots.push_back({at, tinted(work_.colors().ink), 4.5, "", style});
    }

    // One that is still to come, or has been cut, shows only while it is chosen.
    void draw_absent() {
        if (is_ghost() || work_.emphasis_of(joint_.name) == 0) return;
        const std::array ends{place_.point_a,
                              has_ends(model_.kind) || model_.b == no_body ? place_.point_b : bodies_.b.position};
        add_dashes(work_, ends, steel());
        for (const Vec3& end : ends) sign(end, DotStyle::ring);
    }

    void draw_rod() {
        tube(place_.point_a, place_.point_b, 1.5 * cord_, steel());
        mark(place_.point_a, place_.point_b);
        if (!is_fine_) return;
        for (const Vec3& end : {place_.point_a, place_.point_b}) knob(end, 2.6 * cord_);
    }

    // With `slack` to spare it hangs in a parabola of about that length, but lies on a floor that is in its way.
    void cord(const Vec3& from, const Vec3& to, double slack) {
        const double span = glm::distance(from, to);
        const double sag = std::sqrt(slack * (3 * span / 8 + slack / 4));
        const int pieces = sag < point_ ? 1 : is_fine_ ? 24 : 4;
        const Vec3 along = direction_or(to - from, up_);
        // Ends that lie one above the other leave it nowhere to hang but to the side.
        const Vec3 aside = direction_or(across(-up_, along), work_.lens().right);
        const double steepness = square(glm::dot(along, up_)) * span / (span + slack);
        const Vec3 droop = sag * glm::mix(-up_, aside, steepness);
        Vec3 last = from;
        for (int piece = 1; piece <= pieces; ++piece) {
            const double share = static_cast<double>(piece) / pieces;
            Vec3 next = glm::mix(from, to, share) + 4 * share * (1 - share) * droop;
            for (const Plane& plane : work_.out.frame.planes) {
                if (piece < pieces)
                    next += plane.normal * std::max(0.0, cord_ - glm::dot(next - plane.point, plane.normal));
            }
            tube(last, next, cord_, hemp());
            mark(last, next);
            last = next;
        }
    }

    double slack() const {
        return state_.load.tension > 0 ? 0 : std::max(0.0, state_.anchors.length - place_.distance);
    }

    void draw_rope() {
        cord(place_.point_a, place_.point_b, slack());
        if (!model_.wound) {
            if (is_fine_) knob(place_.point_a, 2 * cord_);
            if (is_fine_) knob(place_.point_b, 2 * cord_);
            return;
        }
        // A spool inside the body also shows on its faces, since its radius decides how the body falls.
        const Vec3& on_a = state_.anchors.on_a;
        const double radius = std::hypot(on_a.x, on_a.z);
        const Vec3& half = models_[model_.a].shape.half;
        const bool is_inside = radius + cord_ < std::min(half.x, half.z) && std::abs(on_a.y) < half.y;
        add(Shape::cylinder(radius + cord_, is_inside ? 2 * (half.y + cord_) : 6 * cord_),
            point_in_world(bodies_.a, {0, is_inside ? 0 : on_a.y, 0}), bodies_.a.orientation, hemp());
    }

    // How much of the way from a body's own point towards `other` lies inside the body, where a coil would be lost.
    double buried(BodyId id, const BodyState& state, const Vec3& point, const Vec3& other) const {
        if (id == no_body || point == other) return 0;
        const double span = glm::distance(point, other);
        const auto hit = cast_ray({other, (point - other) / span}, place(models_[id].shape, state));
        return hit ? std::max(0.0, span - hit->distance) : 0;
    }

    // A bumper stays on b, at its rest length, while a is out of its reach.
    void draw_spring() {
        const Vec3 along = direction_or(place_.point_a - place_.point_b, up_);
        const double inside_a = buried(model_.a, bodies_.a, place_.point_a, place_.point_b);
        const double inside_b = buried(model_.b, bodies_.b, place_.point_b, place_.point_a);
        const double reach = model_.push_only ? std::min(place_.distance, state_.anchors.length) : place_.distance;
        const double length = std::max(reach - inside_a - inside_b, 0.0);
        const Vec3 from = place_.point_b + inside_b * along;
        const Vec3 to = from + length * along;
        const double radius = std::max(0.24 * size_, 3.5 * cord_);
        const double lead = model_.push_only ? 0 : std::min(radius, length / 6);
        // The number of turns must not change as it stretches, so it goes by the rest length.
        const double turns = std::clamp(std::round(state_.anchors.length / radius / 1.5), 6.0, is_fine_ ? 16.0 : 6.0);
        const int pieces = static_cast<int>(turns) * (is_fine_ ? 12 : 3);
        const Vec3 side = direction_or(across(work_.lens().forward, along), any_perpendicular(along));
        Vec3 last = from + lead * along;
        tube(place_.point_b, last, cord_, steel());
        for (int piece = 0; piece <= pieces; ++piece) {
            const double share = static_cast<double>(piece) / pieces;
            const double angle = whole_turn * turns * share;
            const Vec3 next = from + (lead + (length - 2 * lead) * share) * along +
                              radius * (std::cos(angle) * side + std::sin(angle) * glm::cross(along, side));
            tube(std::exchange(last, next), next, 0.8 * cord_, steel());
        }
        tube(last, to - lead * along, 0.8 * cord_, steel());
        if (model_.push_only) {
            add(Shape::cylinder(1.3 * radius, 2 * cord_), to - cord_ * along, turn_y_to(along), iron());
        } else {
            tube(to - lead * along, place_.point_a, cord_, steel());
        }
        mark(from, to);
    }

    // One wheel if the two fixed points can lie on its rim, with the rope hanging straight from the lower one.
    // Otherwise each has a small wheel of its own.
    std::vector<PulleyWheel> wheels() const {
        const Vec3& a = model_.over_a;
        const Vec3& b = model_.over_b;
        const Vec3 level = across(b - a, up_);
        const Vec3 onward = direction_or(level, work_.lens().right);
        const double radius = length_squared(b - a) / (2 * glm::length(level));
        if (radius > 2 * cord_ && radius < 3 * size_) {
            const Vec3 centre = glm::dot(b - a, up_) > 0 ? a + radius * onward : b - radius * onward;
            return {{centre, radius, (a - centre) / radius, (b - centre) / radius}};
        }
        const double small = std::max(0.4 * size_, 5 * cord_);
        if (glm::distance(a, b) < 2 * small) return {{(a + b) / 2.0, small, up_, up_}};
        return {{a + small * onward, small, -onward, up_}, {b - small * onward, small, up_, onward}};
    }

    void draw_pulley() {
        constexpr int pieces = 14;
        cord(place_.point_a, model_.over_a, slack() / 2);
        cord(place_.point_b, model_.over_b, slack() / 2);
        const Vec3 onward = direction_or(across(model_.over_b - model_.over_a, up_), work_.lens().right);
        const Vec3 axis = glm::cross(onward, up_);
        const auto angle_of = [&](const Vec3& way) { return std::atan2(glm::dot(way, onward), glm::dot(way, up_)); };
        Vec3 last = model_.over_a;
        for (const PulleyWheel& wheel : wheels()) {
            for (int piece = 0; piece <= pieces && wheel.first != wheel.last; ++piece) {
                const double angle = std::lerp(angle_of(wheel.first), angle_of(wheel.last), 1.0 * piece / pieces);
                const Vec3 next = wheel.centre + wheel.radius * (std::cos(angle) * up_ + std::sin(angle) * onward);
                mark(last, next);
                tube(std::exchange(last, next), next, cord_, hemp());
            }
            const double turned = glm::distance(place_.point_a, model_.over_a) / wheel.radius;
            add(Shape::cylinder(wheel.radius - cord_ / 2, 5 * cord_), wheel.centre,
                glm::angleAxis(turned, axis) * turn_y_to(axis), steel(), true);
            add(Shape::cylinder(2.2 * cord_, 9 * cord_), wheel.centre, turn_y_to(axis), iron());
        }
    }

    // From a pivot to a body that moves, unless the pivot lies in it.
    void draw_arm(const Vec3& pivot, BodyId id, const BodyState& body) {
        if (id == no_body || !models_[id].moves()) return;
        const Vec3 out = pivot - body.position;
        if (buried(id, body, body.position, pivot + 2 * size_ * direction_or(out, up_)) < glm::length(out) - point_)
            tube(pivot, body.position, 1.5 * cord_, steel());
    }

    void draw_pivot() {
        const Vec3& at = place_.point_a;
        draw_arm(at, model_.a, bodies_.a);
        draw_arm(at, model_.b, bodies_.b);
        if (model_.kind == JointKind::ball) {
            knob(at, 4 * cord_);
            if (work_.is_hidden(at - 6 * cord_ * work_.lens().forward, {model_.a, model_.b}))
                return sign(at, DotStyle::ring);
            return mark(at, at);
        }
        // The pin runs right through a, so that it shows from either side.
        const PlacedShape body = place(models_[model_.a].shape, bodies_.a);
        const double middle = glm::dot(body.position - at, place_.axis);
        const double half = body.shape.is_plane() ? 0 : extent_along(body, place_.axis);
        const double low = std::min(middle - half, 0.0) - 5 * cord_;
        const double high = std::max(middle + half, 0.0) + 5 * cord_;
        const double widest = 2.6 * cord_;
        const double radius = body.shape.is_plane() ? widest : std::clamp(body.shape.inner_radius(), cord_, widest);
        add(Shape::cylinder(radius, high - low), at + (low + high) / 2 * place_.axis, turn_y_to(place_.axis), iron());
        mark(at + low * place_.axis, at + high * place_.axis);
        mark(at, at);
    }

    // The rail belongs to b, and grows to stay under a.
    void draw_slider() {
        const double travel = glm::dot(place_.point_a - place_.point_b, place_.axis);
        const Vec3 from = place_.point_b + std::min(travel - 2 * size_, -4 * size_) * place_.axis;
        const Vec3 to = place_.point_b + std::max(travel + 2 * size_, 4 * size_) * place_.axis;
        tube(from, to, 1.3 * cord_, steel());
        for (const Vec3& end : {from, to}) knob(end, 2.4 * cord_);
        if (model_.b != no_body) tube(place_.point_b, bodies_.b.position, 1.5 * cord_, steel());
        mark(from, to);
    }

    void draw_weld() {
        if (model_.b == no_body || !models_[model_.b].moves()) return sign(place_.point_a, DotStyle::solid);
        const Vec3& a = bodies_.a.position;
        const Vec3& b = bodies_.b.position;
        // Bodies that stuck on touch need no bar, and their seam is where they met.
        if (model_.on_touch) return sign(place_.point_a, DotStyle::solid);
        tube(a, b, 2.4 * cord_, iron());
        const double inside_a = buried(model_.a, bodies_.a, a, b);
        const double gap = glm::distance(a, b) - inside_a - buried(model_.b, bodies_.b, b, a);
        mark(a, b);
        if (gap < 4 * point_) sign(a + (inside_a + gap / 2) * direction_or(b - a, up_), DotStyle::solid);
    }

    FrameInProgress& work_;
    const Joint& joint_;
    const JointModel& model_;
    const JointState& state_;
    std::span<const BodyModel> models_;
    JoinedStates bodies_;
    JointPlace place_;
    double ghost_opacity_;
    Vec3 up_;
    double point_;  // m
    bool is_fine_;
    double size_ = 0;  // the radius of its smaller body
    double cord_ = 0;  // a radius, to which all its thicknesses are set
};

void add_ghost_joints(FrameInProgress& work, const GhostBodies& ghosts) {
    const auto is_elsewhere = [&](BodyId id) {
        const bool is_left_out = id < ghosts.gone.size() && ghosts.gone[id] != 0;
        return id != no_body && !is_left_out &&
               (!work.exists(id) || glm::distance(ghosts.states[id].position, work.sight.states[id].position) >
                                        metres_per_point(work.lens(), ghosts.states[id].position));
    };
    const std::span<const BodyModel> models = ghosts.models.empty() ? work.sight.models : ghosts.models;
    for (std::size_t id = 0; id < ghosts.parts.joint_states.size(); ++id) {
        const Joint& joint = ghosts.parts.mechanism->joints[id];
        const JointModel& model = joint.model;
        const bool has_bodies =
            model.a < ghosts.states.size() && (model.b == no_body || model.b < ghosts.states.size());
        if (joint.exists && has_bodies && (is_elsewhere(model.a) || is_elsewhere(model.b)))
            JointPen(work, joint, ghosts.parts.joint_states[id], models, ghosts.states, ghosts.opacity)
                .draw(ghosts.time.value_or(work.sight.time));
    }
}

}  // namespace

void add_joints(FrameInProgress& work) {
    const Sight& sight = work.sight;
    std::vector<std::string_view> strained;
    for (std::size_t id = 0; id < sight.parts.joint_states.size(); ++id) {
        const Joint& joint = sight.parts.mechanism->joints[id];
        const JointState& state = sight.parts.joint_states[id];
        if (!joint.exists || !work.exists(joint.model.a) || (joint.model.b != no_body && !work.exists(joint.model.b)))
            continue;
        JointPen(work, joint, state, sight.models, sight.states, 0).draw(sight.time);
        if (state.strained && state.holds()) strained.push_back(joint.name);
    }
    for (const GhostBodies& ghosts : sight.ghosts) add_ghost_joints(work, ghosts);
    if (strained.empty()) return;
    const std::size_t more = strained.size() - 1;
    work.out.frame.notices.push_back(
        std::string(strained.front()) + (more == 0 ? "" : " and " + std::to_string(more) + " more") +
        " cannot hold: other joints or contacts contradict " + (more == 0 ? "it" : "them"));
}

}  // namespace carom
