#include "edit/selection.hpp"

#include "session/session.hpp"

#include <algorithm>

namespace carom {

const std::vector<BodyId>& Selection::ids() const {
    if (ids_revision_ == session_.revision()) return ids_;
    ids_revision_ = session_.revision();

    // The revision changes in every frame of play, but the ids seldom do, and checking is quicker than searching.
    const auto still_names = [&](BodyId id, StableId stable) {
        return session_.stable_id(id) == stable && session_.exists(id);
    };
    if (std::ranges::equal(ids_, stable_ids_, still_names)) return ids_;
    ids_.clear();
    for (const StableId stable : stable_ids_) {
        if (const BodyId id = session_.find(stable); id != no_body) ids_.push_back(id);
    }
    return ids_;
}

bool Selection::contains(BodyId id) const { return std::ranges::find(ids(), id) != ids().end(); }

void Selection::assign(std::span<const BodyId> ids) {
    stable_ids_.clear();
    ids_revision_ = 0;
    for (const BodyId id : ids) push_back(id);
}

void Selection::push_back(BodyId id) {
    if (session_.exists(id)) stable_ids_.push_back(session_.stable_id(id));
    ids_revision_ = 0;
}

void Selection::toggle(BodyId id) {
    if (std::erase(stable_ids_, session_.stable_id(id)) == 0) push_back(id);
    ids_revision_ = 0;
}

void Selection::clear() { assign({}); }

void Selection::forget_missing() {
    if (size() == stable_ids_.size()) return;
    std::erase_if(stable_ids_, [&](StableId stable) { return session_.find(stable) == no_body; });
}

}  // namespace carom
