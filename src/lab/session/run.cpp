#include "session/run.hpp"

#include "core/assert.hpp"

#include <algorithm>

namespace carom {

RecordedRun new_run(Scene start, StableIds start_ids) {
    CAROM_ASSERT(start_ids.all().size() == start.bodies.size());
    return {std::make_shared<const Scene>(std::move(start)), std::move(start_ids)};
}

RecordedRun run_under(const RecordedRun& run, std::shared_ptr<OutsideLaw> outside_law) {
    return {run.start, run.start_ids, run.origin, run.commands, {}, std::move(outside_law)};
}

void CommandLog::push(Command command) {
    CAROM_ASSERT(commands_.empty() || commands_.back().step <= command.step);
    bytes_ += command_bytes(command);
    commands_.push_back(std::move(command));
}

CommandLog CommandLog::split_after(std::size_t count) {
    CommandLog later;
    for (std::size_t i = count; i < size(); ++i) later.push(std::move(commands_[i]));
    commands_.resize(std::min(count, size()));
    bytes_ -= later.bytes_;
    return later;
}

void CommandLog::append(const CommandLog& later) {
    for (const Command& command : later.commands_) push(command);
}

std::size_t CommandLog::count_before(std::uint64_t step) const {
    return static_cast<std::size_t>(std::ranges::lower_bound(commands_, step, {}, &Command::step) - commands_.begin());
}

}  // namespace carom
