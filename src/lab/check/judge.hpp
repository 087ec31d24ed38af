// Judges another engine's impacts as they come, in little memory. One account of the engine must explain them all.
#pragma once

#include "check/wording.hpp"

namespace carom {

struct JudgeOptions {
    double tolerance = 0;         // a share of the change that an impact makes
    std::function<void()> pause;  // called often; it may throw, to stop

    // Gets every record in order, though not at once: records are judged in batches.
    std::function<void(const JudgedRecord&)> each_record;

    bool is_of_lone_impacts = false;  // for certain, so that no other force can excuse a record
};

class Judge {
public:
    explicit Judge(JudgeOptions options = {}) : options_(std::move(options)) {}

    void add(LoggedImpact record);
    LogSummary finish(std::size_t other_lines = 0);

private:
    struct Entry;

    std::vector<Entry> take_entries(bool is_last);
    void judge_batch(bool is_last);
    void search(std::vector<Entry>& entries);
    void look_at(Entry& entry) const;
    void explain(Entry& entry) const;
    void weigh_strays(std::vector<Entry>& entries);
    void count(Entry& entry);
    void publish(Entry& entry);

    JudgeOptions options_;
    std::vector<LoggedImpact> waiting_;
    std::vector<Comparison> sample_;
    Account account_;
    std::size_t searches_ = 0;
    std::size_t strays_since_search_ = 0;
    std::size_t tried_alone_ = 0;
    double best_rank_ = -1;
    LogTally tally_;
    LogSummary summary_;
};

struct LogVerdict {
    std::vector<Verdict> records;
    LogSummary summary;
};

// For a log that is small enough to keep.
LogVerdict check_log(std::span<const LoggedImpact> log, double tolerance = 0);

// One impact by itself, at once: whether the law or a plain sound method gives it. For a log, Judge sees much more.
bool is_plainly_right(const LoggedImpact& record, double tolerance = 0);

}  // namespace carom
