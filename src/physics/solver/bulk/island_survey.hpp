// Measures each island in bulk for what decides its sub-steps: how thin, heavy, tall and fast its bodies are.
//
// It goes by shapes and places, and not by last step's forces. Those are unknown at first, and jump about in a heap.
#pragma once

#include "solver/bulk/bulk_contacts.hpp"
#include "solver/bulk/bulk_rigs.hpp"

namespace carom {

struct IslandMeasures {
    static constexpr float most = std::numeric_limits<float>::max();

    std::uint32_t bodies = 0;
    std::uint32_t watched = 0;  // bodies that are in no crowd
    std::uint32_t contacts = 0;
    std::uint32_t most_contacts = 0;  // of one body

    float least_radius = most;  // inner
    float smallness = 0;        // the sum of 1 / √(inner radius)
    float least_mass = most;
    float most_mass = 0;
    float mass_sum = 0;
    double lowest = infinity;  // of the centres, against gravity
    double highest = -infinity;

    glm::vec3 least_velocity{most};  // along each axis, with any static body that it touches
    glm::vec3 most_velocity{-most};
    glm::vec3 velocity_sum{0};

    // A stack is a chain of bodies that lie level on each other, face on face. These are the most of any in the island.
    std::uint32_t layers = 0;
    float slenderness = 0;  // layers × height / (half its narrowest width)², in 1/m

    std::uint32_t stacked = 0;   // bodies that lie level on another
    std::uint32_t grounded = 0;  // others, that touch a static body

    std::uint32_t remembering = 0;     // bodies that know how many sub-steps they last took
    std::uint64_t last_sub_steps = 0;  // the sum of those

    double rig_work = 0;  // these two are of its rigs, and add() leaves them
    double rig_sub_steps = 0;

    void add(const IslandMeasures& part);
};

struct BulkIsland {
    IslandMeasures measures;
    std::size_t home;  // the block of the active set that has its first body
};

// Slots of the active set that follow each other in one island.
struct IslandRun {
    IndexRange slots;
    std::uint32_t island;
    IslandMeasures measures;
};

class IslandSurvey {
public:
    void measure(const BulkTask& task, std::span<const FoundContacts> found, ThreadPool& pool);

    void add_rig(const BulkTask& task, const BulkRig& rig);
    void forget_contacts(std::uint32_t island) { islands_[island].measures.contacts = 0; }

    std::span<const BulkIsland> islands() const { return islands_; }
    std::span<const IslandRun> runs(std::size_t block) const { return blocks_[block].runs; }

private:
    struct Footing {
        std::uint32_t below;  // the slot that it lies on, or its own
        std::uint32_t contacts;
        std::uint32_t layers;  // from the bottom of its stack; zero until they are counted
        float height;          // above the one below; once counted, above the bottom one
        float half_width;      // the least of those down to the bottom
        bool touches_static;
        bool bears;  // whether any body has been found to lie on it
    };

    struct BlockSurvey {
        std::vector<IslandRun> runs;
        std::vector<std::uint32_t> stacked;  // slots that lie on another
    };

    void note_contacts(std::span<const BulkContact> contacts);
    void note_walls(std::span<const BulkContact> contacts);
    void measure_bodies(const BulkTask& task, IndexRange slots, BlockSurvey& block);
    void count_layers(std::uint32_t top);

    Vec3 up_{0};
    std::vector<Footing> footings_;  // by slot
    std::vector<BlockSurvey> blocks_;
    std::vector<BulkIsland> islands_;
    std::vector<std::uint32_t> island_of_root_;
    std::vector<std::uint32_t> chain_;
};

}  // namespace carom
