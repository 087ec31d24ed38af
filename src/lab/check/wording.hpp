// Puts what the judge has found into words: for one record, and for the whole log.
#pragma once

#include "check/verdict.hpp"

namespace carom {

// What a record's verdict rests on.
struct RecordGrounds {
    bool is_by_account = false;
    std::vector<const Trait*> traits;  // the account's mistakes that it needs
    std::vector<Trait> alone;          // mistakes that fit it, where the account does not
};

// Completes the verdict with its words, the broken rules and the mended result.
void describe(Verdict& verdict, const Comparison& comparison, const Account& account, const RecordGrounds& grounds);

std::string method_words(const Method& method, bool is_flat, int passes);
std::string percent_text(double share);

// What Coulomb's limit would change in a record whose engine takes μ as a share.
std::string coulomb_contrast(const LoggedImpact& record, const Verdict& verdict);

// Counts of records.
struct LogTally {
    std::array<std::size_t, static_cast<std::size_t>(Finding::unsure) + 1> findings{};
    std::array<std::size_t, mistake_count> mistakes{};
    std::size_t wrong_by_account = 0;
    std::size_t strays = 0;              // that the account misses
    std::size_t beyond_one_impulse = 0;  // strays whose changes no single impulse gives
    std::size_t named_alone = 0;
    std::size_t in_manifolds = 0;
    std::size_t further_passes = 0;
    std::size_t whole_steps = 0;
    std::size_t pulled = 0;  // struck, though the centres lie as if the bodies were parting
    std::vector<Note> logged_habits;
    double farthest = 0;  // right record from the coupled answer
    double farthest_stray = 0;
    Vec3 up{0};
    double up_votes = 0;
    bool is_flat = true;

    std::size_t of(Finding finding) const { return findings[static_cast<std::size_t>(finding)]; }
    void note_habits_of(const Comparison& right_record);
    void note_up(const GivenImpact& given);
};

// Completes a summary that has its counts of records and lines, its examples and its best record.
void summarise(LogSummary& summary, const Account& account, const LogTally& tally);

}  // namespace carom
