// Puts Carom's cases to the user's program.
#pragma once

#include "check/log_reader.hpp"
#include "program/user_program.hpp"

namespace carom {

// Gives each answer to `sink` as a logged record. Throws InputError, which names the case, if the program fails.
// `pause` is called often, and may throw to stop.
void answer_cases(const ProgramOptions& options, const RecordSink& sink,
                  const std::function<void(std::string_view)>& other_output, const std::function<void()>& pause);

}  // namespace carom
