#pragma once

#include "session/session.hpp"
#include "view/plot.hpp"
#include "view/scene_frame.hpp"

namespace carom {

// Gathers what a session has to show at its cursor, and holds whatever the sight's spans point to.
class SessionSight {
public:
    // The result lasts until the next call, or until the session changes. Set its hovered, aiming and lit yourself.
    Sight gather(const Session& session, const Shown& shown, std::span<const BodyId> selected = {},
                 std::optional<std::uint64_t> selected_impact = {}, double linger = 1.5, double trail_seconds = 3);

    // The number of the impact at an index of the sight's impacts.
    std::uint64_t impact_number(std::size_t index) const { return numbers_.at(index); }

private:
    void gather_impacts(const Session& session, std::span<const BodyId> selected, double linger);
    void gather_ghost(const Session& session, double trail_seconds);
    void gather_contacts(const World& world, const Shown& shown, std::span<const BodyId> selected);
    const FreeBody* gather_free_body(const Session& session, const Shown& shown, std::span<const BodyId> selected);

    std::vector<std::uint8_t> gone_;
    std::vector<std::uint8_t> ghost_gone_;
    std::vector<ImpactRecord> impacts_;
    std::vector<std::uint64_t> numbers_;
    std::vector<ContactRecord> contacts_;
    Plot plot_;
    FreeBody free_body_;
    std::uint64_t free_body_revision_ = 0;  // of the session, when it was worked out
    std::vector<BodyPath> trail_points_;
    std::vector<BodyPath> ghost_trail_points_;
    std::vector<PathView> trails_;
    std::vector<PathView> predicted_;
    std::vector<PathView> ghost_paths_;
    std::vector<GhostBodies> ghosts_;
};

}  // namespace carom
