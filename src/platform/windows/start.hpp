// What a program without a console of its own must do before it can be used from one.
#pragma once

#include <cstdio>

namespace carom {

// Calls `run` with the arguments in UTF-8. The standard streams carry the same bytes as on Linux, and those that were
// not redirected go to the console that Carom was started from. With no console, a failure is shown in a message box.
int run_on_windows(int count, const wchar_t* const* arguments, int (*run)(int, char**));

bool is_console(std::FILE* stream);

}  // namespace carom
