// A teacher's two commands: the students' copy of a lab, and its answer key.
#include "cli/commands.hpp"
#include "cli/scene_arguments.hpp"
#include "scene/lab.hpp"
#include "scene/scene_file.hpp"
#include "study/answers.hpp"
#include "text/files.hpp"

#include <cstdio>
#include <memory>

namespace carom {
namespace {

struct LabArguments {
    SceneArguments scene;
    std::string students = "1-30";
    std::string out = "-";
};

void write_whole(const std::string& name, const std::string& text) {
    OutputFile out(path_from_text(name));
    out.write(text);
    out.close();
}

int seal_lab(const LabArguments& arguments) {
    check_outputs(arguments.scene.path, {arguments.out});
    const Scene scene = load_scene(arguments.scene);
    if (scene.lab.is_students_copy) throw InputError({arguments.scene.path}, "this is a students' copy already");
    write_whole(arguments.out, scene_text(students_copy(scene)));
    for (const std::string& warning : lab_warnings(scene)) std::fputs(("carom: " + warning + "\n").c_str(), stderr);
    return exit_done;
}

int write_answer_key(const LabArguments& arguments) {
    check_outputs(arguments.scene.path, {arguments.out});
    const AnswerKey key = answer_key(load_scene(arguments.scene), student_numbers(arguments.students), interrupted);
    throw_if_interrupted();
    write_whole(arguments.out, answer_key_csv(key));
    return exit_done;
}

}  // namespace

CliCommand seal_command() {
    const auto arguments = std::make_shared<LabArguments>();
    CliCommand command{.name = "seal",
                       .summary = "Save the students' copy of a lab",
                       .examples = {"carom seal mystery-mass --out students.json"},
                       .run = [arguments] { return seal_lab(*arguments); }};
    command.options = {{"--out", "FILE", "Where the copy goes; standard output unless given", &arguments->out}};
    add_options(command, arguments->scene);
    return command;
}

CliCommand answers_command() {
    const auto arguments = std::make_shared<LabArguments>();
    CliCommand command{.name = "answers",
                       .summary = "Write a lab's answer key as CSV, a row for each student",
                       .examples = {"carom answers mystery-mass --students 1-24 --csv key.csv"},
                       .run = [arguments] { return write_answer_key(*arguments); }};
    command.options = {
        {"--students", "LIST", "Student numbers and ranges, such as 1-24,31; 1-30 unless given", &arguments->students},
        {"--csv", "FILE", "Where the table goes; standard output unless given", &arguments->out}};
    add_options(command, arguments->scene);
    return command;
}

}  // namespace carom
