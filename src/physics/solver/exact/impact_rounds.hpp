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

    // A point of the present round.
    struct Part {
        int point = 0;
        int cluster = 0;
        bool strikes = false;
        double e = 0;
        Vec3 before{0};  // v_ab
        Vec3 slip_aimed_at{0};
    };

    static Role role_of(const Group& group, const GroupPoint& point);
    bool gather(Role cause, bool take_all);
    int cluster_of(int body);
    void solve_clusters(bool end_chain);
    bool solve_alone(std::span<const Part> parts, bool end_chain);
    void solve_together(std::span<Part> parts, bool end_chain);
    double try_restitution(std::span<Part> parts, double share);
    void settle();
    void record(std::span<const Part> parts, double share, bool end_chain);
    void apply(std::span<const Part> parts);

    Group* group_ = nullptr;
    std::vector<Part> parts_;
    std::vector<SolvedPoint> solved_;
    std::vector<Role> roles_;
    std::vector<int> parent_;  // by body
    std::vector<char> caused_;
};

}  // namespace carom
