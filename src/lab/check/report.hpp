// Verdicts as text, for people and for scripts.
#pragma once

#include "check/verdict.hpp"

namespace carom {

std::string record_text(const JudgedRecord& judged);  // of one that is wrong or unexplained
std::string summary_text(const LogSummary& summary);
std::string report_text(const LogSummary& summary);  // its examples, and then the summary

std::string verdict_line(const JudgedRecord& judged);  // a line of `check --json`
std::string summary_line(const LogSummary& summary);   // `check --summary`

}  // namespace carom
