// The contacts of one step in bulk: a manifold for each pair that may touch.
#pragma once

#include "collision/contact_points.hpp"
#include "core/large_buffer.hpp"
#include "solver/bulk/bulk_events.hpp"
#include "solver/bulk/general_pairs.hpp"
#include "solver/bulk/schedule.hpp"

namespace carom {

// Those of one block of the active set, named by its slots.
struct FoundContacts {
    std::vector<BulkContact> inner;
    std::vector<BulkContact> crossing;  // one of the bodies is in a later block
    std::vector<BulkContact> against_static;
    std::vector<BulkContact> against_drives;  // b is the id of a belt or a driven body; a may be in a later block
    std::size_t first_manifold = 0;
    bool has_distant_faces = false;
};

class BulkContacts {
public:
    void find(const BulkTask& task, const BulkEvents& events, ThreadPool& pool);

    // Leaves out the contacts of these whole islands.
    void drop(const SlotSet& bodies);

    std::span<const FoundContacts> by_block() const { return {found_.data(), block_count_}; }

private:
    void find_in_block(const BulkTask& task, const BulkEvents& events, ActiveBlock& source, FoundContacts& found);
    void drop_screened(const BulkTask& task);

    std::vector<FoundContacts> found_;
    std::size_t block_count_ = 0;
    LargeBuffer<Manifold> manifolds_;
    GeneralPairs general_;
    std::vector<float> nearest_gaps_;  // two for each slot: on either broad face
};

}  // namespace carom
