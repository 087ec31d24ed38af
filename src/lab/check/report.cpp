#include "check/verdict.hpp"
#include "explain/expression.hpp"
#include "explain/working.hpp"
#include "text/json_writer.hpp"
#include "text/words.hpp"

#include <fmt/format.h>

#include <utility>

namespace carom {
namespace {

constexpr std::array<std::string_view, 7> finding_names{
    "coupled", "normal-then-friction", "not-closing", "several-points", "approximate", "wrong", "spoilt"};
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

std::string record_text(const LoggedImpact& record, const Verdict& verdict, std::size_t index) {
    std::string out = fmt::format("Record {}, line {}: {} → {} is wrong\n", index + 1, record.line,
                                  printable(record.names[0]), printable(record.names[1]));
    out += fmt::format("  {:<26} {:<32} right\n", "", "yours");
    for (std::size_t i = 0; i < 4; ++i) {
        if (record.is_logged[i])
            out += side_by_side(fmt::format("{}.{}", i < 2 ? "a" : "b", result_keys[i % 2]), record.after[i],
                                verdict.right[i]);
    }
    for (const BrokenRule& broken : verdict.broken)
        out += wrapped_text(fmt::format("Broken rule: {}: {}", broken.rule, broken.how), "  ");
    out += wrapped_text(fmt::format("Likely mistake: {}. {}", verdict.mistake_name(), verdict.diagnosis), "  ");
    if (!verdict.mistakes.empty()) out += "  The right formula:\n" + formula_lines(verdict.mistakes.front());
    return out + '\n';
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

std::string report_text(std::span<const LoggedImpact> log, const LogVerdict& verdict, std::size_t most_shown) {
    std::string out;
    std::size_t wrong = 0;
    std::size_t left_out = 0;
    std::array<bool, mistake_count + 1> seen{};
    for (std::size_t i = 0; i < log.size(); ++i) {
        const Verdict& own = verdict.records[i];
        if (own.finding != Finding::wrong) continue;

        // Past the limit, the first record of each further mistake is still worth a look.
        const bool is_repeat =
            std::exchange(seen[own.mistakes.empty() ? mistake_count : static_cast<std::size_t>(own.mistakes[0])], true);
        if (++wrong > most_shown && is_repeat) {
            ++left_out;
        } else {
            out += record_text(log[i], own, i);
        }
    }
    if (left_out > 0) out += fmt::format("And {} more like these; --all shows every one.\n\n", left_out);
    out += wrapped_text(verdict.summary, "");
    if (verdict.wrong > 1 && !verdict.suspects.empty()) {
        const MistakeText& text = text_of(verdict.suspects.front().mistake);
        out += wrapped_text(fmt::format("Mend {} first. {}.", text.name, text.what), "") +
               formula_lines(verdict.suspects.front().mistake);
    }
    return out;
}

std::string verdict_line(const LoggedImpact& record, const Verdict& verdict, std::size_t index) {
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
    if (verdict.finding == Finding::normal_then_friction || verdict.finding == Finding::wrong)
        json.key("distance").number(verdict.distance);
    if (verdict.finding != Finding::wrong) return json.end().take() + '\n';

    json.key("mistakes").begin_array();
    for (const Mistake mistake : verdict.mistakes) json.text(text_of(mistake).name);
    json.end().key("rules").begin_array();
    for (const BrokenRule& broken : verdict.broken) json.text(broken.rule);
    json.end();
    if (!verdict.mistakes.empty()) json.key("formula").text(text_of(verdict.mistakes.front()).formula);
    write_motion(json.key("yours"), record, record.after);
    write_motion(json.key("right"), record, verdict.right);
    return json.end().take() + '\n';
}

}  // namespace carom
