// The numbers of the rigs in bulk: as they go into the vector loops, and what became of them.
#pragma once

#include "dynamics/joint_rows.hpp"
#include "dynamics/losses.hpp"
#include "solver/bulk/rig_layout.hpp"

namespace carom {

// Only the thread that is stepping a rig writes here.
struct BulkRig : RigPlace {
    bool has_events = false;
    bool is_restless = false;  // it must not sleep, however calm it looks
    double sub_steps = 0;      // that it asks for
    RigSums<double> sums{};

    std::uint32_t hits_taken = 0;  // with its joints
    std::uint64_t impact_count = 0;
    Losses losses;  // of the impacts that count here
    double added = 0;
    std::vector<ImpactRecord> impacts;

    const RigShape& shape() const { return pattern->shape(); }
};

class BulkRigs {
public:
    void form(const BulkTask& task, const BulkEvents& events, ThreadPool& pool);

    std::span<BulkRig> rigs() { return rigs_; }
    std::span<const BulkRig> rigs() const { return rigs_; }
    const RigLayout& layout() const { return layout_; }

    // `slots` is by node, for all rigs.
    RigData data_of(BulkRig& rig, const std::uint32_t* slots);
    static void find_general_rows(void* rigs, std::uint32_t joint, const RigPose<double>* poses, bool is_trial,
                                  GeneralRow* rows);

    // These are in rig_records.cpp. They tell of the jolt that the kernels last showed for the rig.
    static void note_jerk(void* rigs, std::uint32_t rig, std::uint32_t joint, double seconds);
    ImpactBody jolted_body(BodyId id) const;
    void add_jolted_joints(const BulkRig& rig, BodyId a, BodyId b, double least, ImpactRound& round) const;

    // After the sub-steps. Any thread may call them, for different rigs or bodies.
    void write_back(BulkRig& rig, bool touches);
    bool has(BodyId id) const { return layout_.seat_of(id).rig != RigLayout::none; }
    const BodyState& end_state(BodyId id) const { return ends_[id]; }

private:
    struct General {
        JointStops stops;
        JointRows rows;
    };

    // A body's share of what decides the sub-steps, each the square of a rate but for `fading`.
    struct Strains {
        double rocking = 0;
        double swaying = 0;
        double ringing = 0;
        double fading = 0;
    };

    void make_room();
    void fill(BulkRig& rig);
    void fill_joint(BulkRig& rig, std::uint32_t index);
    void fill_general(std::uint32_t joint, const JointModel& model, const JointState& state, double* forces);
    RigForce<double> force_of(const ForceDef& def) const;
    void measure(BulkRig& rig);
    void write_joints(const BulkRig& rig);
    JointId id_of(std::uint32_t joint) const { return events_->ties()[layout_.joints()[joint].acting].id; }
    JointLoad load_of(const BulkRig& rig, std::uint32_t index) const;
    JointImpulse impulse_of(const BulkRig& rig, std::uint32_t index) const;
    BodyState state_of(BodyId id, const RigNode<double>& node) const;
    Quat own_axes(BodyId id) const;
    Vec3 in_principal_axes(BodyId id, const Vec3& own) const;

    const BulkTask* task_ = nullptr;
    const BulkEvents* events_ = nullptr;
    RigLayout layout_;
    std::vector<BulkRig> rigs_;
    std::vector<BodyState> ends_;  // by id
    std::vector<RigNode<double>> nodes_;
    std::vector<Sextet<double>> motions_before_;  // these two are by node too
    std::vector<Strains> strains_;
    std::vector<RigJoint<double>> joints_;
    std::vector<RigJointResult<double>> results_;
    std::vector<General> generals_;
    std::vector<double> row_forces_;
    std::vector<RigForce<double>> forces_;
};

inline Triple<double> triple_of(const Vec3& v) { return {v.x, v.y, v.z}; }
inline Vec3 vector_of(const Triple<double>& v) { return {v.x, v.y, v.z}; }

}  // namespace carom
