// Each step of undo holds the other side of a change. Undoing and redoing both just swap the two sides.
#pragma once

#include "session/run.hpp"

#include <deque>

namespace carom {

// Numbers that tell edits apart, and come back on undo. 0 is none.
struct EditMarks {
    std::uint64_t start = 0;
    std::uint64_t moment = 0;
};

struct UndoEntry {
    std::string label;
    std::uint64_t gesture = 0;  // changes of one gesture join its entry; 0 is none
    SeekGoal cursor;
    EditMarks marks;
    std::variant<RunBranch, RecordedRun, std::shared_ptr<const Scene>> other;  // the last for a change of text
};

struct UndoLists {
    std::deque<UndoEntry> done;
    std::deque<UndoEntry> undone;

    std::size_t bytes() const;

    // First gives up what the oldest entries remember of their runs, and then the entries themselves.
    void trim(std::size_t most_bytes);
};

}  // namespace carom
