// A measured track in the real window: dropped, asked about, fitted, applied and undone.
#include "tracks/films.hpp"
#include "window/driver.hpp"

#include <gtest/gtest.h>

namespace carom {
namespace {

TEST(Window, FitsADroppedTrackAndShowsItsRestitution) {
    // In centimetres, which it does not say, and with the origin where the ball was let go.
    const Series y = Film{Dice(1)}.of(0, Coordinate::y, [](double t) { return bounce_y(1.1, 0.78, t + 0.1) - 1.12; });
    std::string text = "mass_A\nt\ty\n";
    for (std::size_t i = 0; i < y.times.size(); ++i)
        text += std::to_string(y.times[i]) + '\t' + std::to_string(100 * y.values[i]) + '\n';
    WindowDriver window;
    window.start();
    window.drop(window.write_file("bounce.txt", text));
    window.click("A bouncing ball");
    EXPECT_NE(window.text("track.question").find("unit"), std::string::npos);
    window.click("Unit of length");
    window.click("cm");
    window.wait_for("track.points", std::to_string(y.times.size()));
    window.wait_until("the comparison", [&] { return window.has("track.rms"); });
    EXPECT_GT(window.number("track.rms"), 0.05);

    window.click("Fit");
    window.wait_for("fit", "done");
    EXPECT_NEAR(std::stod(window.text("fitted e")), 0.78, 0.002);
    EXPECT_NEAR(window.number("track.rms"), 0.002, 0.0005);
    window.click("Apply to the scene");
    window.wait_for("fit", "applied");
    EXPECT_NEAR(window.number("e"), 0.78, 0.002);
    window.key("ctrl+z");
    window.wait_for("fit", "done");
    EXPECT_EQ(window.number("e"), 0.5);
}

TEST(Window, ALessonBringsItsTrackAndTheSliderBringsTheRunToIt) {
    WindowDriver window;
    window.start({"measure-a-bounce"});
    window.wait_until("the comparison", [&] { return window.has("track.rms"); });
    EXPECT_GT(window.number("track.rms"), 0.1);
    window.set_field("e value", "0.76");
    window.wait_until("the run to reach the track", [&] { return window.number("track.rms") < 0.004; });
    window.key("Prior");
    window.wait_until("the track to go with its lesson", [&] { return !window.has("track.points"); });
}

}  // namespace
}  // namespace carom
