// Lets one thread tell another to give up a long piece of work.
#pragma once

#include <atomic>

namespace carom {

using AbandonFlag = std::atomic<bool>;

inline bool is_raised(const AbandonFlag* flag) { return flag != nullptr && flag->load(std::memory_order_relaxed); }

}  // namespace carom
