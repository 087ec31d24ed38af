// An impact or a lasting contact, worked out line by line as on a board.
#pragma once

#include "dynamics/records.hpp"
#include "explain/math_tree.hpp"
#include "world/body_def.hpp"

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace carom {

// Reads: left = formula = numbers = terms = result unit. Any of them may be empty.
struct BoardLine {
    std::string caption;
    Math left;
    Math formula;
    Math numbers;
    Math terms;  // of a sum, each as one number
    Math result;
    std::string unit;
    bool is_conclusion = false;  // what its section leads to
    std::vector<Math> restated;  // where `left` is a whole equation: the same with numbers, each on a line below
};

struct BoardSection {
    std::string title;
    std::vector<BoardLine> lines;
    bool is_groundwork = false;  // it comes before the law itself
};

struct ChangeRow {
    std::string name;  // of the quantity; or of the body, in a table of one quantity, which has no symbol or unit
    Math symbol;
    std::string unit;
    Math before;
    Math after;
    bool is_total = false;
};

struct ChangeTable {
    std::string title;
    std::vector<ChangeRow> rows;
};

// An impulse or a force, seen in the plane of the normal and its own tangential part.
struct ConePoint {
    double normal = 0;
    double tangential = 0;
};

struct FrictionCone {
    double mu = 0;  // may be unlimited
    ConePoint applied;
    std::optional<ConePoint> wanted;
    FrictionState state = FrictionState::frictionless;
    bool of_forces = false;
};

// Where a term stands in the scene.
struct TermVector {
    Term term = Term::none;
    Vec3 at{0};
    Vec3 value{0};
};

struct Working {
    std::string title;    // ball → crate
    std::string verdict;  // grips
    std::string form;     // which form of the law is used
    std::vector<std::string> notices;
    std::vector<BoardSection> sections;
    std::vector<ChangeTable> changes;
    FrictionCone cone;
    std::vector<TermVector> vectors;
    bool is_school_level = false;  // the tables come first, and there is no cone
    bool has_cone = true;          // nor has a joint or a burst one
};

// `labels` is indexed by body id.
Working work_out(const ImpactRecord& record, std::span<const BodyLabel> labels);

// All the points, at least one, of one pair's lasting contact.
Working work_out(std::span<const ContactRecord> points, std::span<const BodyLabel> labels);

std::string impact_title(const ImpactRecord& impact, std::span<const BodyLabel> labels);  // ball → crate

// Those points as one: their forces summed, at the centre of the load.
ContactRecord whole_contact(std::span<const ContactRecord> points);

// Prose broken into lines for a terminal, each with the indent and a line break.
std::string wrapped_text(std::string_view text, std::string_view indent);

// `heading` stands before the title: "Impact 7 at 0.41 s".
std::string working_text(const Working& working, const std::string& heading);
std::string working_latex(const Working& working, const std::string& heading);  // needs amsmath

}  // namespace carom
