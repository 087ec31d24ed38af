// The rows of the body list, and what a click on one selects.
#pragma once

#include "session/session.hpp"

#include <array>

namespace carom {

class BodyRows {
public:
    // The bodies whose names hold `filter`, in any letter case. The search is made again only after a change.
    std::span<const BodyId> matching(const Session& session, const std::string& filter);

private:
    std::vector<BodyId> rows_;
    std::string filter_;
    std::optional<std::array<std::uint64_t, 3>> made_at_;
};

// The rows from one body to another, with `to` last. Just `to` if `from` is not among them.
std::vector<BodyId> rows_between(std::span<const BodyId> rows, BodyId from, BodyId to);

}  // namespace carom
