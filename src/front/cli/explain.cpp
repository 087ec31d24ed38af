#include "check/cases.hpp"
#include "cli/commands.hpp"
#include "cli/scene_arguments.hpp"
#include "core/assert.hpp"
#include "explain/inside_impact.hpp"
#include "explain/joint_force.hpp"
#include "explain/joint_impulse.hpp"
#include "explain/law_comparison.hpp"
#include "explain/law_words.hpp"
#include "explain/record_json.hpp"
#include "explain/school_working.hpp"
#include "mechanics/reference_frame.hpp"
#include "study/scene_run.hpp"
#include "text/files.hpp"
#include "text/numbers.hpp"
#include "text/words.hpp"
#include "view/pictures.hpp"
#include "view/seen_impact.hpp"
#include "world/world.hpp"

#include <cstdio>
#include <map>
#include <memory>

namespace carom {
namespace {

constexpr double seconds_searched = 60;

struct ExplainArguments {
    SceneArguments scene;
    DurationArguments duration;
    std::optional<std::int64_t> impact;
    std::optional<std::string> level;
    std::string frame;
    bool list = false;
    bool contacts = false;
    bool json = false;
    bool latex = false;
    bool as_case = false;
    bool curves = false;
    bool compare = false;
};

bool all_asleep(const World& world) {
    if (!world.mechanism().empty()) return false;  // something may be set to happen later
    for (BodyId id = 0; id < world.body_count(); ++id) {
        if (world.models()[id].moves() && !world.is_asleep(id)) return false;
    }
    return true;
}

std::string impact_heading(std::uint64_t number, const ImpactRecord& impact) {
    return "Impact " + std::to_string(number) + " at " + rounded_text(impact.time) + " s";
}

// Tables and records stay in the ground's frame, and have no room to say so.
void note_frame_aside(const Scene& scene, const World& world) {
    const ReferenceFrame frame = frame_named(scene.shown.frame, world);
    if (frame.is_ground()) return;
    const std::string drawn = frame.body == no_body ? "the centre of mass" : in_quotes(world.labels()[frame.body].name);
    const std::string notice =
        "carom: These velocities are in the frame of the ground, though the scene is drawn in that of " + drawn + ".\n";
    std::fputs(notice.c_str(), stderr);
}

// A frame's velocity at an instant comes from the run's history, which only a session keeps.
SeenImpact in_chosen_frame(const Scene& scene, int threads, const NumberedImpact& impact, double step_end,
                           bool is_school_level) {
    if (scene.shown.frame.empty()) return {impact.record, ""};
    Session session(scene, {.threads = threads});
    session.what_if().set_prediction_seconds(0);
    while (!move_towards(session, step_end)) throw_if_interrupted();
    const NumberedImpact* kept = session.record().impact(impact.number);
    return impact_as_seen(session, scene.shown, kept != nullptr ? *kept : impact, is_school_level);
}

std::string explained_impact(const ExplainArguments& arguments, const Scene& scene, const World& world,
                             std::uint64_t number, const ImpactRecord& impact) {
    const std::string heading = impact_heading(number, impact);
    if (arguments.compare || arguments.curves || arguments.json || arguments.as_case) note_frame_aside(scene, world);
    if (arguments.compare) {
        const LawComparison comparison = compare_laws(impact, world);
        if (arguments.json) return comparison_json(comparison);
        return heading + ": " + printable(impact_title(impact, world.labels())) + ", under each law\n\n" +
               comparison_text(comparison, impact, world.labels());
    }
    if (arguments.curves) {
        if (has_inside(impact)) return curves_csv(look_inside(impact), world.labels());
        if (impact.is_burst) throw InputError({arguments.scene.path, 0, ""}, "a burst has no curves under any law");
        if (involves_joints(impact))
            throw InputError({arguments.scene.path, 0, ""},
                             "an impact in which a joint takes part has no curves under any law");
        const std::string fallback = fallback_notice(impact);
        throw InputError({arguments.scene.path, 0, ""},
                         "Newton's law gives an impact no curves" +
                             (fallback.empty() ? "; try --set law=elastic, poisson or stronge" : ". " + fallback));
    }
    if (arguments.json) return impact_line(impact, world.labels());
    if (arguments.as_case && involves_joints(impact)) {
        throw InputError({arguments.scene.path, 0, ""},
                         "a case tests a contact law alone, and " +
                             std::string(impact.is_burst ? "this is a burst" : "a joint takes part in this impact") +
                             "; --json prints its record");
    }
    if (arguments.as_case) return case_line(impact, world.labels(), "impact-" + std::to_string(number), heading);
    const Secrets secrets(scene);
    const bool is_school =
        secrets.hides(Derived::working) ||
        (arguments.level ? arguments.level == "school" : !scene.shown.full_working && school_level_suffices(impact));
    const SeenImpact seen =
        in_chosen_frame(scene, thread_count(arguments.scene), {number, impact}, world.time(), is_school);
    const Working working =
        is_school ? school_working(seen.record, world.labels(), secrets) : work_out(seen.record, world.labels());
    return (arguments.latex ? working_latex : working_text)(working,
                                                            heading + (seen.frame.empty() ? "" : " · " + seen.frame));
}

// Runs until the steps are done or `is_enough` holds. Ctrl+C throws.
World run_until(const Scene& scene, RunOptions options, const std::function<bool(const World&)>& is_enough) {
    options.should_stop = [&](const World& world) {
        throw_if_interrupted();
        return is_enough(world);
    };
    return run_scene(scene.settings, scene.bodies, scene.mechanism, options).world;
}

void explain_impact(const ExplainArguments& arguments, const Scene& scene, const RunOptions& options) {
    const auto wanted = static_cast<std::uint64_t>(arguments.impact.value_or(1));
    const World world =
        run_until(scene, options, [&](const World& now) { return now.impact_count() >= wanted || all_asleep(now); });
    if (world.impact_count() >= wanted) {
        // The last step reached it, and all of that step's impacts were recorded.
        CAROM_ASSERT(world.impact_count() - wanted < world.impacts().size());
        const std::size_t index = world.impacts().size() - 1 - (world.impact_count() - wanted);
        print_out(explained_impact(arguments, scene, world, wanted, world.impacts()[index]));
        return;
    }
    const std::uint64_t count = world.impact_count();
    const std::string found = count == 0 ? "none" : "only " + std::to_string(count);
    const std::string time = rounded_text(world.time(), 4) + " s";
    throw InputError({arguments.scene.path, 0, ""},
                     "there is no impact " + std::to_string(wanted) + ": the scene has " + found +
                         (all_asleep(world) ? ", and is at rest after " + time
                                            : " in its first " + time + "; --seconds looks further") +
                         (count == 0 ? "; --contacts explains resting and sliding" : ""));
}

void list_impacts(const ExplainArguments& arguments, const Scene& scene, RunOptions options) {
    const bool shows_impulses = !Secrets(scene).hides(Derived::impulse);
    std::uint64_t number = 0;
    options.observers.emplace_back([&](const World& world) {
        std::string lines;
        for (const ImpactRecord& impact : world.impacts()) {
            if (arguments.json) {
                lines += impact_line(impact, world.labels());
                continue;
            }
            lines += impact_heading(++number, impact) + ": " + printable(impact_title(impact, world.labels()));
            if (shows_impulses) lines += ", " + rounded_text(glm::length(impact.solution.impulse), 4) + " N·s";
            lines += '\n';
        }
        print_out(lines);
    });
    const World world = run_until(scene, options, all_asleep);
    if (arguments.json) note_frame_aside(scene, world);
    if (number == 0 && !arguments.json) print_out("No impacts in " + rounded_text(world.time(), 4) + " s.\n");
}

void explain_contacts(const ExplainArguments& arguments, const Scene& scene, RunOptions options) {
    options.record_impacts = false;
    const World world = run_until(scene, options, [](const World&) { return false; });
    const std::string heading = "Contact at " + rounded_text(world.time()) + " s";
    std::map<std::pair<BodyId, BodyId>, std::vector<ContactRecord>> pairs;
    for (const ContactRecord& point : world.strongest_contacts(SIZE_MAX)) pairs[{point.a, point.b}].push_back(point);
    std::vector<JointId> joints;
    for (JointId id = 0; id < world.joint_states().size(); ++id) {
        if (world.joint_states()[id].holds()) joints.push_back(id);
    }
    if (pairs.empty() && joints.empty())
        throw InputError({arguments.scene.path, 0, ""},
                         "no bodies are in lasting contact at " + rounded_text(world.time()) + " s");
    for (const auto& [pair, points] : pairs) {
        print_out((arguments.latex ? working_latex : working_text)(work_out(points, world.labels()), heading) + '\n');
    }
    for (const JointId id : joints) {
        print_out((arguments.latex ? working_latex : working_text)(work_out(world, id),
                                                                   "Joint at " + rounded_text(world.time()) + " s") +
                  '\n');
    }
}

int explain_scene(const ExplainArguments& arguments) {
    if (arguments.impact.value_or(1) < 1) throw InputError("--impact counts from 1");
    if (arguments.level && arguments.level != "school" && arguments.level != "full")
        throw InputError("--level is school or full, not " + in_quotes(*arguments.level));
    if (arguments.json + arguments.latex + arguments.as_case + arguments.curves > 1)
        throw InputError("choose one of --json, --latex, --case and --curves");
    if ((arguments.curves || arguments.compare) && (arguments.list || arguments.contacts))
        throw InputError("--curves and --compare are for one impact, which --impact chooses");
    if (arguments.compare && (arguments.latex || arguments.as_case || arguments.curves))
        throw InputError("--compare prints text or JSON only");
    if (arguments.impact.has_value() + arguments.list + arguments.contacts > 1)
        throw InputError("choose one of --impact, --list and --contacts");
    if (arguments.contacts && (arguments.json || arguments.as_case))
        throw InputError("--contacts prints text or LaTeX only");
    if (arguments.list && (arguments.latex || arguments.as_case)) throw InputError("--list prints text or JSON only");
    if (!arguments.frame.empty() && (arguments.list || arguments.contacts || arguments.json || arguments.as_case ||
                                     arguments.curves || arguments.compare))
        throw InputError("--frame is for the working of one impact, as text or LaTeX");
    const int threads = thread_count(arguments.scene);
    Scene scene = load_scene(arguments.scene);
    choose_frame(arguments.frame, scene, scene.shown);
    if (Secrets(scene).hides(Derived::working) && (arguments.json || arguments.as_case || arguments.contacts ||
                                                   arguments.curves || arguments.compare || arguments.level == "full"))
        throw InputError({arguments.scene.path, 0, ""},
                         "this lab hides values, so only an impact's school level of working can be shown");
    DurationArguments duration = arguments.duration;
    if (!duration.seconds && !duration.steps && !arguments.list && !arguments.contacts)
        duration.seconds = seconds_searched;
    const RunOptions options{.steps = steps_to_run(duration, scene), .threads = threads, .record_impacts = true};
    if (arguments.list) {
        list_impacts(arguments, scene, options);
    } else if (arguments.contacts) {
        explain_contacts(arguments, scene, options);
    } else {
        explain_impact(arguments, scene, options);
    }
    return exit_done;
}

}  // namespace

CliCommand explain_command() {
    const auto arguments = std::make_shared<ExplainArguments>();
    CliCommand command{
        .name = "explain",
        .summary = "Work out one of a scene's impacts, line by line",
        .examples = {"carom explain scenes/playground.json --impact 2",
                     "carom explain scenes/playground.json --set contact.e=0.8 --latex",
                     "carom explain head-on --set law=elastic --curves > force.csv"},
        .options = {{"--impact", "K", "Which impact, counted from 1 (default 1); it is looked for in the first 60 s",
                     &arguments->impact},
                    {"--level", "school|full", "The level of working (default: school wherever that is enough)",
                     &arguments->level},
                    {"--frame", "NAME", "Work at school level as seen from centre_of_mass, ground or a body",
                     &arguments->frame},
                    {"--list", "", "List the impacts with their numbers instead", &arguments->list},
                    {"--contacts", "", "Work out the lasting contacts and joints at the end of the run instead",
                     &arguments->contacts},
                    {"--json", "", "Print the impact's record", &arguments->json},
                    {"--case", "", "Print the record with its intermediate values, as carom cases does",
                     &arguments->as_case},
                    {"--curves", "", "Print what happened within the impact as CSV; not under Newton's law",
                     &arguments->curves},
                    {"--compare", "", "Print what each impact law would have made of it", &arguments->compare},
                    {"--latex", "", "Print the working as LaTeX", &arguments->latex}},
        .run = [arguments] { return explain_scene(*arguments); }};
    add_options(command, arguments->duration);
    add_options(command, arguments->scene);
    return command;
}

}  // namespace carom
