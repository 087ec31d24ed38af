#include "session/stable_ids.hpp"

#include "core/assert.hpp"

#include <algorithm>
#include <functional>

namespace carom {

StableIds::StableIds(std::vector<StableId> by_body)
    : by_body_(std::make_shared<const std::vector<StableId>>(std::move(by_body))) {
    CAROM_ASSERT(std::ranges::adjacent_find(all(), std::greater_equal()) == all().end());
}

StableId StableIds::of(BodyId id) const { return id < all().size() ? all()[id] : StableId::none; }

BodyId StableIds::find(StableId id) const {
    const auto found = std::ranges::lower_bound(all(), id);
    return found != all().end() && *found == id ? static_cast<BodyId>(found - all().begin()) : no_body;
}

StableIds StableIdSource::next(std::size_t count) {
    std::vector<StableId> ids(count);
    for (StableId& id : ids) id = next();
    return StableIds(std::move(ids));
}

}  // namespace carom
