// Another engine's log in the real window: its advice, its clearest record, and which way is up.
#include "window/driver.hpp"

#include <gtest/gtest.h>

namespace carom {
namespace {

// A rod of 1 kg lands on its end in a world whose y points down: k_n = k_t = 2 and k_nt = 1. The normal impulse is half
// its closing speed, and friction half of the slip that this leaves. This engine's friction points the wrong way.
std::string rod_record(const char* velocity, const char* velocity_after, const char* spin_after) {
    return std::string(
               R"({"point": [0, 0], "normal": [0, -1], "e": 0, "mu": 10, "b": {"static": true}, "a": {"mass": 1, )") +
           R"("inertia": 1, "position": [1, -1], "velocity": )" + velocity + R"(, "velocity_after": )" +
           velocity_after + R"(, "angular_velocity_after": )" + spin_after + "}}\n";
}

TEST(Window, OpensALogOnItsClearestRecordWithTheAdviceAndUpright) {
    const std::string log = "engine started\n" + rod_record("[0, -1]", "[0, -1]", "0") +
                            rod_record("[-4, 4]", "[-7, 2]", "5") + rod_record("[2, 8]", "[1, 4]", "5");
    WindowDriver window;
    window.start({window.write_file("log.txt", log)});
    window.wait_for("log.outcome", "wrong");
    EXPECT_GT(window.number("log.record"), 1);  // in the first the rod is leaving
    EXPECT_EQ(window.text("log.verdict"), "friction-sign");
    EXPECT_NE(window.text("log.advice").find("Mend friction-sign"), std::string::npos);
    EXPECT_EQ(window.number("log.in_turn"), 1);

    // As on the engine's own screen.
    EXPECT_EQ(window.vector("log.up"), Vec3(0, -1, 0));
    EXPECT_EQ(window.vector("log.right"), Vec3(1, 0, 0));
}

}  // namespace
}  // namespace carom
