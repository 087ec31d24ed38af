// Each shipped lab can be solved by the method that it teaches, from what its students' copy shows.
#include "scene/lab.hpp"
#include "scene/scene_file.hpp"
#include "study/answers.hpp"
#include "study/scene_run.hpp"
#include "study/worked_lesson.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace carom {
namespace {

using Numbers = std::vector<double>;

void expect_solved(const std::string& name, const std::function<Numbers(const Numbers&)>& method) {
    const Scene lab = read_scene(CAROM_SOURCE_DIR "/scenes/labs/" + name + ".json");
    EXPECT_EQ(lab_warnings(lab), std::vector<std::string>());
    for (const double student : student_numbers("1-12")) {
        Scene copy = students_copy(lab);
        give_student_values(copy, student);
        Numbers shown;
        for (const ReadoutValue& value : measure_lesson(copy)) shown.push_back(value.measured.value_or(NAN));
        const Numbers found = method(shown);
        const WorkedLesson worked = worked_lesson(copy);
        ASSERT_EQ(found.size(), worked.answers.size());
        for (std::size_t i = 0; i < found.size(); ++i) {
            EXPECT_NEAR(found[i], worked.answers[i].value_or(NAN), 1e-4)
                << "student " << student << ", question " << i + 1;
            EXPECT_EQ(worked.lesson.questions[i].explanation.find_first_of("{?"), std::string::npos);
        }
    }
}

TEST(ShippedLab, WeighsACartByItsMomentum) {
    expect_solved("mystery-mass", [](const Numbers& v) {
        return Numbers{1.5 * v[0], 1.5 * (v[0] - v[1]), 1.5 * (v[0] - v[1]) / v[2]};
    });
}

TEST(ShippedLab, FindsEFromTheHeightOfABounce) {
    expect_solved("mystery-bounce", [](const Numbers& h) {
        return Numbers{std::sqrt(2 * 9.81 * h[0]), std::sqrt(h[1] / h[0]), h[0] * std::pow(h[1] / h[0], 3)};
    });
}

TEST(ShippedLab, FindsASpeedFromTheLengthOfASkid) {
    expect_solved("skid-marks", [](const Numbers& skid) {
        const double wreck = std::sqrt(2 * 0.7 * 9.81 * skid[0]);
        const double car = wreck * (1200 + 1500) / 1200;
        return Numbers{wreck, car, car > 14 ? 1.0 : 2.0};
    });
}

}  // namespace
}  // namespace carom
