// The user's program as the law of a run. Each answer is remembered, so a rewind gives the same bits even if the
// program would answer otherwise, or has crashed since. Once it has failed or been stopped it is never asked again,
// and Carom's law decides what is not remembered.
#pragma once

#include "dynamics/outside_law.hpp"
#include "program/answer.hpp"
#include "program/user_program.hpp"

#include <deque>
#include <mutex>
#include <unordered_map>

namespace carom {

// Any thread may call any of this. Only decide() waits for the program.
class ProgramLaw final : public OutsideLaw {
public:
    explicit ProgramLaw(ProgramOptions options);  // starts the program

    void decide(ImpactRecord& impact, const AbandonFlag* abandon) override;

    void look_in();  // notices what the program does between questions
    void stop();

    const ProgramOptions& options() const { return options_; }
    bool is_running() const { return !has_stopped_; }
    std::string failure() const;              // empty unless it failed
    std::vector<std::string> output() const;  // the last few lines that were not answers

    // Of an impact of a run under this law. The answer is null if it was not asked, and lasts as long as the law.
    const ProgramAnswer* answer_to(const ImpactRecord& impact) const;
    Decision decision_of(const ImpactRecord& impact) const;

private:
    struct Question {
        std::size_t key = 0;
        ImpactRecord impact;
    };

    std::uint32_t recall(std::size_t key) const;
    void remember(std::size_t key, ProgramAnswer answer);
    void converse(std::size_t key, const std::string& line, const ImpactRecord& impact);
    void fail(std::string message);

    const ProgramOptions options_;
    std::atomic<bool> has_stopped_ = false;

    mutable std::mutex memory_mutex_;                         // never held for long
    std::deque<ProgramAnswer> answers_;                       // the first has the number 1
    std::unordered_map<std::size_t, std::uint32_t> numbers_;  // by the hash of the question
    std::vector<std::string> output_;
    std::string failure_;

    std::mutex program_mutex_;
    std::optional<UserProgram> program_;
    std::optional<Question> unanswered_;  // whoever asked it may have been abandoned since
};

}  // namespace carom
