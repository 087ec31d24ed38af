#include "text/words.hpp"

#include "support/errors.hpp"
#include "text/csv.hpp"
#include "text/numbers.hpp"

#include <array>

namespace carom {
namespace {

template <class Unit>
std::string bytes_of_units(std::basic_string_view<Unit> text, bool big_endian) {
    std::string bytes;
    for (const Unit unit : text) {
        for (std::size_t i = 0; i < sizeof(Unit); ++i)
            bytes += static_cast<char>(unit >> 8 * (big_endian ? sizeof(Unit) - 1 - i : i) & 0xff);
    }
    return bytes;
}

TEST(Decoding, EveryUnicodeEncodingGivesTheSameText) {
    const std::u16string_view narrow = u"\uFEFF{мяч 球 🎱}";
    const std::u32string_view wide = U"\uFEFF{мяч 球 🎱}";
    EXPECT_EQ(decode_text("\uFEFF{мяч 球 🎱}", ""), "{мяч 球 🎱}");
    for (const bool big_endian : {false, true}) {
        for (const std::size_t without_mark : {0, 1}) {
            EXPECT_EQ(decode_text(bytes_of_units(narrow.substr(without_mark), big_endian), ""), "{мяч 球 🎱}");
            EXPECT_EQ(decode_text(bytes_of_units(wide.substr(without_mark), big_endian), ""), "{мяч 球 🎱}");
        }
    }
}

TEST(Decoding, OtherBytesAreRefusedWithTheirLine) {
    for (const char* bad : {"caf\xe9\"", "\xc0\xaf", "\xed\xa0\x80", "\xf4\x90\x80\x80", "\xe2\x82"})
        EXPECT_TRUE(mentions(input_error_of([&] { decode_text(std::string("{\n") + bad, "f"); }), {"f:2:", "UTF-8"}));
    EXPECT_TRUE(mentions(input_error_of([] { decode_text(std::string("\xff\xfe{\0}", 5), "f"); }), {"cut short"}));
}

TEST(Words, TheNearestIsSuggested) {
    constexpr std::array<std::string_view, 4> keys{"mass", "position", "velocity", "angular_velocity"};
    EXPECT_EQ(nearest_word("postion", keys, true), "position");
    EXPECT_EQ(nearest_word("vel", keys, true), "velocity");
    EXPECT_EQ(nearest_word("AngularVelocty", keys, true), "angular_velocity");
    EXPECT_EQ(nearest_word("amss", keys, true), "mass");
    EXPECT_FALSE(nearest_word("texture", keys, true));
    EXPECT_TRUE(mentions(unknown_word_message("key", "texture", keys), {"\"texture\"", "nearest", "mass, position"}));
}

TEST(Words, ControlCharactersNeverReachATerminal) {
    EXPECT_EQ(printable("a\x1b[2J\n\xffμ"), "a\\x1b[2J\\n\\xffμ");
    std::string long_name = "x";
    for (int i = 0; i < 100; ++i) long_name += "球";
    EXPECT_TRUE(is_utf8(in_quotes(long_name)));
    EXPECT_LT(in_quotes(long_name).size(), 70U);
}

TEST(Numbers, AreReadAsPeopleTypeThem) {
    EXPECT_EQ(parse_number(" +1.5 "), 1.5);
    EXPECT_EQ(parse_number("\u22122E-1"), -0.2);
    EXPECT_EQ(parse_number(".5"), 0.5);
    EXPECT_EQ(parse_number("-1e999"), -infinity);
    EXPECT_EQ(parse_number("1e-999"), 0);
    EXPECT_EQ(parse_number("1" + std::string(400, '0')), infinity);
    for (const char* bad : {"", "-", "--1", "+-1", "1,5", "1.2.3", "2 kg", "0x10", "1e"})
        EXPECT_FALSE(parse_number(bad)) << bad;
}

TEST(Csv, TextStaysText) {
    const auto cell = [](std::string_view text) { return CsvWriter().text(text).take(); };
    for (const char* ordinary : {"ball", "b-1", "%s##x", "мяч 2", "it's", "'quoted'"})
        EXPECT_EQ(cell(ordinary), ordinary);
    EXPECT_EQ(cell("a,\"b\""), "\"a,\"\"b\"\"\"");
    EXPECT_EQ(cell("two\nlines"), "\"two\nlines\"");
    EXPECT_EQ(cell("=1+1"), "'=1+1");
    EXPECT_EQ(cell("'=1+1"), "''=1+1");
    EXPECT_EQ(cell("@a"), "'@a");
    EXPECT_EQ(cell("\t-1"), "\"'\t-1\"");
    EXPECT_EQ(cell("a;=1+1"), "\"a;=1+1\"");
}

TEST(Csv, NumbersAreExactAndMissingOnesEmpty) {
    EXPECT_EQ(CsvWriter().number(-0.1).number(NAN).vec3({1, 2, 1.0 / 3}).end_row().number(7).end_row().take(),
              "-0.1,,1,2,0.3333333333333333\n7\n");
}

}  // namespace
}  // namespace carom
