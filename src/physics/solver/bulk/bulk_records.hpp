// Writes down the impacts that the bulk solver applied.
#pragma once

#include "solver/bulk/bulk_solver.hpp"

namespace carom {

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
