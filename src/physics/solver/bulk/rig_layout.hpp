// Sorts the bodies in bulk that have joints or forces into rigs. The answer seldom changes, so it is kept until what it
// depends on does.
#pragma once

#include "solver/bulk/bulk_events.hpp"
#include "solver/bulk/rig_pattern.hpp"

#include <map>

namespace carom {

// Where a rig's items lie in the lists of all rigs.
struct RigPlace {
    const RigPattern* pattern = nullptr;
    std::uint32_t pattern_number = 0;  // in the order of their first use
    BodyId body = no_body;             // any of its own
    std::uint32_t first_node = 0;
    std::uint32_t first_joint = 0;
    std::uint32_t first_row = 0;
    std::uint32_t first_force = 0;
};

class RigLayout {
public:
    static constexpr std::uint32_t none = 0xffffffff;

    struct Seat {
        std::uint32_t rig = none;
        std::uint32_t node = 0;  // within it
    };

    struct Tie {
        std::uint32_t acting;   // among the events' joints
        std::uint32_t general;  // among the joints of that form, if it is one
    };

    // Returns whether it has changed.
    bool renew(const BulkTask& task, const BulkEvents& events);

    std::span<const RigPlace> rigs() const { return rigs_; }
    std::span<const BodyId> nodes() const { return nodes_; }  // no_body for the world and for a wheel
    std::span<const Tie> joints() const { return joints_; }
    std::span<const std::uint32_t> forces() const { return forces_; }  // the world's numbers; `none` for the hand
    std::uint32_t row_count() const { return row_count_; }
    std::uint32_t general_count() const { return general_count_; }

    // It has no rig unless the body yields and has a part.
    Seat seat_of(BodyId id) const { return id < seats_.size() ? seats_[id] : Seat(); }

private:
    struct Pull {
        std::uint32_t force;
        BodyId body;
        bool turns;

        friend bool operator==(const Pull&, const Pull&) = default;
    };

    struct KeptPattern {
        explicit KeptPattern(const RigOutline& outline) : pattern(outline) {}

        RigPattern pattern;
        std::uint32_t number = none;  // until this layout uses it
    };

    void lay_out(const BulkTask& task, std::span<const JointTie> ties);
    void sort_parts(std::size_t body_count, std::span<const JointTie> ties);
    void add_rig(std::span<const std::uint32_t> parts, std::span<const JointTie> ties);
    std::uint32_t add_node(NodeSort sort, BodyId id);
    std::uint32_t node_for(BodyId id, bool yields);
    void add_force(const Pull& pull);
    void find_pattern(RigPlace& rig);

    // All that it depends on.
    std::uint64_t ties_version_ = 0;
    std::vector<Pull> pulls_;
    BodyId held_ = no_body;

    std::vector<RigPlace> rigs_;
    std::vector<BodyId> nodes_;
    std::vector<Tie> joints_;
    std::vector<std::uint32_t> forces_;
    std::vector<Seat> seats_;  // by id
    std::uint32_t row_count_ = 0;
    std::uint32_t general_count_ = 0;

    std::map<RigOutline, KeptPattern> patterns_;  // those of the last layout are kept
    std::map<RigOutline, KeptPattern>::iterator last_pattern_;
    std::uint32_t pattern_count_ = 0;
    RigOutline outline_;

    std::vector<Pull> new_pulls_;
    std::vector<BodyId> roots_;                // by id
    std::vector<std::uint32_t> rig_of_root_;   // by id
    std::vector<std::uint32_t> rig_of_part_;   // parts are the ties, and then the pulls
    std::vector<std::uint32_t> sorted_parts_;  // by rig
    std::vector<std::uint32_t> rig_ends_;      // in sorted_parts_
};

}  // namespace carom
