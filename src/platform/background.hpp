#pragma once

#include <chrono>
#include <future>

namespace carom {

// Whether there is a result to take without waiting.
template <class Result>
bool has_finished(const std::future<Result>& work) {
    return work.valid() && work.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

}  // namespace carom
