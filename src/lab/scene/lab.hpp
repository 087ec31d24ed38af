// From a teacher's scene to a students' copy, and what such a copy refuses. docs/labs.md describes labs.
#pragma once

#include "scene/limits.hpp"
#include "scene/secrets.hpp"

#include <string>
#include <vector>

namespace carom {

bool is_lab(const Scene& scene);  // it hides, locks or varies something

bool lab_names_parts(const Scene& scene);  // one of its keys is that of a joint, a force or a burst

// Why no students' copy can be made, such as a hidden key that the scene does not have.
Problem problem_with_lab(const Scene& scene);

// What the teacher may not expect: readouts that students will not get, and hidden numbers written out in the text.
std::vector<std::string> lab_warnings(const Scene& scene);

// Both throw InputError.
Scene students_copy(Scene scene);
void give_student_values(Scene& scene, double student);

// The value of a varied key for one student. It depends on nothing but these, and is the same on every machine.
double varied_value(const VariedValue& varied, double seed, double student);

// Why a students' copy refuses a change. None of them tells a value.
std::string lock_message(std::string_view key, std::string_view body_name = {});
inline constexpr std::string_view fixed_bodies_message = "bodies cannot be added or removed in a students' copy";
Problem locked_change(const Secrets& secrets, const Settings& from, const Settings& to);
Problem locked_change(const Secrets& secrets, BodyId id, const BodyDef& from, const BodyDef& to);
Problem locked_change(const Secrets& secrets, const std::optional<PartDef>& from, const std::optional<PartDef>& to);
Problem locked_change(const Scene& from, const Scene& to);

}  // namespace carom
