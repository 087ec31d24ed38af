// What rigs of one shape share: which rows tie which nodes, and where the factor of their response matrix has entries.
//
// Joints are eliminated by minimum degree: always the one that is tied to the fewest others. A chain or a tree then
// gains no entries that its matrix did not have, and a loop or a net gains few.
#pragma once

#include "dynamics/joint.hpp"
#include "solver/bulk/rig_kernels.hpp"

#include <vector>

namespace carom {

// All that decides a rig's shape.
struct RigOutline {
    struct Tie {
        JointKind kind;
        bool is_variant;  // as in JointTie
        std::array<std::uint32_t, 3> nodes;

        friend auto operator<=>(const Tie&, const Tie&) = default;
    };

    struct Pull {
        std::uint32_t node;
        bool turns;
        bool is_hand;

        friend auto operator<=>(const Pull&, const Pull&) = default;
    };

    std::vector<NodeSort> nodes;
    std::vector<Tie> joints;
    std::vector<Pull> forces;

    friend auto operator<=>(const RigOutline&, const RigOutline&) = default;
};

inline JointForm form_of(const JointModel& model) {
    if (model.kind == JointKind::ball) return JointForm::point;
    return model.kind < JointKind::pulley && !model.wound ? JointForm::distance : JointForm::general;
}

// Its shape points into its own lists, so it stays where it was made.
class RigPattern {
public:
    explicit RigPattern(const RigOutline& outline);
    RigPattern(const RigPattern&) = delete;
    RigPattern& operator=(const RigPattern&) = delete;

    const RigShape& shape() const { return shape_; }
    double work() const { return work_; }  // of a sub-step, in solutions of a contact

private:
    void add_joint(const RigOutline::Tie& tie);
    void order_columns();
    void couple_rows();

    std::vector<NodeSort> nodes_;
    std::vector<JointShape> joints_;
    std::vector<RowShape> rows_;
    std::vector<ForceShape> forces_;
    std::vector<RowCoupling> couplings_;
    std::vector<FactorColumn> columns_;
    std::vector<std::uint32_t> entries_;
    RigShape shape_{};
    double work_ = 0;
};

}  // namespace carom
