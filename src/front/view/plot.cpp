#include "view/plot.hpp"

#include "scene/parts.hpp"
#include "scene/secrets.hpp"
#include "session/sample_csv.hpp"
#include "view/frame_history.hpp"
#include "view/plot_parts.hpp"

#include <algorithm>
#include <array>

namespace carom {
namespace {

constexpr std::size_t usual_plotted_bodies = 4;
constexpr Color plain_on_dark = rgb(0xd5dae3);
constexpr Color plain_on_light = rgb(0x2b313c);
constexpr Color error_on_dark = rgb(0xff6b6b);
constexpr Color error_on_light = rgb(0xc62828);

// For x, y and z, and then for bodies that look too much alike: on dark, and on light.
constexpr std::array<std::array<std::uint32_t, 2>, most_plotted_bodies> line_colors{{{0xf08a4b, 0xc8500a},
                                                                                     {0x3ecf9e, 0x00855f},
                                                                                     {0x6aa9ff, 0x1f62c9},
                                                                                     {0xe8d44d, 0x8a7400},
                                                                                     {0xd98cf0, 0x8e35b0},
                                                                                     {0xff7d9c, 0xc2255c},
                                                                                     {0x7fe3f0, 0x0b7f91},
                                                                                     {0xb0a089, 0x6b5a42}}};

constexpr std::array<std::string_view, size_part + 1> vector_part_names{"x", "y", "z", "size"};

bool is_plot_hidden(const Secrets& secrets, PlotKind kind, BodyId body) {
    switch (kind) {
        case PlotKind::momentum: return secrets.hides(Derived::momentum, body);
        case PlotKind::position: return secrets.hides(Derived::position, body);
        case PlotKind::velocity: return secrets.hides(Derived::velocity, body);
        case PlotKind::acceleration: return secrets.hides(Derived::acceleration, body);
        case PlotKind::tension:
        case PlotKind::force: return secrets.hides(Derived::force, body);
        case PlotKind::spin: return secrets.hides(Derived::spin, body);
        case PlotKind::angular_momentum: return secrets.hides(Derived::angular_momentum);
        default: return secrets.hides(Derived::energy, body);
    }
}

std::vector<BodyId> bodies_to_plot(const Session& session, const PlotChoice& choice, std::span<const BodyId> selected) {
    const World& world = session.world();
    std::vector<BodyId> ids;
    const auto add = [&](BodyId id, std::size_t most) {
        const bool is_new = ids.size() < most && std::ranges::find(ids, id) == ids.end();
        if (is_new && session.exists(id) && world.models()[id].moves()) ids.push_back(id);
    };
    for (const std::string& name : choice.bodies) add(frame_named(name, world).body, most_plotted_bodies);
    if (!ids.empty()) return ids;
    for (const BodyId id : selected) add(id, most_plotted_bodies);
    const std::span<const Sample> samples = session.record().samples();
    if (!ids.empty() || samples.empty()) return ids;
    for (const BodyMotion& body : samples[nearest_sample(samples, session.time())].bodies)
        add(body.body, usual_plotted_bodies);
    return ids;
}

// A plot's lines have their bodies' colours, unless two of those could be taken for each other.
void color_by_body(std::vector<PlotSeries>& series, const World& world) {
    constexpr int least_color_distance = 70;  // summed over red, green and blue, each out of 255
    constexpr double contrast = 0.22;         // how far a colour is moved away from the panel's
    std::vector<Color> own;
    bool are_distinct = true;
    for (const PlotSeries& one : series) {
        const Color color = body_color(one.body, world.labels()[one.body], world.models()[one.body], Theme::dark);
        for (const Color other : own) {
            are_distinct &= std::abs(color.r - other.r) + std::abs(color.g - other.g) + std::abs(color.b - other.b) >=
                            least_color_distance;
        }
        own.push_back(color);
    }
    for (std::size_t i = 0; i < series.size(); ++i) {
        series[i].on_dark = are_distinct ? mixed(own[i], rgb(0xffffff), contrast / 2) : rgb(line_colors[i][0]);
        series[i].on_light = are_distinct ? mixed(own[i], rgb(0), contrast) : rgb(line_colors[i][1]);
    }
}

// The axis along which the values are largest; for positions, the one along which they change most.
int liveliest_part(const Plot& plot) {
    std::array<double, size_part> liveliness{};
    for (PlotSeries series : plot.series) {
        for (series.part = 0; series.part < size_part; ++series.part) {
            const double start =
                plot.kind == PlotKind::position ? plot_value(plot.kind, series, plot.run, 0).value_or(0) : 0;
            const std::size_t stride = survey_stride(plot.run.samples);
            for (std::size_t i = 0; i < plot.run.samples.size(); i += stride) {
                const double value = plot_value(plot.kind, series, plot.run, i, stride).value_or(start);
                liveliness[series.part] += std::abs(value - start);
            }
        }
    }
    return static_cast<int>(std::ranges::max_element(liveliness) - liveliness.begin());
}

std::vector<PlotSeries> vector_series(const PlotSeries& of, PlotKind kind) {
    std::vector<PlotSeries> series(size_part + 1, of);
    for (int part = 0; part <= size_part; ++part) {
        PlotSeries& one = series[part];
        one.part = part;
        one.name = part == size_part && kind == PlotKind::velocity ? "speed" : vector_part_names[part];
        one.on_dark = part == size_part ? plain_on_dark : rgb(line_colors[part][0]);
        one.on_light = part == size_part ? plain_on_light : rgb(line_colors[part][1]);
        one.style = part == size_part ? SeriesStyle::dashed : SeriesStyle::line;
    }
    return series;
}

std::vector<PlotSeries> energy_series(const Plot& plot) {
    const auto part = [](std::string name, EnergyPart which, Color on_dark, Color on_light, SeriesStyle style) {
        return PlotSeries{std::move(name), on_dark, on_light, style, no_body, no_body, static_cast<int>(which)};
    };
    const auto band = [&](std::string name, EnergyPart which, Quantity like) {
        return part(std::move(name), which, quantity_color(like, Theme::dark),
                    mixed(quantity_color(like, Theme::light), rgb(0xffffff), 0.25), SeriesStyle::band);
    };
    const PlotSeries error =
        part("Numerical error", EnergyPart::error, error_on_dark, error_on_light, SeriesStyle::line);
    if (plot.kind == PlotKind::energy_error) return {error};
    std::vector<PlotSeries> series{
        band("Kinetic", EnergyPart::kinetic, Quantity::velocity),
        part("Potential", EnergyPart::potential, rgb(0x7385a6), rgb(0xa9b5cb), SeriesStyle::band),
        band("Lost in bounces", EnergyPart::lost_in_bounces, Quantity::normal_impulse),
        band("Lost to friction", EnergyPart::lost_to_friction, Quantity::tangential_impulse),
        part("Total", EnergyPart::total, plain_on_dark, plain_on_light, SeriesStyle::dashed)};
    if (plot.run.samples.empty()) return series;
    const auto add_if_used = [&](std::ptrdiff_t from_end, double EnergyLedger::*term, const PlotSeries& one) {
        if (std::ranges::any_of(plot.run.samples, [&](const Sample& at) { return at.totals.energy.*term != 0; }))
            series.insert(series.end() - from_end, one);
    };
    add_if_used(3, &EnergyLedger::elastic, band("In springs", EnergyPart::elastic, Quantity::spin));
    add_if_used(1, &EnergyLedger::lost_to_damping,
                band("Lost to damping", EnergyPart::lost_to_damping, Quantity::lever_arm));
    add_if_used(
        1, &EnergyLedger::added_by_forces,
        part("Added by forces", EnergyPart::added_by_forces, quantity_color(Quantity::applied_force, Theme::dark),
             quantity_color(Quantity::applied_force, Theme::light), SeriesStyle::line));

    // The error is named only when it is large enough to be seen as a gap under the total.
    constexpr double visible_share = 0.005;
    const EnergyLedger& last = plot.run.samples.back().totals.energy;
    const double stacked = last.kinetic + std::abs(last.potential) + last.lost_to_restitution + last.lost_to_friction +
                           last.elastic + last.lost_to_damping;
    if (std::abs(last.numerical_error()) > visible_share * stacked) series.push_back(error);
    return series;
}

// On a level track the height of the bodies' centres would give most of the stack, and none of it ever moves.
void leave_out_steady_potential(Plot& plot) {
    constexpr double unseen_share = 1e-4;
    const std::span<const Sample> samples = plot.run.samples;
    if (samples.empty() || !plot.ghost.samples.empty()) return;
    const EnergyLedger& first = samples.front().totals.energy;
    const auto has_changed = [&](const Sample& sample) {
        return std::abs(sample.totals.energy.potential - first.potential) > unseen_share * first.kinetic;
    };
    if (first.potential == 0 || first.kinetic == 0 || std::ranges::any_of(samples, has_changed)) return;
    plot.run.potential_left_out = first.potential;
    std::erase_if(plot.series,
                  [](const PlotSeries& one) { return one.part == static_cast<int>(EnergyPart::potential); });
}

void add_tension_series(Plot& plot, const Session& session) {
    if (is_plot_hidden(Secrets(session.scene()), plot.kind, no_body)) {
        plot.note = "Hidden in this lab";
        return;
    }
    const std::optional<Ghost> ghost = session.what_if().ghost();
    const std::vector<Joint>& joints = session.world().mechanism().joints;
    const auto is_plotted = [&](BodyId id) { return std::ranges::find(plot.bodies, id) != plot.bodies.end(); };
    for (JointId id = 0; id < joints.size() && plot.series.size() < line_colors.size(); ++id) {
        const Joint& joint = joints[id];
        if (!joint.exists || !(is_plotted(joint.model.a) || is_plotted(joint.model.b))) continue;
        const std::optional<FoundPart> twin =
            ghost && ghost->world ? find_part(*ghost->world, joint.name) : std::nullopt;
        const auto& colors = line_colors[plot.series.size()];
        plot.series.push_back({.name = joint.name,
                               .on_dark = rgb(colors[0]),
                               .on_light = rgb(colors[1]),
                               .joint = id,
                               .ghost_joint = twin ? static_cast<JointId>(twin->index) : no_joint});
    }
    if (plot.series.empty()) plot.note = joints.empty() ? "This scene has no joints" : "These bodies have no joints";
}

// The area under a force is its impulse, but only along one axis. More than two areas would hide one another.
void shade_forces(Plot& plot) {
    const bool is_one_body = plot.series.size() > 1 && plot.series[0].body == plot.series[1].body;
    const int liveliest = is_one_body ? liveliest_part(plot) : size_part;
    for (PlotSeries& series : plot.series)
        series.is_shaded = is_one_body ? series.part == liveliest : series.part != size_part && plot.series.size() <= 2;
}

// Returns the words that follow the quantity's name in the title.
std::string add_series(Plot& plot, const Session& session, PlotPart chosen_part) {
    const PlotKindInfo& info = plot_kind_info(plot.kind);
    const Secrets secrets(session.scene());
    if (plot.kind == PlotKind::tension) {
        add_tension_series(plot, session);
        return {};
    }
    const bool shows_total = !is_plot_hidden(secrets, plot.kind, no_body);
    const PlotSeries total{"Total", plain_on_dark, plain_on_light, SeriesStyle::dashed};
    if (!info.has_bodies) {
        if (shows_total) plot.series = info.has_parts ? vector_series(total, plot.kind) : energy_series(plot);
        if (!shows_total) plot.note = "Hidden in this lab";
        if (shows_total && plot.kind == PlotKind::energy) leave_out_steady_potential(plot);
        return plot.run.potential_left_out == 0 ? "" : ", without the steady potential";
    }
    const RunSizes sizes(session);
    for (const BodyId id : plot.bodies) {
        const std::string& name = session.world().labels()[id].name;
        if (is_plot_hidden(secrets, plot.kind, id)) {
            plot.note += (plot.note.empty() ? "Hidden in this lab: " : ", ") + name;
            continue;
        }
        plot.series.push_back({.name = name,
                               .body = id,
                               .ghost_body = session.what_if().ghost_body(id),
                               .resolution = sizes.resolution(plot.kind, id)});
    }
    if (plot.bodies.empty()) plot.note = "No body moves in this scene";
    if (plot.series.empty()) return {};
    if (info.has_parts && chosen_part == PlotPart::all && plot.bodies.size() == 1) {
        const PlotSeries only = plot.series.front();
        plot.series = vector_series(only, plot.kind);
        return " of " + only.name;
    }
    color_by_body(plot.series, session.world());
    const bool adds_up = plot.kind == PlotKind::momentum || plot.kind == PlotKind::kinetic_energy;
    if (adds_up && shows_total) plot.series.push_back(total);
    if (!info.has_parts) return {};
    const int part = chosen_part == PlotPart::all ? liveliest_part(plot) : static_cast<int>(chosen_part) - 1;
    for (PlotSeries& series : plot.series) series.part = part;
    return part == size_part ? ", size" : " along " + std::string(vector_part_names[part]);
}

}  // namespace

TimeRange whole_range_of(const Transport& transport) {
    constexpr double shortest = 3;  // s
    constexpr double growth = 1.6;
    TimeRange range{transport.begin_time(), shortest};
    while (range.begin + range.length < transport.end_time() - same_instant) range.length *= growth;
    return range;
}

const PlotKindInfo& plot_kind_info(PlotKind kind) {
    static constexpr std::array<PlotKindInfo, plot_kind_count> infos{{
        {"Energy", "J", "Where every joule is. The parts add up to the total: what there was, plus what was added.",
         false, false},
        {"Kinetic energy", "J", "Of each body, with its spin. The total is of all bodies that move.", true, false},
        {"Momentum", "kg·m/s", "p = m v for each body. The total is of all bodies that move."},
        {"Position", "m", "Where each body's centre is."},
        {"Velocity", "m/s", "The velocity of each body's centre."},
        {"Acceleration", "m/s²", "The change of velocity in each step of time. An impact shows as a spike."},
        {"Net force", "N",
         "F = m a in each step of time. The shaded area is the impulse so far, and an impact shows as a spike."},
        {"Spin", "rad/s", "Each body's angular velocity."},
        {"Angular momentum", "kg·m²/s", "The total of all bodies that move, about the frame's origin.", false},
        {"Numerical error", "J", "The energy that the computer's rounding and steps have made or lost.", false, false},
        {"Tension", "N",
         "In each joint of the plotted bodies; below 0 it pushes. For a hinge or the like, the size of its force.",
         true, false},
    }};
    return infos[static_cast<std::size_t>(kind)];
}

Plot make_plot(const Session& session, const Shown& shown, std::span<const BodyId> selected) {
    const ReferenceFrame frame = frame_in_use(session, shown);
    Plot plot{.kind = shown.plot.kind,
              .bodies = bodies_to_plot(session, shown.plot, selected),
              .run = {session.record().samples(), frame},
              .ghost = {session.what_if().ghost_samples(), frame, true},
              .range = whole_range_of(session.transport()),
              .cursor = session.time(),
              // At an impact its impulse has been applied, so the legend shows what came of it.
              .reading_at = session.record().impact_at_cursor() ? session.world().time() : session.time()};
    if (frame.body != no_body) plot.ghost.frame.body = session.what_if().ghost_body(frame.body);
    const PlotKindInfo& info = plot_kind_info(plot.kind);
    plot.title = std::string(info.name) + add_series(plot, session, shown.plot.part);
    if (plot.kind == PlotKind::force) shade_forces(plot);
    plot.title += " (" + std::string(info.unit) + ")";
    if (!frame.is_ground()) plot.title += " · " + frame.title(session.world().labels());
    const double whole_resolution = RunSizes(session).resolution(plot.kind, no_body);
    for (PlotSeries& series : plot.series) {
        if (series.body == no_body) series.resolution = whole_resolution;
    }
    return plot;
}

std::string plot_csv(const Session& session, const Shown& shown, std::span<const BodyId> selected) {
    constexpr std::array<std::pair<PlotKind, std::string_view>, 6> prefixes{{{PlotKind::position, ""},
                                                                             {PlotKind::velocity, "v"},
                                                                             {PlotKind::acceleration, "a"},
                                                                             {PlotKind::momentum, "p"},
                                                                             {PlotKind::force, "f"},
                                                                             {PlotKind::kinetic_energy, "kinetic"}}};
    const Plot plot = make_plot(session, shown, selected);
    const std::span<const BodyLabel> labels = session.world().labels();
    const Secrets secrets(session.scene());
    const RunSizes sizes(session);
    FrameColumns more{plot.run.frame.is_ground() ? "ground" : shown.frame};
    for (const BodyId id : plot.bodies) {
        for (const auto& [kind, prefix] : prefixes) {
            const bool is_vector = plot_kind_info(kind).has_parts;
            const bool is_hidden = is_plot_hidden(secrets, kind, id);
            for (int part = 0; part < (is_vector ? size_part : 1); ++part) {
                FrameColumns::Column& column = more.columns.emplace_back();
                column.name.append(labels[id].name)
                    .append(".")
                    .append(prefix)
                    .append(is_vector ? vector_part_names[part] : "");
                const PlotSeries series{.body = id, .part = part, .resolution = sizes.resolution(kind, id)};
                for (std::size_t i = 0; i < plot.run.samples.size(); ++i)
                    column.values.push_back(is_hidden ? std::nullopt : plot_value(kind, series, plot.run, i));
            }
        }
    }
    for (const PlotSeries& series : plot.series) {
        if (series.joint == no_joint) continue;
        FrameColumns::Column& column = more.columns.emplace_back();
        column.name = series.name + ".tension";
        for (std::size_t i = 0; i < plot.run.samples.size(); ++i)
            column.values.push_back(plot_value(plot.kind, series, plot.run, i));
    }
    BodyId body = plot.bodies.empty() ? no_body : plot.bodies.front();
    if (!selected.empty() && std::ranges::find(plot.bodies, selected.back()) != plot.bodies.end())
        body = selected.back();
    return samples_csv(plot.run.samples, body, body == no_body ? "" : labels[body].name, secrets, more);
}

}  // namespace carom
