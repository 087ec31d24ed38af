// Resolves the impacts of one instant, in rounds.
//
// A round takes every point that is closing, and the lasting contacts that bear weight on the same bodies, and hands
// them to the impact law together. Bodies that merely touch wait until a round sets them closing, which is how a blow
// travels along Newton's cradle. Taking only the closing points each time is the idea of Generalized Reflections (Smith
// and others, Reflections on Simultaneous Impact, 2012). An endless chain of rounds, known as inelastic collapse, is
// ended by one round with e = 0 (collapse.hpp).
//
// A rigid joint's rows are supports too, and a rope that goes taut strikes as a point does.
#pragma once

#include "solver/exact/impact_records.hpp"
#include "solver/exact/island.hpp"

#include <vector>

namespace carom {

class ImpactRounds {
public:
    static bool any_impact(const ExactIsland& island);

    // Afterwards no touching point closes. Returns whether any did.
    bool resolve(ExactIsland& island);

private:
    enum class Role : std::uint8_t {
        none,      // it is apart, or only skims past
        strikes,   // it closes faster than the rest speed
        arrives,   // it closes more slowly, and is stopped without an impact
        supports,  // it bears weight, and neither closes nor opens
        touches,   // any other point within touching distance
    };

    static Role role_of(const ExactIsland& island, const IslandPoint& point);
    static Role role_of(const ExactIsland& island, const Link& link);
    std::pair<int, int> bodies_at(std::size_t place) const;
    RoundPoint round_point(std::size_t place);
    void make_rows(std::span<const RoundPoint> cluster);
    void give_way(const RoundPoint& entry, const ConstraintRow& row);
    bool gather(Role cause, bool take_all);
    void list_points(Role cause, bool take_all);
    void follow_chains();
    int cluster_of(int body);
    bool ends_chain(std::span<const RoundPoint> cluster) const;
    bool squeeze_clusters();
    void solve_clusters(bool end_chain);
    bool solve_alone(std::span<const RoundPoint> cluster, bool end_chain);
    void solve_together(std::span<RoundPoint> cluster, bool end_chain);
    void settle();
    void apply(std::span<const RoundPoint> cluster);

    ExactIsland* island_ = nullptr;
    std::vector<RoundPoint> round_;
    std::vector<Role> roles_;   // of the island's points, and then of its links
    std::vector<int> parent_;   // by body: the union-find forest of the clusters
    std::vector<char> caused_;  // by cluster: whether it has a point of the role looked for
};

}  // namespace carom
