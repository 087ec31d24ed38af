// The contact law for bodies that all touch one another, by proximal Newton steps.
//
// Each step treats the contacts as stiff springs around the impulses found so far, and solves that problem directly,
// so a tall tower or a heavy load is no harder than one box. Starting from no impulse, the springs share the load
// evenly among redundant points. They stiffen while Newton's method copes, and soften when it does not.
#pragma once

#include "solver/exact/contact_row.hpp"
#include "solver/exact/skyline_matrix.hpp"

#include <cstdint>
#include <vector>

namespace carom {

// The last body is static.
struct Cluster {
    std::vector<Mobility> bodies;
    std::vector<Motion> motions;
    std::vector<ContactRow> rows;
};

class ClusterSolver {
public:
    std::int64_t solve(Cluster& cluster, std::int64_t budget);

private:
    struct RowState {
        double mass = 0;  // the scale between its velocities and its impulses
        Vec3 missed{0};   // v_ab − target under the accepted impulses
        Vec3 trial{0};    // the impulse that the springs give, within the cone
        Vec3 model{0};    // the impulse that Newton's next step assumes,
        Mat3 slope{0};    // and its derivative by v_ab
        Vec3 pull{0};     // the tangential spring's impulse, before the cone
        bool slides = false;
        Vec3 best{0};
    };

    void prepare();
    double measure();
    bool solve_lone_point();
    void iterate(double error);
    bool proximal_step(double stiffness, double error);
    void stretch_springs(double stiffness, bool first);
    double imbalance(Vec3 RowState::*impulse);
    bool newton_step();
    void add_slope(const ContactRow& row, const Mat3& slope);
    void sweep();

    Cluster* cluster_ = nullptr;
    int moving_ = 0;
    int freedoms_ = 6;  // a body
    double tolerance_ = 0;
    std::int64_t work_ = 0;
    std::int64_t budget_ = 0;
    std::vector<RowState> states_;
    std::vector<Motion> free_;     // the motions with no impulse
    std::vector<Motion> shift_;    // of the motions, within a proximal step
    std::vector<Motion> surplus_;  // momentum that the impulses give and the shift does not show
    std::vector<Mat3> inertia_;
    std::vector<int> first_column_;
    std::vector<double> right_side_;
    SkylineMatrix matrix_;
};

}  // namespace carom
