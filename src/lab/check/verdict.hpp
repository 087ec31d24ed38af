// Judges another engine's impacts: whether each is right, and if not, which mistake gives those very numbers.
#pragma once

#include "check/rules.hpp"

#include <functional>

namespace carom {

enum class Finding : std::uint8_t {
    matches_law,
    normal_then_friction,
    not_closing,
    several_points,
    approximate,
    wrong,
    spoilt,  // by an earlier NaN
};

struct Verdict {
    Finding finding = Finding::wrong;
    std::vector<Mistake> mistakes;  // all that give their numbers, the likeliest first
    std::vector<BrokenRule> broken;
    std::string diagnosis;  // of a wrong record: the mistake in words
    std::string message;    // all that was found
    Velocities right{};
    double distance = 0;  // from the right answer, as a share of the change that it makes

    bool ok() const { return finding < Finding::wrong; }
    std::string_view mistake_name() const { return mistakes.empty() ? "unknown" : text_of(mistakes.front()).name; }
};

struct Suspect {
    Mistake mistake = Mistake::cross_order;
    std::size_t explains = 0;  // wrong records
};

struct LogVerdict {
    std::vector<Verdict> records;
    std::vector<Suspect> suspects;  // the likeliest first
    std::size_t wrong = 0;
    std::string summary;
};

// `between_records` may throw, to stop a long check.
LogVerdict check_log(std::span<const LoggedImpact> log, const std::function<void()>& between_records = {});

// For people: the wrong records, at most `most_shown` of them, and then the summary.
std::string report_text(std::span<const LoggedImpact> log, const LogVerdict& verdict, std::size_t most_shown);

// One line of `check --json`. `index` counts from 0.
std::string verdict_line(const LoggedImpact& record, const Verdict& verdict, std::size_t index);

}  // namespace carom
