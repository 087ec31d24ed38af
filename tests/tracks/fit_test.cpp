// Known values from noisy tracks, with errors that are honest.
#include "fit/fit.hpp"

#include "fit/offers.hpp"
#include "fit/report.hpp"
#include "scene/lab.hpp"
#include "support/errors.hpp"
#include "tracks/films.hpp"

#include <algorithm>

namespace carom {
namespace {

Track bounce_track(Film film, double height, double e, double release = -0.1) {
    return {{film.of(0, Coordinate::y, [&](double t) { return bounce_y(height, e, t - release); })}};
}

testing::AssertionResult finds(const FitResult& result, std::size_t index, double truth, double most_error) {
    const FittedValue& found = result.values.at(index);
    const bool is_right = found.unsettled.empty() && std::abs(found.value - truth) <= 4 * found.error;
    if (is_right && found.error <= most_error && !result.misfit) return testing::AssertionSuccess();
    return testing::AssertionFailure() << found.key << " should be " << truth << ":\n" << fit_for_people(result);
}

bool has_note(const FitResult& result, std::string_view words) {
    return std::ranges::any_of(result.notes,
                               [&](const std::string& note) { return note.find(words) != std::string::npos; });
}

TEST(Fit, FindsRestitutionAtAnySizeRateAndFirstGuessWithHonestErrors) {
    constexpr int films = 120;
    Dice dice(1);
    int within_one = 0;
    double sum = 0;
    for (int seed = 0; seed < films; ++seed) {
        const double height = dice.spread(0.3, 5);
        const double e = dice.between(0.3, 0.95);
        const double fall = std::sqrt(2 * height / film_g);
        const Film film{Dice(seed), dice.spread(24, 120), fall * std::min((1 + e) / (1 - e), 12.0) + fall,
                        height * dice.spread(5e-4, 5e-3)};
        const Scene scene = ball_scene("e: " + std::to_string(dice.below(3) / 2.0));
        const FitResult result =
            fit_track(scene, bounce_track(film, height, e, -fall * dice.between(0, 0.6)), {{"contact.e"}});
        ASSERT_TRUE(finds(result, 0, e, 0.02)) << seed;
        const double deviations = std::abs(result.values[0].value - e) / result.values[0].error;
        within_one += deviations < 1 ? 1 : 0;
        sum += square(deviations);
    }
    // Each bound is three standard errors of a sample of this size.
    EXPECT_NEAR(within_one / static_cast<double>(films), 0.683, 0.13);
    EXPECT_NEAR(std::sqrt(sum / films), 1, 0.2);
}

TEST(Fit, ErrorsStayHonestWhenTheNoiseDrifts) {
    constexpr int films = 40;
    double sum = 0;
    for (int seed = 0; seed < films; ++seed) {
        Dice dice(seed);
        double drift = 0;
        const auto motion = [&](double t) {
            return slide_x(3, 0.2, t) + (drift = 0.8 * drift + normal_noise(dice, 0.001));
        };
        const Track track{{Film{Dice(0), 200, 1.2, 0}.of(0, Coordinate::x, motion)}};
        Scene scene = block_scene("0.5");
        scene.settings.rotation = false;
        const FittedValue mu = fit_track(scene, track, {{"mu"}}).values.at(0);
        sum += square((mu.value - 0.2) / mu.error);
    }
    EXPECT_NEAR(std::sqrt(sum / films), 1, 0.35);  // taken as independent, the points would give 3
}

TEST(Fit, FindsFrictionFromASlideThatStopsWhereverTheMarkIs) {
    for (const char* first_guess : {"0", "2", "'unlimited'"}) {
        Film film{Dice(2), 60, 1.5};
        Series x = film.of(0, Coordinate::x, [](double t) { return slide_x(2, 0.25, t); });
        const Track track{{std::move(x), film.of(0, Coordinate::y, [](double) { return 0.3; })}};
        const FitResult result = fit_track(block_scene(first_guess), track, {{"mu"}});
        EXPECT_TRUE(finds(result, 0, 0.25, 0.002));
        EXPECT_TRUE(has_note(result, "28 cm above"));
        EXPECT_NEAR(result.rms, 0.002, 0.0004);
    }
}

TEST(Fit, FindsTheMassOfCartsThatStickOrBounce) {
    for (const double e : {0.0, 0.6, 1.0}) {
        const FitResult result =
            fit_track(carts_scene(), carts_track({Dice(3), 50, 1.2, 0.001}, e, 2.5), {{"e", "right.mass"}});
        EXPECT_TRUE(finds(result, 0, e, 0.01));
        EXPECT_TRUE(finds(result, 1, 2.5, 0.05));
    }
}

TEST(Fit, FindsThreeValuesInFewRunsAndTheSameOnAnyThreads) {
    const Track track = thrown_ball({Dice(4), 100, 3}, 0.85, -0.5, 0.1);  // it slides once, and then grips
    const Scene scene = ball_scene("e: 0.1, f: 1, mu: 0");
    const FitResult result = fit_track(scene, track, {{"e", "f", "mu"}});
    EXPECT_TRUE(finds(result, 0, 0.85, 0.001));
    EXPECT_TRUE(finds(result, 1, -0.5, 0.05));
    EXPECT_TRUE(finds(result, 2, 0.1, 0.002));
    EXPECT_LE(result.runs, 500);
    EXPECT_EQ(fit_as_json(fit_track(scene, track, {{"e", "f", "mu"}, 3})), fit_as_json(result));
}

TEST(Fit, NamesWhatTheTrackCannotSettle) {
    const FitResult drop =
        fit_track(ball_scene("mu: 0.3"), bounce_track({Dice(5)}, 1, 0.7), {{"e", "mu", "ball.mass"}});
    EXPECT_TRUE(finds(drop, 0, 0.7, 0.002));
    EXPECT_TRUE(mentions(drop.values[1].unsettled + drop.values[2].unsettled, {"changes nothing"}));
    EXPECT_EQ(drop.scene.settings.contact.mu, 0.3);
    EXPECT_EQ(drop.scene.bodies[0].model.mass, 1);

    const FitResult carts =
        fit_track(carts_scene(), carts_track({Dice(6), 50, 1.2}, 0.6, 2), {{"left.mass", "right.mass", "e"}});
    EXPECT_TRUE(mentions(carts.values[0].unsettled, {"right.mass"}));
    EXPECT_TRUE(mentions(carts.values[1].unsettled, {"left.mass"}));
    EXPECT_TRUE(finds(carts, 2, 0.6, 0.01));

    // To grip takes μ = 2/7 × 3 / (1.7 × 4.43) = 0.114, and any more looks the same.
    const FitResult grip = fit_track(ball_scene(), thrown_ball({Dice(7)}, 0.7, 0, 0.6), {{"e", "mu"}});
    EXPECT_TRUE(mentions(grip.values[1].unsettled, {"above 0.11"}));

    // One bounce that slides looks just like one that grips and keeps some slip.
    const FitResult once = fit_track(ball_scene(), thrown_ball({Dice(8), 60, 1}, 0.7, 0, 0.05), {{"e", "f", "mu"}});
    EXPECT_TRUE(finds(once, 0, 0.7, 0.003));
    EXPECT_NE(once.values[1].unsettled, "");
    EXPECT_NE(once.values[2].unsettled, "");
}

TEST(Fit, SaysWhenTheLawStopsFitting) {
    const double third_landing = std::sqrt(2 / film_g) * (1 + 2 * 0.8 + 2 * 0.64);
    const auto caught = [&](double t) { return bounce_y(1, 0.8, std::min(t, third_landing)); };
    const FitResult result =
        fit_track(ball_scene(), {{Film{Dice(9), 60, 3}.of(0, Coordinate::y, caught)}, 10}, {{"e"}});
    ASSERT_TRUE(result.misfit);
    EXPECT_NEAR(result.misfit->time, 10 + third_landing, 0.04);
    EXPECT_TRUE(mentions(verdict_text(result), {"does not fit", "ball.y"}));

    Track slow_motion = bounce_track({Dice(10)}, 1, 0.8);
    for (double& time : slow_motion.series[0].times) time *= 2;
    const FitResult slowed = fit_track(ball_scene(), slow_motion, {{"e"}});
    EXPECT_TRUE(slowed.misfit && has_note(slowed, "frame rate")) << fit_for_people(slowed);
}

TEST(Fit, LeavesOutStraysAndBridgesGaps) {
    Track track = bounce_track({Dice(11)}, 1.1, 0.78);
    Series& y = track.series[0];
    for (const std::size_t i : {0U, 30U, 31U, 50U}) y.values[i] += 0.4;
    y.times.erase(y.times.begin() + 8, y.times.begin() + 16);  // with the first bounce in it
    y.values.erase(y.values.begin() + 8, y.values.begin() + 16);
    const FitResult result = fit_track(ball_scene(), track, {{"e"}});
    EXPECT_TRUE(finds(result, 0, 0.78, 0.001));
    EXPECT_TRUE(has_note(result, "4 stray points were left out, at 0, 1, 1.033, 1.667 s"));
    EXPECT_NEAR(result.rms, 0.002, 0.0005);
}

TEST(Fit, BeginsAfterTheRelease) {
    const FitResult held = fit_track(ball_scene(), bounce_track({Dice(12), 60, 3}, 1, 0.7, 0.6), {{"e"}});
    EXPECT_TRUE(finds(held, 0, 0.7, 0.001) && has_note(held, "before the release"));
    EXPECT_NEAR(held.track.clock, 0.65, 0.06);

    // It waits for 0.4 s, and is pushed up to 2 m/s in 0.2 s.
    const auto pushed = [](double t) {
        return t < 0.6 ? 5 * square(std::max(t - 0.4, 0.0)) : 0.2 + slide_x(2, 0.2, t - 0.6);
    };
    const FitResult slid =
        fit_track(block_scene("1"), {{Film{Dice(13), 60, 2, 0.001}.of(0, Coordinate::x, pushed)}}, {{"mu"}});
    EXPECT_TRUE(finds(slid, 0, 0.2, 0.002) && has_note(slid, "before the release"));
}

TEST(Fit, StopsWhenAsked) {
    int runs = 0;
    const FitOptions options{{"e"}, 2, {[&] { return runs > 5; }}, [&](int done, int) { runs = done; }};
    EXPECT_THROW(fit_track(ball_scene(), bounce_track({Dice(14)}, 1, 0.7), options), FitStopped);
    EXPECT_LT(runs, 20);
}

TEST(Fit, TakesTheKeysOfSetAndRefusesOthers) {
    const Track track = bounce_track({Dice(15)}, 1, 0.7);
    EXPECT_TRUE(
        finds(fit_track(ball_scene(), track, {{"Restitution", "bodies[0].velocity[1]"}}), 0, -0.1 * film_g, 0.02));
    const auto error = [&](const char* key) {
        return input_error_of([&] { fit_track(ball_scene(), track, {{key}}); });
    };
    EXPECT_TRUE(mentions(error("bal.mass"), {"--free bal.mass", "\"ball\""}));
    EXPECT_TRUE(mentions(error("gravity"), {"gravity.x"}));
    EXPECT_TRUE(mentions(error("ball.speed"), {"tracked"}));
    EXPECT_TRUE(mentions(error("time_step"), {"can be fitted"}));
}

TEST(Fit, NothingThatItGivesDependsOnAHiddenValue) {
    const Track track = carts_track({Dice(16), 50, 1.2}, 0.6, 2);
    const auto fit_with_secret = [&](double mass, const std::vector<std::string>& free) {
        Scene scene = carts_scene();
        scene.bodies[0].model.mass = mass;
        scene.bodies[0].model.own_inertia = Vec3(mass);
        scene.lab.hidden = {"left.mass"};
        return fit_track(students_copy(scene), track, {free});
    };
    for (const std::vector<std::string>& free : {std::vector<std::string>{}, {"right.mass", "e"}}) {
        const FitResult light = fit_with_secret(0.3, free);
        const FitResult heavy = fit_with_secret(7, free);
        EXPECT_EQ(fit_as_json(light), fit_as_json(heavy));
        EXPECT_EQ(light.scene, heavy.scene);
    }
    EXPECT_TRUE(finds(fit_with_secret(7, {"e"}), 1, 0.5, 0.01));  // as measured
}

// Fits what the offered scene asks for.
FitResult fit_offer(OfferKind kind, const std::string& headings, const std::function<Numbers(double)>& row) {
    Dice dice(17);
    std::string text = headings + '\n';
    for (int frame = 0; frame < 90; ++frame) {
        text += std::to_string(frame / 60.0);
        for (const double value : row(frame / 60.0)) text += ',' + std::to_string(value + normal_noise(dice, 0.001));
        text += '\n';
    }
    const Sheet sheet = parse_sheet(text, "file");
    const Offer offer = make_offer(kind, sheet, {});
    EXPECT_FALSE(offer.question);
    EXPECT_EQ(parse_scene(scene_text(offer.scene), "").bodies, offer.scene.bodies);
    return fit_track(offer.scene, read_whole_track(sheet, offer.scene, offer.answers).track, {offer.free});
}

TEST(Offers, SuitTracksWithAnyOrigin) {
    EXPECT_TRUE(finds(fit_offer(OfferKind::ball, "t,x,y",
                                [](double t) {
                                    return Numbers{3, bounce_y(0.8, 0.65, t) - 2};
                                }),
                      0, 0.65, 0.002));

    const auto down_slope = [](double t) {
        const double way = 0.3 * t + film_g * (std::sin(0.4) - 0.3 * std::cos(0.4)) * t * t / 2;
        return Numbers{1 - way * std::cos(0.4), 2 - way * std::sin(0.4)};
    };
    EXPECT_NEAR(fit_offer(OfferKind::slide, "t,x,y", down_slope).values.at(0).value, 0.3, 0.002);

    // Each counts its own travel. With e = 0.5 and masses of 1 and 2 kg, the first stops dead.
    const auto carts = [](double t) { return Numbers{-std::min(t, 0.7), -0.5 * std::max(t - 0.7, 0.0)}; };
    const FitResult met = fit_offer(OfferKind::carts, "Time (s),\"Position, Red (m)\",\"Position, Blue (m)\"", carts);
    EXPECT_TRUE(finds(met, 0, 0.5, 0.01) && finds(met, 1, 2, 0.05));

    // Equal discs of radius 0.04 m meet along x at (0.5, 0.3) m/s. With e = 0.8 and f = −0.4, j_n = 0.45 and j_t =
    // 0.07.
    const auto pucks = [](double t) {
        const double since = std::max(t - 0.7, 0.0);
        return Numbers{-0.08 + 0.5 * (t - 0.7) - 0.45 * since, 0.3 * (t - 0.7) - 0.07 * since, 0.45 * since,
                       0.07 * since};
    };
    const FitResult hit = fit_offer(OfferKind::pucks, "t,x,y,x,y", pucks);
    EXPECT_TRUE(finds(hit, 0, 0.8, 0.03));
    EXPECT_TRUE(finds(hit, 1, -0.4, 0.12));
}

}  // namespace
}  // namespace carom
