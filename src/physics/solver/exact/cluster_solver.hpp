// The contact law for bodies that all touch one another, by proximal Newton steps.
//
// Each step treats the contacts as stiff springs around the impulses found so far, and solves that problem directly,
// so a tall tower or a heavy load is no harder than one box. Starting from no impulse, the springs share the load
// evenly among redundant points. They stiffen while Newton's method copes, and soften when it does not.
#pragma once

#include "dynamics/constraint_row.hpp"
#include "solver/exact/block_matrix.hpp"

#include <cstdint>
#include <vector>

namespace carom {

enum class Unknowns : std::uint8_t {
    impulses,
    shown_forces,   // a small cluster drops a guess that is not right, as it can hide forces that cancel
    displacements,  // targets that cannot all be met are met as nearly as can be
};

struct SolveVerdict {
    // Friction can wedge bodies so that no finite impulse meets the targets. They are then replaced by rest, which
    // can always be met.
    bool jammed = false;
    bool rough = false;  // the impulses are allowed ones, but miss the targets
};

// The last body is static, and is never a row's body a.
struct Cluster {
    std::vector<Mobility> bodies;
    std::vector<Motion> motions;
    std::vector<ConstraintRow> rows;

    SolveVerdict verdict;
};

class ClusterSolver {
public:
    std::int64_t solve(Cluster& cluster, Unknowns unknowns, std::int64_t budget);

private:
    enum class Ending : std::uint8_t { solved, stalled, ran_away };

    struct RowState {
        double mass = 0;  // the scale between its velocities and its impulses
        Vec3 missed{0};   // v_ab − target under the accepted impulses
        Vec3 trial{0};    // the impulse that the springs give, within the cone
        Vec3 model{0};    // the impulse that Newton's next step assumes,
        Mat3 slope{0};    // and its derivative by v_ab
        Vec3 pull{0};     // the tangential spring's impulse, before the cone
        bool slides = false;
        Vec3 best{0};
        double mu = 0;    // its own, while friction is raised by stages,
        Vec3 reached{0};  // and its impulse at the last stage solved
    };

    void prepare();
    double measure();
    bool solve_lone_point();
    void shape_matrix();
    Ending iterate(double error);
    Ending raise_friction_by_stages();
    bool runs_away() const;
    bool proximal_step(double stiffness, double error);
    void stretch_springs(double stiffness, bool first);
    void find_surplus(Vec3 RowState::*impulse);
    double imbalance();
    bool newton_step();
    std::size_t add_slopes(std::size_t first);
    double good_enough() const;
    void sweep();

    Cluster* cluster_ = nullptr;
    int moving_ = 0;
    int newton_steps_ = 0;
    double tolerance_ = 0;
    double sane_impulse_ = 0;
    std::int64_t work_ = 0;
    std::int64_t budget_ = 0;
    std::vector<RowState> states_;
    std::vector<Motion> free_;     // the motions with no impulse
    std::vector<Motion> shift_;    // of the motions, within a proximal step
    std::vector<Motion> surplus_;  // momentum that the impulses give and the shift does not show
    std::vector<Mat3> inertia_;
    std::vector<std::pair<int, int>> links_;
    std::vector<BlockMatrix::Line> right_side_;
    BlockMatrix matrix_;
};

}  // namespace carom
