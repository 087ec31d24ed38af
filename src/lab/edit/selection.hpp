// The selected bodies. It holds their stable ids, so it stays with them when an edit or an undo renumbers the scene.
#pragma once

#include "session/stable_ids.hpp"

#include <span>
#include <vector>

namespace carom {

class Session;

// It reads as a list of the present ids of those that exist at the cursor, with the last one picked at the end.
class Selection {
public:
    explicit Selection(const Session& session) : session_(session) {}

    const std::vector<BodyId>& ids() const;  // lasts until the selection or the session changes
    auto begin() const { return ids().begin(); }
    auto end() const { return ids().end(); }
    std::size_t size() const { return ids().size(); }
    bool empty() const { return ids().empty(); }
    BodyId back() const { return empty() ? no_body : ids().back(); }
    bool contains(BodyId id) const;
    const std::vector<StableId>& stable_ids() const { return stable_ids_; }

    // Bodies that do not exist are passed over.
    void assign(std::span<const BodyId> ids);
    void push_back(BodyId id);
    void toggle(BodyId id);
    void clear();

    // Until this is called, a selected body that has gone is selected again if it comes back.
    void forget_missing();

private:
    const Session& session_;
    std::vector<StableId> stable_ids_;
    mutable std::vector<BodyId> ids_;
    mutable std::uint64_t ids_revision_ = 0;  // the session's, when ids_ was last right; 0 is never
};

}  // namespace carom
