// Solves the rows of a cluster: bodies that are all joined to one another by contacts or joints.
//
// The method is the proximal point algorithm, also known as the augmented Lagrangian method (Rockafellar, 1976), with a
// semismooth Newton method inside. M is the mass matrix, G the rows' Jacobian, λ the impulses found so far and w the
// amounts by which the rows then miss their targets. A proximal step puts a spring of stiffness k in each row, and
// finds the shift s of the bodies' velocities at which the springs and the bodies agree:
//
//     λ′ = P(λ + k (w + G s)),      M s = −Gᵀ (λ′ − λ).
//
// P keeps each impulse to what its kind of row allows (row_law.hpp). Newton's method solves for s with the matrix
// M + Gᵀ D G, where D is the slope of λ′, and then λ′ takes the place of λ. When they are equal every row obeys its
// law.
//
// The matrix is factored directly, so a tall tower or a heavy load is no harder than one box. Starting from no impulse,
// the springs share the load evenly among redundant rows. They stiffen while Newton's method copes, and soften when it
// does not. Every row is treated alike and at once, so a symmetric problem gets its symmetric answer.
#pragma once

#include "dynamics/constraint_row.hpp"
#include "solver/exact/block_matrix.hpp"

#include <cstdint>
#include <vector>

namespace carom {

enum class Unknowns : std::uint8_t {
    impulses,
    shown_forces,   // people see these, so a small cluster drops a wrong warm start, which can hide forces that cancel
    displacements,  // targets that cannot all be met are met as nearly as can be
};

struct SolveVerdict {
    // Friction can wedge bodies, and joints can contradict each other, so that no finite impulse meets the targets.
    // The targets are then replaced by rest, which can always be met.
    bool jammed = false;
    double error = 0;    // m/s by which the worst row may break its law
    bool rough = false;  // the impulses are allowed ones, but miss the targets
};

// Motions as the vector loops take them.
inline double* numbers_of(std::vector<Motion>& motions) {
    static_assert(sizeof(Motion) == sizeof(BlockMatrix::Line));
    return &motions.front().linear.x;
}

inline Vec3 lane_of(const Triple<Four>& all, int lane) {
    return {all.x.lane[lane], all.y.lane[lane], all.z.lane[lane]};
}

// The last body is static, and is never a row's body a.
struct Cluster {
    std::vector<Mobility> bodies;
    std::vector<Motion> motions;
    std::vector<ConstraintRow> rows;
    bool may_be_redundant = false;  // its joints may close a loop

    SolveVerdict verdict;
};

class ClusterSolver {
public:
    // Sets the rows' impulses, the motions and the verdict. Returns the work done, which stops near `budget`.
    // It aims at the last digits that matter, unless `allowed_error`, in m/s, is larger.
    std::int64_t solve(Cluster& cluster, Unknowns unknowns, std::int64_t budget, double allowed_error);

private:
    enum class Ending : std::uint8_t { solved, stalled, ran_away, contradictory };

    struct RowState {
        double lever = 1;  // m for an angular row, which makes its radians comparable with metres; else 1
        double mass = 0;   // the scale between its velocities and its impulses
        Vec3 missed{0};    // v_ab − target under the accepted impulses; a point's is kept up only beside joints

        // These three are for the rows that are not points, which have theirs in a quad.
        Vec3 shifted{0};  // what it misses under the present shift
        Vec3 trial{0};    // the impulse that the springs give, of those allowed
        Vec3 slid{0};     // a rolling row's spring impulse before its limit, if it was past that; else zero

        Vec3 best{0};   // the impulse when the error was least
        Vec3 given{0};  // the impulse that it came with
        Vec3 missed_before{0};
        double mu = 0;    // its own, while friction is raised by stages,
        Vec3 reached{0};  // and its impulse at the last stage solved
    };

    bool is_well_formed() const;
    void prepare();
    void pack_points();
    double measure();
    void apply_momenta();
    bool solve_lone_point();
    void shape_matrix();
    Ending iterate(double error);
    Ending raise_friction_by_stages();
    Ending meet_halfway(Unknowns unknowns);
    bool has_stopped_changing(double error, double error_before) const;
    bool runs_away() const;
    bool proximal_step(double stiffness, double error, bool from_nothing);
    void accept_trial();
    void begin_surplus();
    double imbalance(double stiffness);
    bool newton_step(const SpringStep& step);
    void model_joint(int index, const SpringStep& step);
    void model_rolling(int index, const SpringStep& step);
    bool turns(int body) const { return body < moving_ && cluster_->bodies[body].inverse_inertia[0][0] != 0; }
    QuadSpan quads() { return {quads_.data(), quads_.data() + quad_count_}; }
    double good_enough() const;

    const ClusterKernels* kernels_ = nullptr;
    Cluster* cluster_ = nullptr;
    int moving_ = 0;  // the number of moving bodies, which is also the index of the static one
    int newton_steps_ = 0;
    bool only_joints_ = false;
    bool may_contradict_ = false;
    double speed_ = 0;      // m/s, the greatest at any row
    double tolerance_ = 0;  // m/s
    double error_ = 0;      // m/s, as last measured
    double allowed_error_ = 0;
    double sane_impulse_ = 0;  // a larger one means a jam
    std::int64_t work_ = 0;
    std::int64_t budget_ = 0;
    std::vector<RowState> states_;
    std::vector<ContactQuad> quads_;  // of the contact points; it only grows
    std::size_t quad_count_ = 0;
    std::vector<int> other_rows_;  // those of joints and of rolling
    std::vector<Motion> free_;     // the motions with no impulse
    std::vector<Motion> shift_;    // of the motions, within a proximal step
    std::vector<Motion> surplus_;  // momentum that the impulses give and the shift does not show
    std::vector<Mat3> inertia_;
    std::vector<BlockMatrix::Block> mass_blocks_;
    std::vector<std::pair<int, int>> links_;
    std::vector<BlockMatrix::Line> right_side_;
    BlockMatrix matrix_;
};

}  // namespace carom
