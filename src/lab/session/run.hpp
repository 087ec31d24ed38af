// A run: a scene, the commands given since, and what is remembered of the outcome.
#pragma once

#include "scene/scene.hpp"
#include "session/command.hpp"
#include "session/history.hpp"

namespace carom {

// Commands in order of step.
class CommandLog {
public:
    void push(Command command);
    CommandLog split_after(std::size_t count);  // keeps the first `count`
    void append(const CommandLog& later);

    std::size_t count_before(std::uint64_t step) const;
    std::span<const Command> all() const { return commands_; }
    std::size_t size() const { return commands_.size(); }
    std::size_t bytes() const { return bytes_; }

private:
    std::vector<Command> commands_;
    std::size_t bytes_ = 0;
};

struct RecordedRun {
    std::shared_ptr<const Scene> start;
    StableIds start_ids;
    std::optional<Keyframe> origin;  // set once the oldest commands have been dropped: no seek goes back past it
    CommandLog commands;
    History history;
    std::shared_ptr<OutsideLaw> outside_law;  // usually none; the history was made under it

    std::size_t bytes() const { return commands.bytes() + history.bytes(); }
};

RecordedRun new_run(Scene start, StableIds start_ids);

// The same start and commands under another law, with nothing recorded yet.
RecordedRun run_under(const RecordedRun& run, std::shared_ptr<OutsideLaw> outside_law);

// Another way for a run to go on from a point.
struct RunBranch {
    RunPoint fork;
    std::size_t shared_commands = 0;
    CommandLog commands;
    History history;
};

}  // namespace carom
