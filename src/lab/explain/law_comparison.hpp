// One impact beside what each of the other laws would have made of it.
#pragma once

#include "dynamics/records.hpp"
#include "world/body_def.hpp"

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace carom {

class World;

struct LawOutcome {
    LawKind law = LawKind::newton;
    bool ran = false;    // this is what happened in the scene
    Vec3 impulse{0};     // on b
    Vec3 velocity_a{0};  // afterwards
    Vec3 velocity_b{0};
    double energy_after = 0;        // kinetic, of all the bodies that took part
    std::optional<double> e_found;  // the parting speed over the closing speed
    std::optional<double> f_found;
    std::string note;  // that e was lowered, or that another law stood in
};

struct LawComparison {
    double energy_before = 0;
    std::array<LawOutcome, all_laws.size()> outcomes;
    std::string note;  // why the laws cannot differ as they usually do: a joint or a burst takes part
};

// False if the world lacks one of its bodies or joints, as it does before they are added to the run.
bool can_compare_laws(const ImpactRecord& impact, const World& world);

// `world` is the run at the time of the impact. Only the bodies and joints in the record take part.
LawComparison compare_laws(const ImpactRecord& impact, const World& world);

// A quantity under each law, as it is shown.
struct ComparedRow {
    std::string name;
    std::array<std::string, all_laws.size()> cells;
};

std::vector<ComparedRow> compared_rows(const LawComparison& comparison, const ImpactRecord& impact,
                                       std::span<const BodyLabel> labels);

std::string comparison_text(const LawComparison& comparison, const ImpactRecord& impact,
                            std::span<const BodyLabel> labels);
std::string comparison_json(const LawComparison& comparison);  // a line for each law

}  // namespace carom
