#include "cli/commands.hpp"
#include "cli/run_report.hpp"
#include "cli/scene_arguments.hpp"
#include "explain/record_json.hpp"
#include "study/scene_run.hpp"
#include "text/csv.hpp"
#include "text/files.hpp"
#include "world/world.hpp"

#include <cstdio>
#include <memory>
#include "study/worked_lesson.hpp"

namespace carom {
namespace {

struct RunArguments {
    SceneArguments scene;
    DurationArguments duration;
    bool json = false;
    std::string csv;
    std::string impacts;
    std::string joints;
};

void write_state_rows(OutputFile& file, const World& world, const Secrets& secrets) {
    constexpr BodyId rows_a_write = 256;
    CsvWriter csv;
    for (BodyId id = 0; id < world.body_count(); ++id) {
        if (!world.models()[id].moves()) continue;
        const BodyState state = secrets.shown_state(id, world.states()[id]);
        const Quat& q = state.orientation;
        csv.number(world.time()).text(world.labels()[id].name).vec3(state.position).number(q.w).vec3({q.x, q.y, q.z});
        csv.vec3(state.velocity).vec3(state.angular_velocity).end_row();
        if ((id + 1) % rows_a_write == 0) file.write(csv.take());
    }
    file.write(csv.take());
}

void write_joint_rows(OutputFile& file, const World& world, const Secrets& secrets) {
    CsvWriter csv;
    for (JointId id = 0; id < world.joint_states().size(); ++id) {
        const JointReport joint = joint_report(world, id, secrets);
        csv.number(world.time()).text(joint.name).text(joint.state).number(joint.distance).number(joint.tension);
        csv.vec3(joint.force).vec3(joint.torque).vec3(joint.impulse).end_row();
    }
    file.write(csv.take());
}

void write_impacts(OutputFile& file, const World& world) {
    for (const ImpactRecord& impact : world.impacts()) file.write(impact_line(impact, world.labels()));
}

std::unique_ptr<OutputFile> output_if_named(const std::string& name) {
    return name.empty() ? nullptr : std::make_unique<OutputFile>(path_from_text(name));
}

int run_and_report(const RunArguments& arguments) {
    check_outputs(arguments.scene.path,
                  {arguments.csv, arguments.impacts, arguments.joints, arguments.json ? "-" : ""});
    const int threads = thread_count(arguments.scene);
    Scene scene = load_scene(arguments.scene);
    const std::int64_t steps = steps_to_run(arguments.duration, scene);
    const Secrets secrets(scene);
    if (!arguments.impacts.empty() && secrets.hides(Derived::working))
        throw InputError({arguments.scene.path}, "this lab hides values that --impacts would write");
    const std::vector<Readout> labelled = with_labels_filled(scene);
    // Opening the first file empties it, which would be a pity if another then failed.
    for (const std::string& name : {arguments.impacts, arguments.joints}) {
        if (!name.empty()) check_writable(path_from_text(name));
    }
    const auto csv = output_if_named(arguments.csv);
    const auto impacts = output_if_named(arguments.impacts);
    const auto joints = output_if_named(arguments.joints);

    RunOptions options{.steps = steps,
                       .threads = threads,
                       .readouts = scene.lesson.readouts,
                       .record_impacts = impacts != nullptr,
                       .should_stop = [](const World&) { return interrupted(); }};
    if (csv) {
        csv->write("t,body,x,y,z,qw,qx,qy,qz,vx,vy,vz,wx,wy,wz\n");
        options.observers.emplace_back([&](const World& world) { write_state_rows(*csv, world, secrets); });
    }
    if (joints) {
        joints->write("t,joint,state,distance,tension,fx,fy,fz,tx,ty,tz,jx,jy,jz\n");
        options.observers.emplace_back([&](const World& world) { write_joint_rows(*joints, world, secrets); });
    }
    if (impacts) options.observers.emplace_back([&](const World& world) { write_impacts(*impacts, world); });
    const RunOutcome outcome = run_scene(scene.settings, std::move(scene.bodies), scene.mechanism, options);
    if (csv) csv->close();
    if (impacts) impacts->close();
    if (joints) joints->close();
    throw_if_interrupted();

    const RunReport report{outcome.world,
                           scene.name.empty() ? arguments.scene.path : scene.name,
                           steps > 0 ? outcome.stepping_time.count() / static_cast<double>(steps) : 0,
                           outcome.longest_step.count(),
                           labelled,
                           outcome.values,
                           secrets,
                           outcome.fallback_count};
    const auto is_standard_output = [](const std::string& name) { return name == "-" || name == "/dev/stdout"; };
    if (arguments.json) {
        print_out(report_as_json(report));
    } else if (!is_standard_output(arguments.csv) && !is_standard_output(arguments.impacts) &&
               !is_standard_output(arguments.joints)) {
        print_out(report_for_people(report));
    } else if (const std::string note = approximation_note(outcome.world); !note.empty()) {
        std::fputs(("carom: " + note).c_str(), stderr);
    }
    return exit_done;
}

}  // namespace

CliCommand run_command() {
    const auto arguments = std::make_shared<RunArguments>();
    CliCommand command{.name = "run",
                       .summary = "Simulate a scene and print how it ends",
                       .examples = {"carom run bounce-heights --set contact.e=0.8",
                                    "carom run billiard-break --seconds 2 --csv paths.csv --impacts hits.jsonl"},
                       .run = [arguments] { return run_and_report(*arguments); }};
    add_options(command, arguments->duration);
    add_options(command, arguments->scene);
    command.options.push_back({"--json", "", "Print the result as one JSON object", &arguments->json});
    command.options.push_back(
        {"--csv", "FILE", "Write every moving body's state at each step; - is standard output", &arguments->csv});
    command.options.push_back({"--impacts", "FILE", "Write each impact as a line of JSON", &arguments->impacts});
    command.options.push_back(
        {"--joints", "FILE", "Write every joint's tension, force and torque at each step, as CSV", &arguments->joints});
    return command;
}

}  // namespace carom
