// Steps on another thread. A gate holds a step open for as long as the test likes, so nothing depends on speed.
#include "runs.hpp"

#include <functional>
#include <thread>

namespace carom {
namespace {

using namespace runs;

constexpr std::uint64_t no_step = UINT64_MAX;

struct Gate {
    std::atomic<std::uint64_t> shut_at = no_step;  // the step that begins at this count is held
    std::atomic<int> holding = 0;
    std::atomic<bool> is_deaf = false;  // to being abandoned, like a program that hangs
    std::atomic<bool> ghost_only = false;
};

class Background : public testing::Test {
protected:
    void TearDown() override {
        gate->shut_at = no_step;
        while (!abandoned_jobs_end_within(std::chrono::milliseconds(10))) continue;
        set_jobs_have_threads(true);
    }

    SessionOptions options(double long_after = 0) const {
        const auto hold = [gate = gate](const World& world, const AbandonFlag& abandoned) {
            if (gate->shut_at != world.step_count() || (gate->ghost_only && world.body_count() != 2)) return;
            ++gate->holding;
            while (gate->shut_at == world.step_count() && (gate->is_deaf || !abandoned))
                std::this_thread::sleep_for(std::chrono::milliseconds(1));
            --gate->holding;
        };
        return {.threads = 2, .steps = {.in_background = true, .long_after = long_after, .before_step = hold}};
    }

    // Leaves the session playing, with the step after `step` held open.
    void play_into_gate(Session& session, std::uint64_t step) const {
        gate->shut_at = no_step;
        step_to(session, step);
        gate->shut_at = step;
        session.transport().play();
        while (gate->holding == 0) session.update(tick);
    }

    static void step_to(Session& session, std::uint64_t step) {
        while (session.world().step_count() < step) {
            session.transport().step_forward();
            session.finish();
        }
    }

    void wait_for_gate_to_empty() const {
        while (gate->holding > 0) std::this_thread::yield();
    }

    static std::vector<BodyState> plain_run(const Scene& scene, std::uint64_t steps) {
        World world(scene.settings, scene.bodies);
        while (world.step_count() < steps) world.step();
        return {world.states().begin(), world.states().end()};
    }

    std::shared_ptr<Gate> gate = std::make_shared<Gate>();
};

TEST_F(Background, TheLastFinishedStateIsShownUntilAHeldStepEnds) {
    Quiet session(yard(), options());
    play_into_gate(session, 30);
    for (int frame = 0; frame < 5; ++frame) {
        session.update(tick);
        EXPECT_TRUE(session.step_is_long() && session.transport().playing());
        EXPECT_EQ(states_of(session), plain_run(yard(), 30));
        EXPECT_EQ(session.world().labels()[3].name, "crate");
    }
    gate->shut_at = no_step;
    play_until(session, 2);
    EXPECT_EQ(states_of(session), plain_run(yard(), session.world().step_count()));
}

TEST_F(Background, EveryWayOutAbandonsTheStepAndLeavesNoTrace) {
    const std::vector<std::function<void(Session&)>> ways{
        [](Session& s) { s.stop_long_step(); },
        [](Session& s) { s.transport().pause(); },
        [](Session& s) { s.transport().seek(0.1); },
        [](Session& s) { s.transport().step_back(); },
        [](Session& s) { s.editor().restart(); },
        [](Session& s) { s.load(yard()); },
        [](Session& s) {
            const BodyEdit removal{1};
            s.editor().edit_bodies({&removal, 1}, Target::moment, "Delete");
            EXPECT_FALSE(s.exists(1));
            s.editor().undo();
        }};
    for (const bool seeks : {false, true}) {
        for (const auto& leave : ways) {
            Quiet session(yard(), options());
            play_into_gate(session, 30);
            if (seeks) session.transport().step_forward();
            leave(session);
            session.transport().pause();
            session.finish();
            wait_for_gate_to_empty();
            EXPECT_LE(session.world().step_count(), 30U);
            gate->shut_at = no_step;
            step_to(session, 60);
            EXPECT_EQ(states_of(session), plain_run(yard(), 60));
            seek(session, 40 * tick);
            EXPECT_EQ(states_of(session), plain_run(yard(), 40));
        }
    }
}

TEST_F(Background, NothingWaitsForAStepThatHangs) {
    gate->is_deaf = true;
    {
        Quiet session(yard(), options());
        play_into_gate(session, 5);
        session.load(drop(1, 0.5));
        step_to(session, 5);
        session.transport().step_forward();
        while (gate->holding < 2) session.update(0);
    }
    EXPECT_EQ(gate->holding, 2);
    EXPECT_FALSE(abandoned_jobs_end_within({}));
}

TEST_F(Background, ADragWaitsForTheStepAndSetsOnlyWhatItChanged) {
    Quiet session(drop(100, 0.5), options(infinity));
    step_to(session, 10);
    session.transport().play();
    const Drag drag(session);
    const auto set_mass = [&](double mass) {
        BodyEdit edit{1, session.body(1)};
        edit.body->model.mass = mass;
        session.editor().edit_bodies({&edit, 1}, Target::moment, "Mass");
    };
    set_mass(2);
    gate->shut_at = 10;
    while (gate->holding == 0) session.update(tick);
    set_mass(3);
    session.update(tick);
    EXPECT_EQ(session.body(1).model.mass, 2);
    gate->shut_at = no_step;
    session.finish();
    EXPECT_GT(session.world().step_count(), 10U);
    EXPECT_EQ(session.body(1).model.mass, 3);
    EXPECT_NEAR(session.states()[1].velocity.y, -g * session.time(), 1e-9);
}

TEST_F(Background, AHeldBodyDoesNotKeepAStepFromEnding) {
    Quiet session(drop(100, 0.5), options());
    step_to(session, 10);
    session.transport().play();
    session.editor().move_hand({1, Vec3(0), {1, 100, 0}});
    gate->shut_at = 10;
    while (gate->holding == 0) session.update(tick);
    session.editor().move_hand({1, Vec3(0), {2, 100, 0}});
    session.update(tick);
    EXPECT_TRUE(session.step_is_long());
    gate->shut_at = no_step;
    play_until(session, 1);
    EXPECT_EQ(session.world().hand().value_or(Hand{}).target.x, 2);
}

TEST_F(Background, EditsThatWaitForASeekKeepToTheirBodies) {
    Quiet session(yard(), options(infinity));
    gate->shut_at = 0;
    session.transport().step_forward();
    for (const BodyId id : {1, 2, 1}) {
        const BodyEdit removal{id};
        session.editor().edit_bodies({&removal, 1}, Target::start, "Delete");
    }
    session.editor().set_state(3, {.position = {7, 8, 9}}, Target::start, "Place");
    gate->shut_at = no_step;
    session.finish();
    ASSERT_EQ(session.scene().bodies.size(), 2U);
    EXPECT_EQ(session.scene().bodies[1].label.name, "crate");
    EXPECT_EQ(session.scene().bodies[1].state.position, Vec3(7, 8, 9));
}

TEST_F(Background, ALongStepOfTheGhostHoldsUpNothingAndCanBeStopped) {
    Quiet session(yard(), options());
    gate->ghost_only = true;
    gate->shut_at = 3;
    session.what_if().set_ghost(drop(1, 0.5), "Other");
    session.transport().play();
    while (session.time() < 0.5 || gate->holding == 0) session.update(0.1);
    while (!session.step_is_long()) session.update(0);
    session.stop_long_step();
    wait_for_gate_to_empty();
    EXPECT_FALSE(session.transport().playing() || session.step_is_long());
}

TEST_F(Background, WithoutThreadsTheCallerStepsAndGetsTheSameBits) {
    set_jobs_have_threads(false);
    SessionOptions one_thread = options();
    one_thread.steps.before_step = [caller = std::this_thread::get_id()](const World&, const AbandonFlag&) {
        EXPECT_EQ(std::this_thread::get_id(), caller);
    };
    Session session(yard(), one_thread);
    play_until(session, 1);
    EXPECT_EQ(states_of(session), plain_run(yard(), 60));
}

TEST_F(Background, ARunPausesBeforeAStateThatIsNotFiniteAndNamesTheBody) {
    for (const bool in_background : {true, false}) {
        // The world holds no position beyond 1e18 m, which the eleventh step passes.
        Scene scene{.bodies = {ball("runaway", {1e18 - 10.5e12, 0, 0}, {6e13, 0, 0})}};
        Quiet session(scene, {.steps = {.in_background = in_background}});
        play_until(session, 1);
        EXPECT_TRUE(std::isfinite(session.states()[0].position.x));
        EXPECT_EQ(session.world().step_count(), 10U);
        EXPECT_NE(session.transport().status().find("runaway"), std::string::npos);

        session.editor().set_state(0, {}, Target::moment, "Place");
        EXPECT_EQ(session.transport().failure(), nullptr);
        play_until(session, 1);
        EXPECT_NEAR(session.time(), 1, 1e-9);
    }
}

}  // namespace
}  // namespace carom
