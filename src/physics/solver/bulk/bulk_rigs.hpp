// Sorts the bodies in bulk that have joints or forces into rigs, and gives back what became of them.
#pragma once

#include "dynamics/joint_rows.hpp"
#include "solver/bulk/bulk_events.hpp"
#include "solver/bulk/rig_pattern.hpp"

#include <map>

namespace carom {

struct BulkRig {
    const RigPattern* pattern = nullptr;
    std::uint32_t pattern_number = 0;  // in the order of their first use in this step
    BodyId body = no_body;             // any of its own
    std::uint32_t first_node = 0;
    std::uint32_t first_joint = 0;
    std::uint32_t first_row = 0;
    std::uint32_t first_force = 0;
    bool has_events = false;
    double sub_steps = 0;  // that it asks for
    RigSums<double> sums{};
};

class BulkRigs {
public:
    void form(const BulkTask& task, std::span<const ActingJoint> acting);

    std::span<BulkRig> rigs() { return rigs_; }
    std::span<const BulkRig> rigs() const { return rigs_; }
    std::span<const BodyId> node_ids() const { return node_ids_; }  // no_body, unless the node is a body that yields

    // `slots` is by node, for all rigs.
    RigData data_of(BulkRig& rig, const std::uint32_t* slots);
    static void find_general_rows(void* rigs, std::uint32_t joint, const RigPose<double>* poses, bool is_trial,
                                  GeneralRow* rows);

    // After the sub-steps. Any thread may call them, for different rigs or bodies.
    void write_back(const BulkRig& rig);
    bool has(BodyId id) const { return !rigs_.empty() && node_of_[id] != no_node; }
    const BodyState& end_state(BodyId id) const { return ends_[id]; }

    // Appends the bodies that must not sleep, however calm they look.
    void list_restless(std::vector<BodyId>& restless) const;

private:
    static constexpr std::uint32_t no_node = 0xffffffff;

    struct General {
        JointStops stops;
        JointRows rows;
    };

    struct Tie {
        JointId id;
        std::uint32_t general;  // in generals_, if its form is
        std::uint32_t wheel;    // its node, if it has one
    };

    struct KeptPattern {
        explicit KeptPattern(const RigOutline& outline) : pattern(outline) {}

        RigPattern pattern;
        std::uint32_t number = no_node;  // until it is used in this step
    };

    // A body's share of what decides the sub-steps, each the square of a rate but for `fading`.
    struct Strains {
        double rocking = 0;
        double swaying = 0;
        double ringing = 0;
        double fading = 0;
    };

    void sort_parts(std::span<const ActingJoint> acting);
    void add_rig(std::span<const std::uint32_t> parts, std::span<const ActingJoint> acting);
    std::uint32_t add_node(NodeSort sort, BodyId id, const RigNode<double>& node);
    std::uint32_t node_for(BodyId id);
    void add_joint(const ActingJoint& acting);
    void add_general(const JointModel& model, const JointState& state);
    void add_force(const ForceDef& def, bool is_hand);
    void find_pattern(BulkRig& rig);
    void measure(BulkRig& rig);
    void write_joints(const BulkRig& rig);
    BodyState state_of_node(BodyId id) const;
    Quat own_axes(BodyId id) const;

    const BulkTask* task_ = nullptr;
    std::vector<BulkRig> rigs_;
    std::vector<std::uint32_t> node_of_;  // by id
    std::vector<BodyState> ends_;         // by id
    std::vector<RigNode<double>> nodes_;
    std::vector<BodyId> node_ids_;
    std::vector<RigJoint<double>> joints_;
    std::vector<Tie> ties_;  // these two are by joint too
    std::vector<RigJointResult<double>> results_;
    std::vector<General> generals_;
    std::vector<double> row_forces_;
    std::vector<RigForce<double>> forces_;

    std::map<RigOutline, KeptPattern> patterns_;  // those of the last step are kept
    std::map<RigOutline, KeptPattern>::iterator last_pattern_;
    std::uint32_t pattern_count_ = 0;
    RigOutline outline_;
    std::vector<Strains> strains_;  // by node of one rig
    std::vector<double> loads_;     // by joint of one rig

    std::vector<BodyId> roots_;                // by id
    std::vector<std::uint32_t> rig_of_root_;   // by id
    std::vector<std::uint32_t> rig_of_part_;   // parts are the acting joints, and then the forces
    std::vector<std::uint32_t> sorted_parts_;  // by rig
    std::vector<std::uint32_t> rig_ends_;      // in sorted_parts_
};

}  // namespace carom
