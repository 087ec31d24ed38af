// Nothing in the window gives a hidden value away, whatever is clicked.
#include "secrets/crawler.hpp"
#include "secrets/telltales.hpp"

#include <gtest/gtest.h>

#include <algorithm>

namespace carom {
namespace {

std::string first_difference(const std::string& a, const std::string& b) {
    const auto at = static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
    const std::size_t from = at - std::min<std::size_t>(at, 80);
    return a == b ? "" : a.substr(from, 120) + " | " + b.substr(from, 120);
}

// A crawl that got stuck would find no fault.
void expect_thorough(const std::vector<Sighting>& sightings) {
    std::string clicked;
    for (const Sighting& one : sightings) clicked += one.after + " | ";
    const auto is_after_the_impact = [](const Sighting& one) {
        return one.words.find("\nimpacts\t1") != std::string::npos;
    };
    EXPECT_GT(2 * std::ranges::count_if(sightings, is_after_the_impact), std::ssize(sightings));
    for (const char* words :
         {"Restitution", "Position", "Moments", "Question 1", "Impact 1", "saved sealed", "saved: t,"}) {
        const auto has_them = [&](const Sighting& one) {
            return (one.words + one.saved).find(words) != std::string::npos;
        };
        EXPECT_TRUE(std::ranges::any_of(sightings, has_them)) << "it never saw " << words << " in " << clicked;
    }
}

TEST(EveryControl, ShowsTheSameWhateverTheHiddenMassesAre) {
    const std::vector<Sighting> light = crawl(with_masses_hidden(1));
    const std::vector<Sighting> heavy = crawl(with_masses_hidden(4));
    expect_thorough(light);
    for (std::size_t i = 0; i < std::min(light.size(), heavy.size()); ++i) {
        SCOPED_TRACE("after " + light[i].after);
        ASSERT_EQ(light[i].after, heavy[i].after);
        EXPECT_EQ(telltale_in(light[i].words + light[i].saved, telltale_masses_and_e), "");
        ASSERT_TRUE(light[i].frame == heavy[i].frame);
        EXPECT_EQ(first_difference(light[i].saved, heavy[i].saved), "");
        ASSERT_EQ(first_difference(light[i].words, heavy[i].words), "");
        ASSERT_EQ(light[i].drawing, heavy[i].drawing);
    }
}

TEST(EveryControl, ShowsNoOtherHiddenKey) {
    const std::vector<Sighting> sightings = crawl(with_other_keys_hidden());
    expect_thorough(sightings);
    for (const Sighting& one : sightings)
        EXPECT_EQ(telltale_in(one.words + one.saved, telltale_others), "") << "after " << one.after;
}

TEST(EveryPart, ShowsTheSameWhateverItsHiddenNumbersAre) {
    const std::vector<Sighting> weak = look_at_parts(with_parts_hidden(1));
    const std::vector<Sighting> strong = look_at_parts(with_parts_hidden(4));
    ASSERT_EQ(weak.size(), strong.size());
    std::string all;
    for (std::size_t i = 0; i < weak.size(); ++i) {
        SCOPED_TRACE("after " + weak[i].after);
        all += weak[i].words;
        EXPECT_EQ(telltale_in(weak[i].words + weak[i].saved, telltale_parts), "");
        EXPECT_TRUE(weak[i].frame == strong[i].frame);
        EXPECT_EQ(first_difference(weak[i].words + weak[i].saved, strong[i].words + strong[i].saved), "");
        EXPECT_EQ(weak[i].drawing, strong[i].drawing);
    }
    for (const char* words : {"Damping", "Torque", "Stiffness of spring", "pull hidden", "Impact 1"})
        EXPECT_NE(all.find(words), std::string::npos) << "it never saw " << words;
}

}  // namespace
}  // namespace carom
