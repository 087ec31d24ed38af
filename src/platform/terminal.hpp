// The terminal that the program was started from, and the signals that come with it.
#pragma once

namespace carom {

bool standard_error_is_terminal();

// From now on Ctrl-C only sets a flag. A second Ctrl-C ends the program at once, with this status.
// The system's request to end sets the same flag, and leaves the program a few seconds to tidy up.
void catch_interrupts(int exit_status);
bool interrupt_was_caught();

// A closed pipe or a limit on file size then makes the write fail, which can be reported, and does not end the program.
void ignore_output_signals();

}  // namespace carom
