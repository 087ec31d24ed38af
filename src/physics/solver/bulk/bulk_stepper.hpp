// What BulkSolver keeps through a step. Its work is in three files: setting up and adding up, the sweeps over the
// contacts, and writing back what they found.
#pragma once

#include "solver/bulk/bulk_blocks.hpp"
#include "solver/bulk/bulk_records.hpp"
#include "solver/bulk/rig_impacts.hpp"
#include "solver/bulk/stacks/rigid_stacks.hpp"
#include "solver/bulk/wall_guard.hpp"

namespace carom {

// What one task adds up. The sums are joined in the tasks' order.
struct TaskSums {
    Tally tally{};
    std::vector<BulkImpact> impacts;
    std::vector<BulkImpact> held;  // those left to rigs
    float fastest = 0;
    double lifting = 0;  // the work of raising driven bodies themselves
    GuardLog guard;
    BodyId overflowed = no_body;

    void reset(const BulkTask& task) {
        tally = {};
        tally.has_drives = task.parts.has_drives;
        impacts.clear();
        fastest = 0;
        lifting = 0;
        guard.clear();
        overflowed = no_body;
        tally.listener = &impacts;
        tally.held = &held;
        tally.hold = [](void* list, const BulkImpact& impact) {
            static_cast<std::vector<BulkImpact>*>(list)->push_back(impact);
        };
        if (task.most_impact_records > 0) tally.record = tally.hold;
    }
};

class BulkSolver::Stepper {
public:
    explicit Stepper(ThreadPool& pool) : pool_(pool) {}

    void find_contacts(const BulkTask& task);
    const BulkResult& solve(const BulkTask& task);

private:
    // Calls work(block, sums, thread).
    template <class Work>
    void for_blocks(IndexRange range, const Work& work) {
        pool_.run(range.end - range.first, [&](std::size_t index, std::size_t thread) {
            work(dealt_.block(range.first + index), sums_[range.first + index], thread);
        });
    }

    // Calls work(pack, thread).
    template <class Work>
    void for_rigs(IndexRange packs, const Work& work) {
        if (packs.first == packs.end) return;
        pool_.run(packs.end - packs.first, [&](std::size_t index, std::size_t thread) {
            work(packs.first + static_cast<std::uint32_t>(index), thread);
        });
    }

    // Calls work(batches, sums).
    template <class Work>
    void for_seams(const BulkTeam& team, const Work& work) {
        const Batch* batches = team.seams.schedule.all().first;
        for (const IndexRange& stage : dealt_.seam_stages(team)) {
            pool_.run(stage.end - stage.first, [&](std::size_t index, std::size_t) {
                const IndexRange& range = dealt_.seam_tasks()[stage.first + index];
                work(BatchSpan{batches + range.first, batches + range.end},
                     sums_[dealt_.all_blocks().end + stage.first + index]);
            });
        }
    }

    std::span<TaskSums> all_sums() { return {sums_.data(), dealt_.all_blocks().end + dealt_.seam_tasks().size()}; }

    RigImpacts rig_impacts() { return {*task_, rigs_, rig_packs_, dealt_, bodies_}; }

    BodyId id_of_b(const Batch& batch, std::uint32_t lane) const {
        return batch.against_static ? batch.b[lane] : ids_[batch.b[lane]];
    }

    bool are_all_in_rigs(IndexRange slots) const {
        return std::all_of(&ids_[slots.first], ids_.data() + slots.end, [&](BodyId id) { return rigs_.has(id); });
    }

    // bulk_solver.cpp
    void make_room();
    std::uint64_t impact_count();
    void record_impacts();
    void list_restless();
    void add_up();

    // bulk_sweeps.cpp
    void prepare_batches(BatchSpan batches, const SubStep& step) const;
    void prepare(BulkBlock& block, TaskSums& sums);
    void set_off_bursts(IndexRange rigs, IndexRange blocks);
    void step_whole(std::uint32_t index);
    void advance_and_relax(const BulkBlock& block, const SubStep& step, TaskSums& sums) const;
    void push_and_relax(const BulkTeam& team, const SubStep& step, IndexRange rigs);
    void step_team(const BulkTeam& team);
    bool bounce(const BulkTeam& team, const SubStep& step);

    // bulk_write_back.cpp
    void save_batches(const BulkBlock& block, BatchSpan batches);
    void guard_burst_bodies();
    void write_back();
    void move_body(std::uint32_t slot, const BodyEnd& end, TaskSums& sums, WallGuard& guard);
    void move_body_to(const BodyState& end, std::uint32_t slot, bool is_deep, TaskSums& sums, WallGuard& guard);
    bool has_strayed(std::uint32_t slot, const Vec3& detour, double turn) const;
    void stop(BodyId id, TaskSums& sums) const;

    ThreadPool& pool_;
    const BulkTask* task_ = nullptr;
    const SolverKernels* kernels_ = nullptr;
    SolverKernels::Bounce bounce_ = nullptr;
    BulkEvents events_;
    BulkContacts contacts_;
    BulkRigs rigs_;
    RigPacks rig_packs_;
    IslandSurvey survey_;
    RigidStacks stacks_;
    BulkBlocks dealt_;
    std::span<const BodyId> ids_;  // by slot
    BulkPush push_{};
    double hand_work_ = 0;

    LargeBuffer<BulkMotion> velocities_;
    LargeBuffer<BulkMotion> displacements_;
    LargeBuffer<BodyPack> packs_;
    BulkBodies bodies_{};
    std::vector<std::uint8_t> guarded_;        // by slot
    std::vector<ContactCache::Chain> chains_;  // by slot; empty between steps

    std::vector<TaskSums> sums_;     // of the blocks, then of the seams' tasks
    std::vector<WallGuard> guards_;  // by thread
    BulkRecorder recorder_;
    BulkResult result_;
};

}  // namespace carom
