// Resolves the impacts of one instant, in rounds.
#pragma once

#include "solver/exact/group.hpp"
#include "solver/exact/impact_records.hpp"

#include <vector>

namespace carom {

class ImpactRounds {
public:
    static bool any_impact(const Group& group);

    // Afterwards no touching point closes.
    void resolve(Group& group);

private:
    enum class Role : std::uint8_t { none, strikes, arrives, supports, touches };

    static Role role_of(const Group& group, const GroupPoint& point);
    bool gather(Role cause, bool take_all);
    int cluster_of(int body);
    void solve_clusters(bool end_chain);
    bool solve_alone(std::span<const RoundPoint> parts, bool end_chain);
    void solve_together(std::span<RoundPoint> parts, bool end_chain);
    void settle();
    void apply(std::span<const RoundPoint> parts);

    Group* group_ = nullptr;
    std::vector<RoundPoint> parts_;
    std::vector<Role> roles_;
    std::vector<int> parent_;  // by body
    std::vector<char> caused_;
};

}  // namespace carom
