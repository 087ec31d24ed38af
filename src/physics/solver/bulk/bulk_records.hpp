// Writes down the impacts that the bulk solver applied.
#pragma once

#include "solver/bulk/bulk_solver.hpp"

namespace carom {

class BulkRecorder {
public:
    void clear() { chosen_.clear(); }
    void offer(std::span<const BulkImpact> impacts);

    // Appends the strongest of those offered, in time order. The task's states must still be those of the step's start.
    void write(const BulkTask& task, double sub_step_seconds, std::vector<ImpactRecord>& records);

private:
    struct Offer {
        double strength;
        std::size_t order;
        const BulkImpact* impact;
    };

    std::vector<Offer> chosen_;
};

}  // namespace carom
