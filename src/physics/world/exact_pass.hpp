// Takes the small islands through a step the exact way, and decides how every other body goes.
//
// An island's pairs were found on the guess that each body stays within its margin, the slack around its present
// course. A body that is struck may escape from that margin and reach others. Its island is then joined to theirs, and
// their step is taken again. If it reaches a sleeper, that wakes, and the pass goes on with the islands that this
// leaves as they were. Nothing is written to the bodies until no escaper reaches anything new.
#pragma once

#include "solver/exact/exact_solver.hpp"
#include "world/pair_finder.hpp"
#include "world/parts_in_play.hpp"
#include "world/work_budget.hpp"

namespace carom {

struct ExactPassTask {
    WorldState& world;
    const PairFinder& pairs;
    const Islands& islands;
    const Neighbourhoods& neighbourhoods;
    const PartsInPlay& parts;
    Push push;
    bool record_impacts = true;
    const AbandonFlag* abandon = nullptr;
    OutsideLaw* outside_law = nullptr;
};

class ExactPass {
public:
    // What way_of gives for a body that is not in an exact island.
    static constexpr std::uint32_t in_flight = 0xffffffff;
    static constexpr std::uint32_t in_bulk = 0xfffffffe;

    explicit ExactPass(ThreadPool& pool) : pool_(pool), workers_(pool.size()) {}

    void begin_step();

    // Returns the sleepers that a body reached. If there are any, wake them, find the pairs again and run again.
    std::span<BodyId> run(const ExactPassTask& task);

    // The number of the body's exact island, or in_flight or in_bulk.
    std::uint32_t way_of(std::uint32_t slot) const { return ways_[slot]; }
    std::uint32_t slot_of(BodyId id) const { return slots_by_id_[id]; }  // of a body that is awake

    // For a body in an exact island.
    const BodyState& end_state(std::uint32_t slot) const { return courses_[places_[slot]].end; }
    std::uint32_t first_slot_of_island(std::uint32_t slot) const {
        return members_[islands_[ways_[slot]].members.first].slot;
    }

    const WorkBudget& budget() const { return budget_; }
    std::int64_t work() const { return work_; }  // of all tries in this step
    std::int64_t kept_work() const;

    // Replaces the world's exact contacts, adds to its ledger and its count, and appends the impacts in no order.
    void commit(WorldMoment& now, std::vector<ImpactRecord>& impacts);

private:
    static constexpr std::uint32_t undecided = 0xfffffffd;  // a way, until the islands are formed

    struct Member {
        BodyId id = no_body;
        std::uint32_t slot = 0;
        bool left_margin = false;
    };

    // What a try found for a member. It lies apart, as the members are sorted and searched on one thread.
    struct Course {
        BodyState end;

        // Where it may have been, if it left its margin, and how far that is from its straight path.
        SweptShape sweep;
        FloatBox box{};
        double detour = 0;
    };

    struct TriedIsland {
        IndexRange members{};
        IndexRange pairs{};
        bool is_live = true;  // false once it has been joined to another, sent to bulk or taken apart
        bool is_finished = false;
        bool is_rigged = false;  // it has a joint, a force or a driven body
        bool is_restless = false;
        int joins = 0;  // in the longest chain of them that led to it
        Claim claim;
        double limit = 0;
        std::int64_t work = 0;  // until it is tried, that of the islands that it was joined from
        bool reached_sleeper = false;
        bool reached_bulk = false;
        bool has_new_pairs = false;
        std::size_t worker = 0;  // who holds its records
        IndexRange contacts{};
        IndexRange impacts{};
        IndexRange joints{};
        std::uint64_t impact_count = 0;
        std::uint64_t rough_impact_count = 0;
        EnergyFlow energy;
    };

    // A body that left its margin may touch `other`, which is not among its pairs.
    struct Meeting {
        std::uint32_t island;
        BodyPair pair;
        BodyId other;

        friend auto operator<=>(const Meeting&, const Meeting&) = default;
    };

    struct alignas(64) Worker {
        ExactSolver solver;
        std::vector<BodyId> ids;
        std::vector<ContactRecord> previous;
        std::vector<ContactRecord> contacts;
        std::vector<ImpactRecord> impacts;
        PartsInPlay::Lists parts;
        std::vector<std::pair<JointId, JointState>> joints;
        std::vector<Meeting> meetings;
        SearchScratch scratch;
    };

    // exact_islands.cpp
    void keep_undisturbed_islands();
    void form_islands();
    void make_claim(TriedIsland& island);
    std::uint32_t add_island(const IslandSize& size);
    void add_member(std::uint32_t island, std::uint32_t slot);
    void collect_pairs(std::uint32_t first_island);
    void send_to_bulk(TriedIsland& island);
    void judge_meetings();
    void join_islands();
    void add_joined_island(std::span<const std::uint32_t> sources, std::span<const Meeting> meetings);

    // exact_pass.cpp
    template <class Work>
    void for_islands(IndexRange range, const Work& work);
    void make_claims(IndexRange range);
    void try_islands(IndexRange range);
    void settle_accounts(IndexRange range);
    void recall_contacts(Worker& worker, std::span<const BodyPair> pairs) const;
    void index_previous_contacts();
    void step_island(TriedIsland& island, std::size_t thread);
    void note_path(Member& member, Course& course, const MemberPath& path) const;
    void index_escapers();
    bool may_meet(std::uint32_t escaper, std::uint32_t slot, const Course* course) const;
    void find_meetings(std::uint32_t island, Worker& worker) const;

    std::span<Member> members_of(const TriedIsland& island) {
        return {members_.data() + island.members.first, members_.data() + island.members.end};
    }
    BodyPair ordered_pair(BodyId moving, BodyId other) const;

    ThreadPool& pool_;
    const ExactPassTask* task_ = nullptr;
    const ShapeIndex* static_bodies_ = nullptr;
    const ShapeIndex* sleepers_ = nullptr;
    std::vector<Worker> workers_;
    WorkBudget budget_;
    std::int64_t work_ = 0;

    std::vector<std::uint32_t> ways_;    // by slot: an island's number, in_flight or in_bulk
    std::vector<std::uint32_t> places_;  // by slot: where it is in members_
    std::vector<std::uint32_t> slots_by_id_;
    std::vector<BodyId> earlier_ids_;  // these two are by slot, as they were before sleepers woke
    std::vector<std::uint32_t> earlier_ways_;
    std::vector<std::uint8_t> disturbed_;        // by the root of a found island
    std::vector<std::uint32_t> first_contacts_;  // by id, in the world's exact contacts; may be out of date

    // These only grow during a step.
    std::vector<TriedIsland> islands_;
    std::uint32_t first_untried_ = 0;
    std::vector<Member> members_;
    std::vector<Course> courses_;  // as members_
    std::size_t member_count_ = 0;
    std::vector<BodyPair> pairs_;

    std::vector<std::uint32_t> escapers_;  // in members_
    std::vector<FloatBox> escaper_boxes_;
    SortedBoxTree escaper_tree_;
    std::vector<Meeting> meetings_;
    std::vector<std::uint32_t> parents_;  // by island
    std::vector<std::uint32_t> joining_;
    std::vector<BodyId> reached_sleepers_;
};

}  // namespace carom
