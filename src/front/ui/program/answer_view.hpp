// The verdict on the user's answer to one impact, which is worked out on another thread.
#pragma once

#include "check/judge.hpp"
#include "platform/job.hpp"
#include "program/program_law.hpp"
#include "ui/workspace.hpp"

namespace carom {

class AnswerView {
public:
    AnswerView() = default;
    AnswerView(const AnswerView&) = delete;
    AnswerView& operator=(const AnswerView&) = delete;
    ~AnswerView() { judging_.abandon(); }

    void forget();
    void draw(Workspace& workspace, const ProgramLaw& law, const ImpactRecord& impact);  // it must have an answer

    std::string_view verdict_word() const;  // empty until there is one

private:
    void draw_verdict(const Verdict& verdict, const LogSummary& summary) const;

    std::uint32_t answer_ = 0;
    LoggedImpact record_;
    Job<LogVerdict> judging_;
    LogVerdict judged_;
};

}  // namespace carom
