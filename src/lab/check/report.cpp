#include "check/report.hpp"

#include "explain/expression.hpp"
#include "explain/working.hpp"
#include "text/json_writer.hpp"
#include "text/words.hpp"

#include <fmt/format.h>

namespace carom {
namespace {

constexpr std::array<std::string_view, 10> finding_names{
    "coupled",    "normal-then-friction", "not-closing", "several-points", "approximate",
    "recognised", "other-terms",          "wrong",       "spoilt",         "unsure"};
constexpr std::array<std::string_view, 2> result_keys{"velocity_after", "angular_velocity_after"};

// Enough digits to show where the two differ.
std::string side_by_side(const std::string& name, const Vec3& theirs, const Vec3& right) {
    const auto text = [](const Vec3& v, int digits) { return math_text(value_math(v, Term::none, digits)); };
    const bool differs = glm::distance(theirs, right) > 1e-6 * glm::length(right);
    const int digits = differs && text(theirs, board_digits) == text(right, board_digits) ? 7 : board_digits;
    return fmt::format("  {:<26} {:<32} {}\n", name, text(theirs, digits),
                       text(glm::length(right) < 1e-12 ? Vec3(0) : right, digits));
}

// A formula is never broken: each of its statements has a line.
std::string formula_lines(Mistake mistake) {
    std::string lines = std::string("    ").append(text_of(mistake).formula);
    for (std::size_t at = lines.find("; "); at != std::string::npos; at = lines.find("; "))
        lines.replace(at, 2, "\n    ");
    return lines + '\n';
}

void write_motion(JsonWriter& json, const LoggedImpact& record, const Velocities& motion) {
    json.begin_object();
    for (const std::size_t i : {0U, 2U}) {
        if (!record.is_logged[i]) continue;
        json.key(i == 0 ? "a" : "b").begin_object().key(result_keys[0]).vec3(motion[i]);
        if (record.is_logged[i + 1]) json.key(result_keys[1]).vec3(motion[i + 1]);
        json.end();
    }
    json.end();
}

}  // namespace

std::string record_text(const JudgedRecord& judged) {
    const auto& [index, record, verdict] = judged;
    const bool is_wrong = verdict.finding == Finding::wrong;
    std::string out =
        fmt::format("Record {}, line {}: {} → {} is {}\n", index + 1, record.line, printable(record.names[0]),
                    printable(record.names[1]), is_wrong ? "wrong" : "not explained");
    out += fmt::format("  {:<26} {:<32} {}\n", "", "yours", verdict.mended ? "right, by your method" : "right");
    for (std::size_t i = 0; i < 4; ++i) {
        if (record.is_logged[i])
            out += side_by_side(fmt::format("{}.{}", i < 2 ? "a" : "b", result_keys[i % 2]), record.after[i],
                                verdict.mended.value_or(verdict.right)[i]);
    }
    for (const BrokenRule& broken : verdict.broken)
        out += wrapped_text(fmt::format("Broken rule: {}: {}", broken.rule, broken.how), "  ");
    if (verdict.mistakes.empty()) return out + wrapped_text(verdict.diagnosis, "  ") + '\n';
    out += wrapped_text(fmt::format("Likely mistake: {}. {}", verdict.mistake_name(), verdict.diagnosis), "  ");
    return out + "  The right formula:\n" + formula_lines(verdict.mistakes.front()) + '\n';
}

std::string summary_text(const LogSummary& summary) {
    std::string out = wrapped_text(summary.findings, "");
    if (!summary.advice.empty()) out += '\n' + wrapped_text(summary.advice, "");
    for (const Mistake mistake : summary.to_mend) out += formula_lines(mistake);
    return out;
}

std::string report_text(const LogSummary& summary) {
    std::string out;
    for (const JudgedRecord& example : summary.examples) out += record_text(example);
    if (const std::size_t all = summary.wrong + summary.unexplained; all > summary.examples.size() && !out.empty())
        out += fmt::format("And {} more; --all shows every one.\n\n", all - summary.examples.size());
    return out + summary_text(summary);
}

std::string summary_line(const LogSummary& summary) {
    JsonWriter json;
    json.begin_object().key("verdict").text(outcome_name(summary.outcome)).key("mistakes").begin_array();
    for (const Mistake mistake : summary.mistakes) json.text(text_of(mistake).name);
    json.end().key("notes").begin_array();
    for (const Note note : summary.notes) json.text(note_name(note));
    json.end().key("message").text(summary.message()).key("tie").boolean(summary.is_tie);
    for (const auto& [key, count] :
         {std::pair("records", summary.records), std::pair("wrong", summary.wrong),
          std::pair("unexplained", summary.unexplained), std::pair("other_lines", summary.other_lines)})
        json.key(key).whole_number(static_cast<std::int64_t>(count));
    return json.end().take() + '\n';
}

std::string verdict_line(const JudgedRecord& judged) {
    const auto& [index, record, verdict] = judged;
    JsonWriter json;
    json.begin_object().key("ok").boolean(verdict.ok()).key("mistake");
    if (verdict.ok()) {
        json.null();
    } else {
        json.text(verdict.mistake_name());
    }
    json.key("message").text(verdict.message).key("record").whole_number(static_cast<std::int64_t>(index + 1));
    json.key("line")
        .whole_number(record.line)
        .key("finding")
        .text(finding_names[static_cast<std::size_t>(verdict.finding)]);
    const bool differs = verdict.finding == Finding::wrong || verdict.finding == Finding::unsure;
    if (differs || verdict.finding == Finding::normal_then_friction || verdict.finding == Finding::recognised)
        json.key("distance").number(verdict.distance);
    if (!differs) return json.end().take() + '\n';

    json.key("mistakes").begin_array();
    for (const Mistake mistake : verdict.mistakes) json.text(text_of(mistake).name);
    json.end().key("rules").begin_array();
    for (const BrokenRule& broken : verdict.broken) json.text(broken.rule);
    json.end();
    if (!verdict.mistakes.empty()) json.key("formula").text(text_of(verdict.mistakes.front()).formula);
    write_motion(json.key("yours"), record, record.after);
    write_motion(json.key("right"), record, verdict.right);
    if (verdict.mended) write_motion(json.key("mended"), record, *verdict.mended);
    return json.end().take() + '\n';
}

}  // namespace carom
