// Writes down the impacts that the bulk solver applied.
#pragma once

#include "solver/bulk/bulk_solver.hpp"
#include "solver/bulk/solver_kernels.hpp"

namespace carom {

// A joint that gave less than this share of an impact's impulse is left out of its record.
inline constexpr double unrecorded_share = 1e-6;

ImpactBody moved_body(const BulkTask& task, BodyId id, const BodyState& before, const BodyState& after);
ImpactBody unmoved_body(const BulkTask& task, BodyId id);  // no_body is the world

// The record of an impulse on b that no contact's kernel gave, with e = 0 and no friction. `way` runs along its normal.
ImpactRecord describe_impulse(const BulkTask& task, const ImpactBody& a, const ImpactBody& b, double seconds,
                              const Vec3& point, const Vec3& way, const Vec3& impulse);

// `round` has the two bodies, and any joints that took part.
ImpactRecord describe_burst(const BulkTask& task, ImpactBody a, ImpactBody b, Vec3 impulse, ImpactRound round);

class BulkRecorder {
public:
    void clear() { chosen_.clear(); }
    void offer(std::span<const BulkImpact> impacts);

    // Appends the strongest of those offered, in time order. The task's states must still be those of the step's start.
    void write(const BulkTask& task, std::span<const BodyId> ids, std::vector<ImpactRecord>& records);

    // When more records have been put after the `written` ones, again leaves the strongest, in time order.
    void merge(const BulkTask& task, std::size_t written, std::vector<ImpactRecord>& records);

private:
    struct Offer {
        double strength;
        std::size_t order;
        const BulkImpact* impact;
    };

    void keep_strongest(std::size_t most);

    std::vector<Offer> chosen_;
    std::vector<ImpactRecord> merged_;
};

}  // namespace carom
