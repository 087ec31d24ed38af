#include "session/undo.hpp"

namespace carom {
namespace {

constexpr std::size_t most_undo_entries = 2000;

std::size_t scene_bytes(const Scene& scene) {
    return sizeof(Scene) + scene.description.size() + scene.bodies.size() * sizeof(BodyDef) +
           scene.mechanism.joints.size() * sizeof(JointDef);
}

std::size_t entry_bytes(const UndoEntry& entry) {
    if (const auto* branch = std::get_if<RunBranch>(&entry.other))
        return sizeof(UndoEntry) + branch->commands.bytes() + branch->history.bytes();
    if (const auto* run = std::get_if<RecordedRun>(&entry.other)) {
        return sizeof(UndoEntry) + scene_bytes(*run->start) + run->commands.bytes() + run->history.bytes() +
               (run->origin ? snapshot_bytes(*run->origin->snapshot) : 0);
    }
    return sizeof(UndoEntry) + scene_bytes(*std::get<std::shared_ptr<const Scene>>(entry.other));
}

History* history_of(UndoEntry& entry) {
    if (auto* branch = std::get_if<RunBranch>(&entry.other)) return &branch->history;
    if (auto* run = std::get_if<RecordedRun>(&entry.other)) return &run->history;
    return nullptr;
}

}  // namespace

std::size_t UndoLists::bytes() const {
    std::size_t sum = 0;
    for (const UndoEntry& entry : done) sum += entry_bytes(entry);
    for (const UndoEntry& entry : undone) sum += entry_bytes(entry);
    return sum;
}

void UndoLists::trim(std::size_t most_bytes) {
    // The newest entry of each list may take a third, which leaves a third for all the older ones.
    for (std::deque<UndoEntry>* list : {&done, &undone}) {
        if (History* newest = list->empty() ? nullptr : history_of(list->back()))
            newest->set_most_bytes(most_bytes / 3);
    }
    std::size_t total = bytes();
    for (std::deque<UndoEntry>* list : {&undone, &done}) {
        for (std::size_t i = 0; i + 1 < list->size() && total > most_bytes; ++i) {
            if (History* history = history_of((*list)[i])) {
                total -= history->bytes();
                *history = History();
            }
        }
    }
    for (std::deque<UndoEntry>* list : {&undone, &done}) {
        while (list->size() > 1 && (total > most_bytes || list->size() > most_undo_entries)) {
            total -= entry_bytes(list->front());
            list->pop_front();
        }
    }
}

}  // namespace carom
