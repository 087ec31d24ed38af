// The data of the cluster solver's vector loops, where most of the exact solver's time goes.
//
// A motion, a momentum and a line of a block are each six doubles in a row: the linear part, then the angular one.
#pragma once

#include "core/rows.hpp"

#include <cstdint>

namespace carom {

inline constexpr int quad_size = 4;

struct alignas(32) Four {
    double lane[quad_size];
};

// Up to four contact points of one pair, each in a lane. A spare lane has the first one's arms, and no normal.
struct ContactQuad {
    Triple<Four> arm_a;
    Triple<Four> arm_b;
    Triple<Four> normal;
    Triple<Four> target;
    Triple<Four> impulse;
    Four mu;
    Four give;  // 1 / drag

    Triple<Four> missed;  // v_ab − target under the accepted impulses

    // What the springs ask for under the present shift, along the normal and across it.
    Four pushing;
    Triple<Four> pull;
    Four pull_squared;
    Four inverse_pull;

    Triple<Four> trial;  // the same, brought within the cone
    Triple<Four> slid;   // the pull at the last Newton step, if the point slid; else zero

    double mass;  // the scale between velocities and impulses
    int a;
    int b;
    int rows[quad_size];
    int count;
    bool drags;
    bool turns;
};

// A block matrix as its loops see it. block_matrix.hpp gives the method.
struct BlockTable {
    int size;
    const int* slots;  // by row and column, into the blocks
    double* blocks;
    std::uint8_t* is_filled;  // by block; one that is not holds only zeros
};

struct EliminationOrder {
    const int* bodies;           // by turn
    const int* first_neighbour;  // by turn, into the next
    const int* neighbours;       // those that go later
};

struct SpringStep {
    double stiffness;  // in units of a row's own mass
    double tolerance;  // m/s
    bool first;        // of the Newton steps
    bool all_grip;
};

struct QuadSpan {
    ContactQuad* first;
    ContactQuad* end;
};

struct ClusterKernels {
    // Adds the momenta of the accepted impulses.
    void (*add_momenta)(QuadSpan quads, double* momenta);

    // Finds what each point misses. Returns by how many m/s the worst breaks the law, beyond rounding of that share.
    double (*measure)(QuadSpan quads, const double* motions, double rounding_share);

    // Adds the springs' straight-line models: their slopes to the matrix, and their impulses to the surplus.
    void (*model_springs)(QuadSpan quads, const SpringStep& step, const BlockTable& matrix, double* surplus);

    // Finds the trial impulses under a shift, and adds to the surplus what they give beyond the accepted ones.
    void (*try_springs)(QuadSpan quads, double stiffness, const double* shift, double* surplus);

    // The square of the greatest v_ab.
    double (*fastest)(QuadSpan quads, const double* motions);

    // Replaces the right side by the solution. Returns the number of block products, or −1 if a pivot vanishes.
    std::int64_t (*eliminate)(const BlockTable& matrix, const EliminationOrder& order, double* right_side);

    template <int Lanes>
    static const ClusterKernels& with_lanes();
};

}  // namespace carom
