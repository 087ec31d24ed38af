#include "cli/run_report.hpp"

#include "explain/law_words.hpp"
#include "text/json_writer.hpp"
#include "text/numbers.hpp"
#include "text/words.hpp"
#include "world/world.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace carom {
namespace {

struct LedgerLine {
    std::string_view key;
    std::string_view title;
    double joules;
};

std::array<LedgerLine, 10> ledger_lines(const World& world) {
    const EnergyLedger energy = world.totals().energy;
    return {{{"initial", "at the start", energy.initial},
             {"kinetic", "kinetic", energy.kinetic},
             {"potential", "potential", energy.potential},
             {"lost_to_restitution", "lost to restitution", energy.lost_to_restitution},
             {"lost_to_friction", "lost to friction", energy.lost_to_friction},
             {"elastic", "stored in springs", energy.elastic},
             {"lost_to_damping", "lost to damping", energy.lost_to_damping},
             {"added_by_forces", "added by forces", energy.added_by_forces},
             {"added_by_user", "added by the user", energy.added_by_user},
             {"numerical_error", "numerical error", energy.numerical_error()}}};
}

using TableRows = std::vector<std::vector<std::string>>;

std::size_t characters_in(std::string_view text) {
    return std::count_if(text.begin(), text.end(),
                         [](char c) { return (static_cast<unsigned char>(c) & 0xc0) != 0x80; });
}

std::string aligned_table(const TableRows& rows) {
    std::vector<std::size_t> widths;
    for (const auto& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], characters_in(row[i]));
    }
    std::string table = "\n";
    for (const auto& row : rows) {
        std::string line;
        for (std::size_t i = 0; i < row.size(); ++i)
            line += row[i] + std::string(widths[i] - characters_in(row[i]) + 3, ' ');
        table += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
    }
    return table;
}

// Rounding noise would only hide the numbers that matter.
std::string short_number(double value) { return rounded_text(std::abs(value) < 1e-9 ? 0 : value, 5); }

std::string short_vector(const Vec3& v) {
    if (std::isnan(v.x)) return std::string(hidden_text);
    return fmt::format("[{}, {}, {}]", short_number(v.x), short_number(v.y), short_number(v.z));
}

std::string counted(std::uint64_t count, std::string_view one, std::string_view many) {
    return fmt::format("{} {}", count, count == 1 ? one : many);
}

std::string_view phase_name(const JointState& state) {
    if (state.holds()) return state.strained ? "strained" : "holds";
    return state.phase == JointPhase::cut ? "cut" : "waiting";
}

std::string body_table(const World& world, const Secrets& secrets) {
    constexpr std::size_t most_listed = 12;
    TableRows rows{{"Body", "position (m)", "velocity (m/s)", "spin (rad/s)"}};
    std::size_t moving = 0;
    for (BodyId id = 0; id < world.body_count(); ++id) {
        if (!world.models()[id].moves() || ++moving > most_listed) continue;
        const BodyState state = secrets.shown_state(id, world.states()[id]);
        rows.push_back({printable(world.labels()[id].name), short_vector(state.position), short_vector(state.velocity),
                        short_vector(state.angular_velocity)});
    }
    if (moving == 0) return "\nNo body can move.\n";
    if (moving <= most_listed) return aligned_table(rows);
    return aligned_table(rows) + fmt::format("and {} more, which --json lists\n", moving - most_listed);
}

// A hidden mass could be worked out from any force.
bool hides_loads(const Secrets& secrets) { return secrets.hides_anything(); }

std::string joint_table(const World& world, const Secrets& secrets) {
    constexpr std::size_t most_listed = 12;
    const std::vector<Joint>& joints = world.mechanism().joints;
    if (joints.empty() || hides_loads(secrets)) return "";
    TableRows rows{{"Joint", "", "tension (N)", "force on a (N)", "torque on a (N·m)"}};
    for (std::size_t id = 0; id < std::min(joints.size(), most_listed); ++id) {
        const JointState& state = world.joint_states()[id];
        const bool has_tension = has_ends(joints[id].model.kind);
        rows.push_back({printable(joints[id].name), std::string(phase_name(state)),
                        has_tension ? short_number(state.load.tension) : "-", short_vector(state.load.force_a),
                        has_tension ? "-" : short_vector(state.load.torque_a)});
    }
    if (joints.size() <= most_listed) return aligned_table(rows);
    return aligned_table(rows) + fmt::format("and {} more, which --json lists\n", joints.size() - most_listed);
}

void write_joints(JsonWriter& json, const World& world, const Secrets& secrets) {
    json.key("joints").begin_array(JsonLayout::line_each);
    for (JointId id = 0; id < world.joint_states().size(); ++id) {
        const JointReport joint = joint_report(world, id, secrets);
        json.begin_object().key("name").text(joint.name).key("kind").text(joint.kind).key("state").text(joint.state);
        json.key("distance").number(joint.distance).key("tension").number(joint.tension);
        json.key("force").vec3(joint.force).key("torque").vec3(joint.torque).key("impulse").vec3(joint.impulse);
        json.key("strained_steps").whole_number(world.joint_states()[id].strained_steps).end();
    }
    json.end();
}

std::string strain_note(const World& world) {
    const std::span<const JointState> states = world.joint_states();
    const auto count = std::ranges::count_if(states, [](const JointState& state) { return state.strained_steps > 0; });
    if (count == 0) return "";
    const auto worst = std::ranges::max_element(states, {}, &JointState::strained_steps);
    return fmt::format(
        "The joint {} could not hold in {}{}. Look for joints that contradict each other, a contact or a driven "
        "body.\n",
        in_quotes(world.mechanism().joints[worst - states.begin()].name),
        counted(worst->strained_steps, "step", "steps"),
        count == 1 ? "" : ", nor at times could " + counted(count - 1, "other", "others"));
}

std::string readout_table(const RunReport& report) {
    TableRows rows{{"Readout", "formula", "measured"}};
    for (std::size_t i = 0; i < report.values.size(); ++i) {
        const Readout& readout = report.readouts[i];
        const ReadoutValue& value = report.values[i];
        const auto cell = [&](const std::optional<double>& number) {
            return number ? short_number(*number) + " " + printable(readout.unit) : "-";
        };
        const std::string verdict = !value.formula || !value.measured ? "" : value.agrees ? "agrees" : "differs";
        rows.push_back({printable(readout.label), cell(value.formula), cell(value.measured),
                        value.problem.empty() ? verdict : value.problem});
    }
    return aligned_table(rows);
}

std::string law_note(const RunReport& report) {
    const Settings& settings = report.world.settings();
    if (settings.law == LawKind::newton || report.secrets.hides("law")) return "";
    std::string note = fmt::format("Impacts followed {}", law_words(settings.law).phrase);
    if (report.fallback_count > 0) note += fmt::format(", but for {} that it left to Newton's", report.fallback_count);
    return note + ".\nUnder this law f has no effect on an impact, except that f = 1 means no friction.\n";
}

void write_readouts(JsonWriter& json, const RunReport& report) {
    json.key("readouts").begin_array(JsonLayout::line_each);
    for (std::size_t i = 0; i < report.values.size(); ++i) {
        const ReadoutValue& value = report.values[i];
        json.begin_object().key("label").text(report.readouts[i].label).key("unit").text(report.readouts[i].unit);
        json.key("formula").number(value.formula.value_or(NAN)).key("measured").number(value.measured.value_or(NAN));
        json.key("agrees").boolean(value.agrees);
        if (!value.problem.empty()) json.key("problem").text(value.problem);
        json.end();
    }
    json.end();
}

std::string solver_note(const World& world) {
    const std::string impacts = counted(world.approximate_impact_count(), "impact was", "impacts were");
    if (world.bulk_step_count() == 0) {
        return world.approximate_impact_count() == 0 ? "" : impacts + " approximate, as the solver did not converge.\n";
    }
    return fmt::format(
        "In {}, some bodies were too much work to treat exactly and went in bulk, which is approximate.{}\n",
        counted(world.bulk_step_count(), "step", "steps"),
        world.approximate_impact_count() == 0 ? "" : " " + impacts + " approximate.");
}

}  // namespace

std::string approximation_note(const World& world) { return solver_note(world) + strain_note(world); }

JointReport joint_report(const World& world, JointId id, const Secrets& secrets) {
    const Joint& joint = world.mechanism().joints[id];
    const JointState& state = world.joint_states()[id];
    JointReport report{joint.name, name_of(joint.model.kind), phase_name(state)};
    if (hides_loads(secrets)) return report;
    report.distance = place_of(joint.model, state.anchors, joined_states(joint.model, world.states())).distance;
    report.tension = state.load.tension;
    report.force = state.load.force_a;
    report.torque = state.load.torque_a;
    report.impulse = state.impulse;
    return report;
}

std::string report_as_json(const RunReport& report) {
    const World& world = report.world;
    JsonWriter json;
    json.begin_object(JsonLayout::line_each).key("time").number(world.time());
    json.key("steps").whole_number(static_cast<std::int64_t>(world.step_count())).key("step_ms").number(report.step_ms);
    json.key("worst_step_ms").number(report.worst_step_ms);
    json.key("impact_count").whole_number(static_cast<std::int64_t>(world.impact_count()));
    json.key("approximate_impact_count").whole_number(static_cast<std::int64_t>(world.approximate_impact_count()));
    json.key("bulk_step_count").whole_number(static_cast<std::int64_t>(world.bulk_step_count()));
    if (!report.secrets.hides("law")) {
        json.key("law").text(law_name(world.settings().law));
        json.key("fallback_impact_count").whole_number(static_cast<std::int64_t>(report.fallback_count));
    }
    json.key("bodies").begin_array(JsonLayout::line_each);
    for (BodyId id = 0; id < world.body_count(); ++id) {
        if (!world.models()[id].moves()) continue;
        const BodyState state = report.secrets.shown_state(id, world.states()[id]);
        json.begin_object().key("name").text(world.labels()[id].name);
        json.key("position").vec3(state.position).key("orientation").orientation(state.orientation);
        json.key("velocity").vec3(state.velocity).key("angular_velocity").vec3(state.angular_velocity).end();
    }
    json.end();
    if (!world.joint_states().empty()) write_joints(json, world, report.secrets);
    json.key("energy").begin_object();
    for (const LedgerLine& line : ledger_lines(world))
        json.key(line.key).number(report.secrets.hides(Derived::energy) ? NAN : line.joules);
    json.end();
    if (!report.values.empty()) write_readouts(json, report);
    return json.end().take() + '\n';
}

std::string report_for_people(const RunReport& report) {
    const World& world = report.world;
    std::string text = fmt::format("{}: {} s in {} of {} ms, with {}\n", printable(report.title),
                                   rounded_text(world.time()), counted(world.step_count(), "step", "steps"),
                                   rounded_text(report.step_ms, 3), counted(world.impact_count(), "impact", "impacts"));
    text += law_note(report) + approximation_note(world);
    TableRows energy{{"Energy", "J"}};
    for (const LedgerLine& line : ledger_lines(world)) {
        const bool is_rare = line.key == "elastic" || line.key == "lost_to_damping" || line.key == "added_by_forces";
        if (line.key != "added_by_user" && (!is_rare || line.joules != 0))
            energy.push_back({std::string(line.title), rounded_text(line.joules)});
    }
    return text + body_table(world, report.secrets) + joint_table(world, report.secrets) +
           (report.secrets.hides(Derived::energy) ? "\nThis lab hides the energy.\n" : aligned_table(energy)) +
           (report.values.empty() ? "" : readout_table(report));
}

}  // namespace carom
