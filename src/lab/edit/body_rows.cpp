#include "edit/body_rows.hpp"

#include <algorithm>

namespace carom {

std::span<const BodyId> BodyRows::matching(const Session& session, const std::string& filter) {
    const std::span<const BodyLabel> labels = session.world().labels();
    // In a run with edits, moving through time adds, removes and renames bodies too.
    const std::array<std::uint64_t, 3> now{session.editor().edit_revision(), labels.size(),
                                           session.editor().moment_edited() ? session.revision() : 0};
    if (made_at_ == now && filter_ == filter) return rows_;
    made_at_ = now;
    filter_ = filter;

    const auto lowered = [](char letter) { return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter; };
    const auto alike = [&](char a, char b) { return lowered(a) == lowered(b); };
    rows_.clear();
    for (BodyId id = 0; id < labels.size(); ++id) {
        const std::string& name = labels[id].name;
        const bool matches =
            filter.empty() || std::search(name.begin(), name.end(), filter.begin(), filter.end(), alike) != name.end();
        if (matches && session.exists(id)) rows_.push_back(id);
    }
    return rows_;
}

std::vector<BodyId> rows_between(std::span<const BodyId> rows, BodyId from, BodyId to) {
    if (!std::binary_search(rows.begin(), rows.end(), from)) return {to};
    std::vector<BodyId> between(std::lower_bound(rows.begin(), rows.end(), std::min(from, to)),
                                std::upper_bound(rows.begin(), rows.end(), std::max(from, to)));
    if (to < from) std::reverse(between.begin(), between.end());
    return between;
}

}  // namespace carom
