// A BodyId is a body's place in one run, so deleting a body from the scene's start changes the ids of those after it.
// Whatever holds on to a body across edits keeps its StableId instead.
#pragma once

#include "core/ids.hpp"

#include <memory>
#include <vector>

namespace carom {

// Outlives deleting other bodies, renaming, undo, redo and restart. A session never gives one to two bodies, even in
// different scenes. It is not saved, and has no bearing on any result.
enum class StableId : std::uint64_t { none = 0 };

// The stable id of each body of a world, removed bodies included. Copies share their memory.
class StableIds {
public:
    StableIds() : StableIds(std::vector<StableId>()) {}
    explicit StableIds(std::vector<StableId> by_body);  // ascending, since new bodies go at the end

    StableId of(BodyId id) const;    // none if it is out of range
    BodyId find(StableId id) const;  // no_body if it is not among these
    const std::vector<StableId>& all() const { return *by_body_; }

private:
    std::shared_ptr<const std::vector<StableId>> by_body_;
};

struct StablePair {
    StableId a = StableId::none;
    StableId b = StableId::none;
};

// Hands out ever larger ids.
class StableIdSource {
public:
    StableId next() { return StableId{++last_}; }
    StableIds next(std::size_t count);
    StableId keep_if_after(StableId id, StableId newest) { return id > newest ? id : next(); }  // so that they ascend

private:
    std::uint64_t last_ = 0;
};

}  // namespace carom
