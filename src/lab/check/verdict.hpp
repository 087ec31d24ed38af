// What is found of one logged impact, and of a whole log.
#pragma once

#include "check/account.hpp"
#include "check/rules.hpp"

namespace carom {

enum class Finding : std::uint8_t {
    matches_law,
    normal_then_friction,
    not_closing,
    several_points,
    approximate,
    recognised,   // right by another sound method, or with a habit such as a threshold
    other_terms,  // it fits, but only if it means something else than the docs say
    wrong,
    spoilt,  // by an earlier NaN
    unsure,  // nothing explains it, but a sound engine may have made it
};

struct Verdict {
    Finding finding = Finding::wrong;
    std::vector<Mistake> mistakes;  // those that it needs, and then others that fit as well
    std::vector<BrokenRule> broken;
    std::string diagnosis;             // of a record that is not ok: the mistake in words
    std::string message;               // all that was found
    Velocities right{};                // the coupled answer
    std::optional<Velocities> mended;  // the engine's own answer without its mistakes, where that is another
    Engine engine;                     // that engine, without its mistakes
    Choices choices;
    double distance = 0;  // from the right answer, as a share of the change that it makes

    bool ok() const { return finding < Finding::wrong; }
    std::string_view mistake_name() const { return mistakes.empty() ? "unknown" : text_of(mistakes.front()).name; }
};

struct JudgedRecord {
    std::size_t index = 0;  // from 0
    LoggedImpact record;    // as the account of the engine reads it
    Verdict verdict;
};

enum class LogOutcome : std::uint8_t { right, wrong, unsure };

std::string_view outcome_name(LogOutcome outcome);

struct LogSummary {
    LogOutcome outcome = LogOutcome::right;
    std::vector<Mistake> mistakes;  // the likeliest first
    std::vector<Mistake> to_mend;   // empty unless the evidence carries the advice
    bool is_tie = false;            // other mistakes explain as much
    std::vector<Note> notes;
    std::string findings;
    std::string advice;  // what to mend, or what to log instead

    std::size_t records = 0;
    std::size_t wrong = 0;
    std::size_t unexplained = 0;  // and not wrong
    std::size_t other_lines = 0;

    std::vector<JudgedRecord> examples;  // the first few that are not ok
    std::optional<JudgedRecord> best;    // the one that shows the outcome most clearly
    Vec3 up{0, 1, 0};                    // by the log's gravity, or its floors

    std::string message() const { return advice.empty() ? findings : findings + " " + advice; }
};

}  // namespace carom
