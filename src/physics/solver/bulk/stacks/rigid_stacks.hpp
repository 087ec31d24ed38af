// Finds the stacks that soft contacts would fail in this step, and takes them through it with rigid ones.
//
// Soft contacts pass a blow on by about one layer in a sub-step. A deep stack of them is then an elastic bar: it is
// squeezed until the wave has been to its top, and springs back whatever its e. Thin sheets are squeezed through each
// other. No count of sub-steps that can be afforded mends that, so for such a step the stack does without them.
// So does one at rest that they would let sag, such as foil, or paper under a weight, or let quiver, as coins do.
#pragma once

#include "solver/bulk/island_survey.hpp"
#include "solver/bulk/stacks/stack_stepper.hpp"

namespace carom {

class RigidStacks {
public:
    // The contacts of the stacks that it takes are removed from `contacts` and `survey`. No state is changed.
    void step(const BulkTask& task, const BulkRigs& rigs, BulkContacts& contacts, IslandSurvey& survey,
              ThreadPool& pool);

    // Null unless the body's stack was taken.
    const BodyState* end_state(BodyId id) const { return end_states_.empty() ? nullptr : end_states_[id]; }

    template <class Visit>
    void for_each_result(const Visit& visit) const {
        for (const Stack& stack : std::span(stacks_).first(count_)) {
            if (stack.is_taken) visit(stack.stepper.result());
        }
    }

private:
    // What a body lies on, or will land on.
    struct Seat {
        float gap = std::numeric_limits<float>::max();
        int below = -1;
        bool is_face = false;
        std::uint32_t layer = 0;  // zero until it is counted
    };

    struct Stack {
        std::uint32_t island = 0;
        double least_blow = 0;  // m/s
        std::size_t most_per_layer = 0;
        std::uint32_t discs = 0;
        bool is_struck = false;
        bool is_rigged = false;
        StackPlan plan;
        bool is_taken = false;
        std::vector<BodyId> ids;
        std::vector<StackContact> contacts;
        std::vector<Seat> seats;
        std::vector<std::uint32_t> columns;  // those that stand apart, by union-find
        std::vector<std::uint32_t> depths;   // by column
        std::vector<int> chain;
        StackStepper stepper;
    };

    void choose(const BulkTask& task, const IslandSurvey& survey);
    void gather(const BulkTask& task, const BulkRigs& rigs, std::span<const FoundContacts> found,
                const IslandSurvey& survey);
    std::uint32_t sort_into_layers(const BulkTask& task, Stack& stack);

    std::vector<Stack> stacks_;
    std::size_t count_ = 0;
    std::vector<Stack*> by_island_;
    std::vector<Stack*> by_slot_;
    std::vector<int> places_;                   // by id
    std::vector<const BodyState*> end_states_;  // by id; empty if there are none
    SlotSet taken_;
};

}  // namespace carom
