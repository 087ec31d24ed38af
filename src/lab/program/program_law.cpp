#include "program/program_law.hpp"

#include "program/protocol.hpp"
#include "text/errors.hpp"
#include "text/words.hpp"

#include <thread>

namespace carom {
namespace {

constexpr TimeLimit abandon_check_interval{0.005};
constexpr std::chrono::microseconds turn_check_interval(100);
constexpr std::size_t most_answers = 200'000;  // about 90 MB
constexpr std::size_t output_lines_kept = 8;

}  // namespace

ProgramLaw::ProgramLaw(ProgramOptions options) : options_(std::move(options)) {
    try {
        program_.emplace(options_, [this](std::string_view line) {
            if (trim_spaces(line).empty()) return;
            const std::lock_guard lock(memory_mutex_);
            if (output_.size() == output_lines_kept) output_.erase(output_.begin());
            output_.emplace_back(line);
        });
    } catch (const InputError& error) {
        fail(error.what());
    }
}

void ProgramLaw::decide(ImpactRecord& impact, const AbandonFlag* abandon) {
    if (reason_not_to_ask(impact, options_.kinds)) return;
    const std::string line = question_line(question_of(impact), options_.kinds.only_2d);
    const std::size_t key = std::hash<std::string>()(line);
    while ((impact.outside_answer = recall(key)) == 0) {
        if (is_raised(abandon)) return;
        const std::unique_lock turn(program_mutex_, std::try_to_lock);
        if (!turn) {
            std::this_thread::sleep_for(turn_check_interval);
        } else if (recall(key) == 0) {
            if (has_stopped_) return;
            converse(key, line, impact);
        }
    }
    if (const ProgramAnswer* answer = answer_to(impact); answer->overrules()) overrule(impact, answer->after);
}

// Asks, unless an earlier question is still open, and waits a little for the answer to whichever is.
void ProgramLaw::converse(std::size_t key, const std::string& line, const ImpactRecord& impact) {
    if (!program_) return;
    const bool is_new = !unanswered_;
    const Question question = is_new ? unanswered_.emplace(Question{key, impact}) : *unanswered_;
    try {
        if (is_new) program_->ask(line);
        std::optional<std::string> text = program_->answer(abandon_check_interval);
        if (!text) return;
        remember(question.key, weigh_answer(question.impact, std::move(*text), options_.kinds.only_2d));
        unanswered_.reset();
    } catch (const InputError& error) {
        remember(question.key, {Decision::failed});
        fail(error.what());
    }
    if (answers_.size() >= most_answers) fail("Carom cannot remember any more of your program's answers.");
}

void ProgramLaw::look_in() {
    const std::unique_lock turn(program_mutex_, std::try_to_lock);
    if (!turn || !program_ || unanswered_) return;
    try {
        program_->look_in();
    } catch (const InputError& error) {
        fail(error.what());
    }
}

void ProgramLaw::stop() {
    has_stopped_ = true;
    const std::lock_guard turn(program_mutex_);
    program_.reset();
}

void ProgramLaw::fail(std::string message) {
    program_.reset();
    const std::lock_guard lock(memory_mutex_);
    failure_ = std::move(message);
    has_stopped_ = true;
}

std::uint32_t ProgramLaw::recall(std::size_t key) const {
    const std::lock_guard lock(memory_mutex_);
    const auto found = numbers_.find(key);
    return found == numbers_.end() ? 0 : found->second;
}

void ProgramLaw::remember(std::size_t key, ProgramAnswer answer) {
    const std::lock_guard lock(memory_mutex_);
    answers_.push_back(std::move(answer));
    numbers_[key] = static_cast<std::uint32_t>(answers_.size());
}

const ProgramAnswer* ProgramLaw::answer_to(const ImpactRecord& impact) const {
    if (impact.outside_answer == 0) return nullptr;
    const std::lock_guard lock(memory_mutex_);
    return &answers_.at(impact.outside_answer - 1);
}

Decision ProgramLaw::decision_of(const ImpactRecord& impact) const {
    const ProgramAnswer* answer = answer_to(impact);
    return answer ? answer->decision : reason_not_to_ask(impact, options_.kinds).value_or(Decision::not_running);
}

std::string ProgramLaw::failure() const {
    const std::lock_guard lock(memory_mutex_);
    return failure_;
}

std::vector<std::string> ProgramLaw::output() const {
    const std::lock_guard lock(memory_mutex_);
    return output_;
}

}  // namespace carom
