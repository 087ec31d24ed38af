#include "text/json.hpp"

#include "support/errors.hpp"
#include "text/json_writer.hpp"

#include <fmt/format.h>

#include <bit>
#include <random>

namespace carom {
namespace {

JsonDocument document_of(std::string_view text) { return JsonDocument::parse(text, "in.json"); }

std::string syntax_error_in(std::string_view text) {
    return input_error_of([&] { document_of(text); });
}

TEST(Json, ValuesKnowTheirLineAndPath) {
    for (const std::string end : {"\n", "\r\n", "\r"}) {
        const auto document = document_of(fmt::format("{{ // one{0}/* two{0}*/ \"a\": [1,{0}{{\"b\": true}}]}}", end));
        const Json inner = *++document.root().at("a").begin();
        EXPECT_EQ(input_error_of([&] { inner.at("b").number(); }), "in.json:4: a[1].b: expected a number, not true");
    }
}

TEST(Json, SyntaxErrorsNameTheLineAndCause) {
    EXPECT_EQ(syntax_error_in(" \n// nothing"), "in.json: it is empty");
    EXPECT_TRUE(mentions(syntax_error_in("{\n\"a\": 1\n\"b\": 2}"), {"in.json:2:", "comma"}));
    EXPECT_TRUE(mentions(syntax_error_in("{\n\"a\": [1,\n2"), {"in.json:3:", "]", "line 2"}));
    EXPECT_TRUE(mentions(syntax_error_in("{\"a\": \"open\n}"), {"in.json:1:", "closing quote"}));
    EXPECT_TRUE(mentions(syntax_error_in("{\"a\": 1,5}"), {"point, not a comma"}));
    EXPECT_TRUE(mentions(syntax_error_in("{}\n}"), {"in.json:2:", "after the end"}));
    EXPECT_TRUE(mentions(syntax_error_in("[1,,2]"), {"expected a value"}));
    EXPECT_TRUE(mentions(syntax_error_in("/* open"), {"closing */"}));
    EXPECT_TRUE(mentions(syntax_error_in(R"(["C:\data"])"), {"backslash"}));
    EXPECT_TRUE(mentions(syntax_error_in(R"(["\ud83d"])"), {"half of a character"}));
    EXPECT_TRUE(mentions(syntax_error_in(std::string(100'000, '[')), {"nesting", "32"}));
}

TEST(Json, AKeyGivenTwiceIsRefusedInObjectsOfAnySize) {
    for (const int others : {0, 5000}) {
        std::string text = "{\"time_step\": 1,";
        for (int i = 0; i < others; ++i) text += "k" + std::to_string(i) + ": 0,";
        EXPECT_TRUE(mentions(syntax_error_in(text + "\n\"timeStep\": 2}"), {"in.json:2:", "duplicate key", "line 1"}));
    }
}

TEST(Json, EscapesGiveUtf8) {
    EXPECT_EQ(document_of(R"("\u03bc \ud83c\udfb1 \"\\\/\n")").root().text(), "μ 🎱 \"\\/\n");
}

TEST(Json, ASequenceHoldsOneValueAfterAnother) {
    const auto document = JsonDocument::parse_sequence("{\"a\": 1}\n\n{\"a\": \"x\"}\n", "log");
    ASSERT_EQ(document.root().size(), 2U);
    const Json second = *++document.root().begin();
    EXPECT_EQ(input_error_of([&] { second.at("a").number(); }), "log:3: a: expected a number, not \"x\"");
}

TEST(Json, DirectionsOfAnyLengthBecomeUnit) {
    for (const char* text : {"[3, 0, 4]", "[3e-300, 0, 4e-300]", "[3e300, 0, 4e300]"})
        EXPECT_LT(glm::distance(document_of(text).root().unit_vec3(), Vec3(0.6, 0, 0.8)), 1e-15) << text;
}

TEST(Json, TurnsAreRightHanded) {
    for (int degrees = -810; degrees <= 810; degrees += 15) {
        const auto document = document_of("{axis: [0, 0, 2], degrees: " + std::to_string(degrees) + "}");
        const double angle = glm::radians(1.0 * degrees);
        const Vec3 turned = document.root().orientation() * Vec3(1, 0, 0);
        EXPECT_LT(glm::distance(turned, Vec3(std::cos(angle), std::sin(angle), 0)), 1e-14) << degrees;
    }
}

TEST(JsonWriter, AnyDoubleReadsBackToTheSameBits) {
    std::mt19937_64 bits(1);
    std::vector<double> values{0.0, -0.0, 5e-324, 1.7976931348623157e308, 0.1, 1e23};
    for (int i = 0; i < 5000; ++i) values.push_back(std::bit_cast<double>(bits()));
    for (const double value : values) {
        if (!std::isfinite(value)) continue;
        const double back = document_of(JsonWriter().number(value).take()).root().number();
        ASSERT_EQ(std::bit_cast<std::uint64_t>(back), std::bit_cast<std::uint64_t>(value)) << value;
    }
}

TEST(JsonWriter, WritesStrictJsonInBothLayouts) {
    JsonWriter json;
    json.begin_object(JsonLayout::line_each)
        .key("a\"")
        .text("\x01\n\\μ")
        .key("list")
        .begin_array(JsonLayout::line_each);
    json.vec3({1, 0.5, 100000}).number(infinity).number_or_unlimited(infinity).end();
    json.key("none").begin_array(JsonLayout::line_each).end().end();
    EXPECT_EQ(json.take(), R"({
  "a\"": "\u0001\n\\μ",
  "list": [
    [1, 0.5, 100000],
    null,
    "unlimited"
  ],
  "none": []
})");
}

}  // namespace
}  // namespace carom
