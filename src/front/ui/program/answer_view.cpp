#include "ui/program/answer_view.hpp"

#include "program/run_tally.hpp"
#include "session/session.hpp"
#include "ui/inspector/board_view.hpp"
#include "ui/inspector/log_view.hpp"
#include "ui/widgets.hpp"

#include <fmt/format.h>

namespace carom {

void AnswerView::forget() {
    judging_.abandon();
    judged_ = {};
    answer_ = 0;
}

void AnswerView::draw(Workspace& workspace, const ProgramLaw& law, const ImpactRecord& impact) {
    if (impact.outside_answer != answer_) {
        forget();
        answer_ = impact.outside_answer;
        std::vector<LoggedImpact> log = log_around(law, impact, workspace.session.record().impacts());
        record_ = log.at(0);
        judging_.start([log = std::move(log)] { return check_log(log); });
    }
    if (judging_.is_done()) judged_ = judging_.take();
    if (judged_.records.empty()) {
        constexpr double look_again = 0.05;  // s
        note("Judging…");
        return request_frame(workspace, look_again);
    }
    if (const std::string_view refusal = law.answer_to(impact)->refusal; !refusal.empty())
        paragraph(fmt::format("Your answer {}, so the run went on with Carom's.", refusal), ui_colors().warning);
    draw_verdict(judged_.records[0], judged_.summary);
}

std::string_view AnswerView::verdict_word() const {
    if (judged_.records.empty()) return {};
    return judged_.records[0].ok() ? "right" : judged_.records[0].mistake_name();
}

void AnswerView::draw_verdict(const Verdict& verdict, const LogSummary& summary) const {
    const UiColors& colors = ui_colors();
    if (!verdict.mistakes.empty()) paragraph(fmt::format("Likely mistake: {}", verdict.mistake_name()), 0, Font::bold);
    paragraph(verdict.diagnosis.empty() ? verdict.message : verdict.diagnosis);
    if (!verdict.mistakes.empty()) draw_plain_card(text_of(verdict.mistakes[0]).formula, colors.field, Font::small);
    draw_results(record_, verdict, "yours");
    if (summary.is_tie || (!verdict.ok() && summary.to_mend.empty()))
        note("These impacts do not settle the cause. carom check --run tries cases that are made to.");
}

}  // namespace carom
