// The same calls give the same bits, however they are carried out.
#include "core/instruction_set.hpp"
#include "core/thread_pool.hpp"
#include "world/crowds.hpp"

#include <stdexcept>

namespace carom {
namespace {

constexpr BodyId held_in_pile = 40;

// A pile with bodies of their own materials, beside bodies that go the exact way and some that sleep.
World busy_world(int threads) {
    Bodies bodies = pile_in_bin(14, 7, 0.5);
    for (std::size_t i = bin_parts; i < bodies.size(); i += 7)
        bodies[i].model.surface = {.e = 0.9, .f = 0.4, .rolling = 0.05};
    for (int i = 0; i < 30; ++i) bodies.push_back(ball_at({20 + i, 0.25 + i % 3, 0}, 0.25, {i % 3, 0, 0}));
    return {with_law({.e = 0.3, .mu = 0.4, .mu_static = 0.6}), bodies, threads};
}

void play(World& world, int until, const Recording& recording = {}) {
    for (auto step = static_cast<int>(world.step_count()); step < until; ++step) {
        if (step == 30) world.set_hand(Hand{held_in_pile, {0.1, 0, 0}, {0, 4, 0}});
        if (step == 45) world.remove_body(held_in_pile + 1);
        if (step == 50) world.add_body(box_at({0, 9, 0}, Vec3(1.5), {0, -20, 0}));
        if (step == 60) world.set_hand({});
        world.step(recording);
    }
}

bool same_records(const World& a, const World& b) {
    const auto same_impact = [](const ImpactRecord& x, const ImpactRecord& y) {
        return x.time == y.time && x.a.id == y.a.id && x.b.id == y.b.id && x.solution.impulse == y.solution.impulse;
    };
    const auto same_contact = [](const ContactRecord& x, const ContactRecord& y) {
        return x.a == y.a && x.point == y.point && x.force == y.force;
    };
    return std::ranges::equal(a.impacts(), b.impacts(), same_impact) &&
           std::ranges::equal(a.strongest_contacts(200), b.strongest_contacts(200), same_contact);
}

TEST(Threads, NeverChangeABit) {
    World alone = busy_world(1);
    play(alone, 70);
    ASSERT_GT(alone.profile().bulk_bodies, 1000U);
    ASSERT_GT(alone.profile().exact_bodies, 10U);
    ASSERT_GT(alone.profile().sleeping_bodies, 0U);
    for (const int threads : {2, 5}) {
        World shared = busy_world(threads);
        play(shared, 70);
        EXPECT_TRUE(same_bits(alone, shared)) << threads;
        EXPECT_TRUE(same_records(alone, shared)) << threads;
    }
}

TEST(Threads, NeverChangeABitOfAGasOrOfAPileWithManySeams) {
    for (const Bodies& bodies : {gas_in_box(12, 0.3, 3), pyramid_on_floor(130)}) {
        World alone(with_law({.e = 1}), bodies, 1);
        World shared(with_law({.e = 1}), bodies, 3);
        run_steps(alone, 8);
        run_steps(shared, 8);
        EXPECT_TRUE(same_bits(alone, shared));
    }
}

TEST(Threads, DoEachTaskOnceAndPassOnAFailure) {
    ThreadPool pool(4);
    std::vector<int> done(97);
    for (int job = 0; job < 500; ++job) pool.run(done.size(), [&](std::size_t task, std::size_t) { ++done[task]; });
    EXPECT_EQ(done, std::vector<int>(97, 500));
    const auto failing = [](std::size_t task, std::size_t) {
        if (task == 7) throw std::runtime_error("no room");
    };
    EXPECT_THROW(pool.run(8, failing), std::runtime_error);
}

TEST(Repeat, OnEveryInstructionSet) {
    const InstructionSet widest = instruction_set();
    World reference = busy_world(1);
    play(reference, 70);
    for (const InstructionSet set : {InstructionSet::baseline, InstructionSet::avx2}) {
        limit_instruction_set(set);
        EXPECT_LE(instruction_set(), set);
        World narrow = busy_world(1);
        play(narrow, 70);
        EXPECT_TRUE(same_bits(reference, narrow)) << instruction_set_name(set);
        EXPECT_TRUE(same_records(reference, narrow)) << instruction_set_name(set);
    }
    limit_instruction_set(widest);
}

TEST(Repeat, OnEveryInstructionSetTheExactWayToo) {
    Bodies bodies = pyramid_on_floor(3);
    bodies.push_back(ball_at({-2, 0.9, 0.05}, 0.3, {8, 0, 0}));
    const auto run_with = [&](InstructionSet set) {
        limit_instruction_set(set);
        World world(with_law({.e = 0.3}), bodies);
        run_steps(world, 40);
        return world;
    };
    const InstructionSet widest = instruction_set();
    const World narrow = run_with(InstructionSet::baseline);
    EXPECT_TRUE(same_bits(narrow, run_with(widest)));
    EXPECT_GT(narrow.impact_count(), narrow.approximate_impact_count());
}

TEST(Repeat, WhateverIsRecorded) {
    World full = busy_world(1);
    World silent = busy_world(1);
    World brief = busy_world(1);
    play(full, 55);
    play(silent, 55, {.impacts = false});
    play(brief, 55, {.most_approximate_impacts = 5});
    EXPECT_TRUE(same_bits(full, silent) && same_bits(full, brief));
    EXPECT_TRUE(silent.impacts().empty());
    EXPECT_EQ(std::ranges::count(brief.impacts(), false, &ImpactRecord::exact), 5);
}

TEST(Repeat, FromASnapshotInAnyWorld) {
    World original = busy_world(1);
    std::vector<std::shared_ptr<const Snapshot>> snapshots;
    for (const int step : {0, 20, 45, 58}) {
        play(original, step);
        snapshots.push_back(original.snapshot());
    }
    play(original, 70);
    World reused(with_law({}), gas_in_box(5, 0.3, 2), 2);
    run_steps(reused, 3);
    for (const auto& snapshot : snapshots) {
        reused.restore(*snapshot);
        EXPECT_TRUE(reused.impacts().empty());
        play(reused, 70);
        EXPECT_TRUE(same_bits(original, reused));
        EXPECT_TRUE(same_records(original, reused));
    }
}

TEST(Repeat, FromASnapshotTakenBetweenAnEditAndTheNextStep) {
    World original = busy_world(1);
    play(original, 40);
    original.set_state(bin_parts, {.position = {0, 20, 0}});
    World copy(*original.snapshot());
    play(original, 44);
    play(copy, 44);
    EXPECT_TRUE(same_bits(original, copy));
}

TEST(Snapshots, ShareWhatOnlyEditsChange) {
    const World world(with_law({}), gas_in_box(10, 0.2, 1));
    const std::size_t first = snapshot_bytes(*world.snapshot());
    const std::size_t second = snapshot_bytes(*world.snapshot());
    EXPECT_GE(second, world.body_count() * sizeof(BodyState));
    EXPECT_GE(first - second, world.body_count() * sizeof(BodyModel));
}

}  // namespace
}  // namespace carom
