#include "fit/unknowns.hpp"

#include "core/portable.hpp"
#include "fit/residuals.hpp"
#include "scene/parts.hpp"
#include "scene/scene_file.hpp"
#include "text/errors.hpp"
#include "text/words.hpp"

#include <algorithm>
#include <cmath>

namespace carom {
namespace {

bool is_same_number(const Tunable& a, const Tunable& b) {
    return a.owner == b.owner && a.body == b.body && a.key == b.key && a.part == b.part;
}

// --set takes many spellings, so the key is set to a mark, and the mark is looked for.
std::optional<Tunable> tunable_set_by(const Scene& scene, const std::string& key) {
    constexpr double mark = 0.4321;
    Scene marked = scene;
    apply_override(marked, key + "=0.4321");
    for (std::size_t i = 0; i <= scene.bodies.size(); ++i) {
        if (i > 0 && marked.bodies[i - 1] == scene.bodies[i - 1]) continue;
        std::vector<Tunable> found = tunables_of(marked, i == 0 ? no_body : static_cast<BodyId>(i - 1));
        std::erase_if(found, [&](const Tunable& one) {
            return one.part == Tunable::Part::size || tunable_value(marked, one) != mark;
        });
        if (found.size() > 1 && found[0].key == found[1].key)
            throw InputError("it has three parts; fit them one by one, as in " + printable(found[0].path));
        if (!found.empty()) return found.front();
    }
    return std::nullopt;
}

}  // namespace

double Unknown::value_of(double guess) const {
    const double value = is_logarithm ? portable::exp(guess) : guess * unit;
    return tunable ? std::clamp(value, tunable->range().least, tunable->range().most) : value;
}

double Unknown::guess_of(double value) const {
    return std::clamp(is_logarithm ? portable::log(value) : value / unit, least, most);
}

double tunable_value(const Scene& scene, const Tunable& tunable) {
    if (const std::optional<PartDef> part = find_part(scene.mechanism, tunable.owner); part && !tunable.owner.empty())
        return tunable.value(*part).value_or(std::nan(""));
    return tunable.value(scene.settings, tunable.body == no_body ? BodyDef() : scene.bodies[tunable.body]);
}

void set_tunable(Scene& scene, const Tunable& tunable, double value) {
    BodyDef none;
    Vec3 direction(0);
    if (std::optional<PartDef> part = find_part(scene.mechanism, tunable.owner); part && !tunable.owner.empty()) {
        tunable.set(*part, value, direction);
        put_part(scene, tunable.owner, part);
        return;
    }
    tunable.set(scene.settings, tunable.body == no_body ? none : scene.bodies[tunable.body], value, direction);
}

Tunable fittable_key(const Scene& scene, const std::string& key) {
    try {
        std::optional<Tunable> found = find_tunable(scene, key);
        if (!found && find_tunable(scene, key + ".x"))
            throw InputError("it has three parts; fit them one by one, as in " + printable(key) + ".x");
        if (!found) found = tunable_set_by(scene, key);
        if (!found || found->key->name == "time_step") throw InputError("this is not a number that can be fitted");
        if (std::isnan(tunable_value(scene, *found))) throw InputError("give it a value in the scene to start from");
        return *found;
    } catch (const InputError& error) {
        throw InputError({.path = "--free " + key}, error.cause());
    }
}

Unknowns::Unknowns(Scene scene, const Track& track, std::span<const SeriesSize> sizes,
                   std::span<const std::string> keys)
    : scene_(std::move(scene)), supports_(find_supports(scene_, track, sizes)) {
    double span = 0;
    for (std::size_t s = 0; s < sizes.size(); ++s) {
        add_start(track.series[s], sizes[s], track.duration());
        if (span == 0 || !track.series[s].is_angle()) span = sizes[s].span;
    }
    for (const std::string& key : keys) add_key(key, span);
}

void Unknowns::add(Unknown unknown, double first, double hasty) {
    if (unknown.tunable) {
        const Range range = unknown.tunable->range();
        const double least = unknown.guess_of(range.least);
        unknown.most = unknown.guess_of(range.most);
        unknown.least = least;
    }
    for (double& value : unknown.scan) value = unknown.guess_of(value);
    first_guess_.push_back(unknown.guess_of(first));
    hasty_guess_.push_back(unknown.guess_of(hasty));
    all_.push_back(std::move(unknown));
}

void Unknowns::add_start(const Series& series, const SeriesSize& size, double duration) {
    const BodyDef& body = scene_.bodies[series.body];
    const Support* support = support_of(supports_, series.body);
    if (support != nullptr && series.is_angle()) {
        // A box that stays on one face would otherwise start on a corner.
        const bool stays_flat = quantile(series.values, 0.95) - quantile(series.values, 0.05) < size.tolerance(6, 0.05);
        if (support->axis != 2 && body.model.shape.turning_moves_surface() && stays_flat) return;
    } else if (support != nullptr && support->axis == series.axis()) {
        return;
    }
    const bool falls = support == nullptr && !series.is_angle();
    const SmoothStretch smooth = smooth_stretch(series, size, 0);
    const SmoothStretch hasty = first_two_points(series, falls ? scene_.settings.gravity[series.axis()] : 0);
    const std::string axis(coordinate_names[static_cast<std::size_t>(series.axis())]);
    const std::string place = body.label.name + (series.is_angle() ? ".angle" : ".position." + axis);
    const std::string rate = body.label.name + (series.is_angle() ? ".angular_velocity." : ".velocity.") + axis;
    const double usual_rate = std::max(size.span / duration, std::abs(smooth.slope_at(0)));
    add({.key = place, .tunable = find_tunable(scene_, place), .start_of = &series, .unit = size.span},
        smooth.value_at(0), hasty.value_at(0));
    add({.key = rate, .tunable = find_tunable(scene_, rate), .start_of = &series, .unit = usual_rate},
        smooth.slope_at(0), hasty.slope_at(0));
}

void Unknowns::add_key(const std::string& key, double span) {
    const Tunable tunable = fittable_key(scene_, key);
    for (Unknown& known : all_) {
        if (!known.tunable) continue;
        if (known.tunable->body == tunable.body && known.tunable->key == tunable.key &&
            !is_same_number(*known.tunable, tunable) &&
            (tunable.part == Tunable::Part::size || known.tunable->part == Tunable::Part::size)) {
            throw InputError({.path = "--free " + key}, "it cannot be fitted beside " + printable(known.key) +
                                                            (known.start_of != nullptr ? ", which is tracked" : ""));
        }
        if (!is_same_number(*known.tunable, tunable)) continue;
        if (!known.is_asked) known.key = key;
        known.is_asked = true;
        return;
    }
    Unknown unknown{.key = key, .tunable = tunable, .is_asked = true};
    const Range range = tunable.range();
    const std::optional<KeySlider>& slider = tunable.key->slider;
    double value = tunable_value(scene_, tunable);
    if (slider && slider->to == range.most) {  // e and f
        for (const double share : {0.02, 0.15, 0.3, 0.45, 0.58, 0.7, 0.8, 0.89, 0.97})
            unknown.scan.push_back(std::lerp(range.least, range.most, share));
    } else if (slider) {  // friction, which may be anything from a trace to unlimited
        unknown.unit = slider->to / 2;
        for (const double share : {0.002, 0.01, 0.03, 0.07, 0.13, 0.22, 0.4, 1.0})
            unknown.scan.push_back(slider->to * share);
        if (!std::isfinite(value)) value = slider->to;
    } else if (range.least > 0) {
        unknown.is_logarithm = true;
        for (const double times : {0.01, 0.05, 0.2, 0.5, 0.8, 1.25, 2.0, 5.0, 20.0, 100.0})
            unknown.scan.push_back(value * times);
    } else {
        const bool is_spin = tunable.key->name == "angular_velocity";
        const double usual = range.unit == "m"      ? span
                             : is_spin              ? 1 / scene_.bodies[tunable.body].model.shape.outer_radius()
                             : range.unit == "m/s²" ? 5
                                                    : 1;
        unknown.unit = range.unit == "m" ? usual : std::max(std::abs(value), usual);
        const double reach = range.unit == "m" ? 0.3 : 3;
        for (const double share : {-1.0, -0.4, -0.15, -0.05, 0.05, 0.15, 0.4, 1.0})
            unknown.scan.push_back(value + share * reach * unknown.unit);
    }
    add(std::move(unknown), value, value);
}

Scene Unknowns::scene_of(const Numbers& guess) const {
    Scene scene = scene_;
    for (std::size_t j = 0; j < all_.size(); ++j) {
        const Unknown& unknown = all_[j];
        const double value = unknown.value_of(guess[j]);
        if (unknown.tunable) {
            set_tunable(scene, *unknown.tunable, value);
        } else {
            Quat& orientation = scene.bodies[unknown.start_of->body].state.orientation;
            orientation = glm::normalize(turn_by({0, 0, value - angle_about_z(orientation)}) * orientation);
        }
    }
    for (const Support& support : supports_) put_on_support(scene, support);
    return scene;
}

}  // namespace carom
