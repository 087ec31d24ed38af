// Files as they come: each layout gives the clean file's track and its e, or a question, or an error with the cause.
#include "tracks/reading.hpp"

#include "fit/fit.hpp"
#include "support/errors.hpp"
#include "text/words.hpp"
#include "tracks/films.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace carom {
namespace {

using Topic = TrackQuestion::About;

const Track& filmed_bounce() {
    static const Track track = [] {
        Film film{Dice(1)};
        Series x = film.of(0, Coordinate::x, [](double t) { return 0.1 + 0.2 * t; });
        return Track{{std::move(x), film.of(0, Coordinate::y, [](double t) { return bounce_y(1.1, 0.78, 0.1 + t); })}};
    }();
    return track;
}

// The row may use t, x and y; ms, cx and cy (in cm); and frame, px and py (at 400 pixels a metre, with y down).
std::string rows_like(const std::string& row, bool decimal_comma = false) {
    const Track& track = filmed_bounce();
    std::string text;
    for (std::size_t i = 0; i < track.series[0].times.size(); ++i) {
        const double t = track.series[0].times[i];
        const double x = track.series[0].values[i];
        const double y = track.series[1].values[i];
        text += fmt::format(fmt::runtime(row), fmt::arg("t", t), fmt::arg("x", x), fmt::arg("y", y),
                            fmt::arg("ms", 1000 * t), fmt::arg("cx", 100 * x), fmt::arg("cy", 100 * y),
                            fmt::arg("frame", i + 7), fmt::arg("px", 400 * x), fmt::arg("py", -400 * y));
    }
    if (decimal_comma) std::ranges::replace(text, '.', ',');
    return text;
}

// The camera is turned by a right angle, so that x points up the picture and y to its left.
std::string tracker_file() {
    const auto number = [](const char* name, double value) {
        return fmt::format(R"(<property name="{}" type="double">{}</property>)", name, value);
    };
    const auto object = [](const std::string& name, const std::string& kind, const std::string& inside) {
        return fmt::format("<property name=\"{}\"><object class=\"org.{}\">{}</object></property>\n", name, kind,
                           inside);
    };
    const Track& track = filmed_bounce();
    std::string points;
    for (std::size_t i = 0; i < track.series[0].times.size(); ++i) {
        points += object(
            fmt::format("[{}]", i + 5), "FrameData",
            number("x", 600 - 250 * track.series[1].values[i]) + number("y", 400 - 250 * track.series[0].values[i]));
    }
    const std::string axes = number("xorigin", 600) + number("yorigin", 400) + number("angle", 90) +
                             number("xscale", 2.5) + number("yscale", 2.5);
    const auto frames = [](const std::string& items) {
        return "<property name=\"framedata\">" + items + "</property>";
    };
    return "<?xml version=\"1.0\"?>\n<object class=\"org.TrackerPanel\">" +
           object("clipcontrol", "Control", number("delta_t", 1000.0 / 30)) +
           object("coords", "Coords", frames(object("[0]", "FrameData", axes))) +
           R"(<property name="length_unit">cm</property><property name="tracks">)" + object("item", "CoordAxes", "") +
           object("item", "PointMass", R"(<property name="name">mass A</property>)" + frames(points)) +
           "</property></object>";
}

struct Layout {
    std::string name;
    std::string text;
    std::vector<Topic> asks = {};  // in this order
};

std::vector<Layout> track_layouts() {
    return {
        {"clean", "t,x,y\n" + rows_like("{t},{x},{y}\n")},
        {"Tracker", "mass_A\nt\tx\ty\tv_{x}\ta_{y}\tθ\n" + rows_like("{t:.6E}\t{x:.6E}\t{y:.6E}\t\t3\t0.5\n")},
        {"y first", ",mass A,,\nt,y,x,\n" + rows_like("{t:.3f},{y:.5f},{x:.5f}\r")},
        {"decimal comma", "Kule\r\nt;x;y;v_{x}\r\n" + rows_like("{t:.9E};{x:.9E};{y:.9E};;\r\n", true)},
        {"commas for both", ",mass A,,\nt,x,y,v_{x},\n" + rows_like("{t:.6E},{x:.6E},{y:.6E},,\n", true)},
        {"quoted commas", "t,x,y\n" + rows_like("\"{t:.5f}\",\"{x:.5f}\",\"{y:.5f}\"\n", true)},
        {"trk", tracker_file()},
        {"Vernier",
         R"x("VideoAnalysis: Time (s)","VideoAnalysis: X (cm)","VideoAnalysis: Y (cm)","VideoAnalysis: X Velocity (cm/s)")x"
         "\n" +
             rows_like("{t},{cx},{cy},1\n")},
        {"Logger Pro", "Vernier Format 2\nLatest\nTime\tX\tY\nt\tx\ty\ns\tcm\tcm\n\n" + rows_like("{t}\t{cx}\t{cy}\n")},
        {"PASCO",
         R"x("Date and Time","Time (s) Run #1","x-Position, Object #1 (m) Run #1","y-Position, Object #1 (m) Run #1","Time (s) Run #2","x-Position, Object #1 (m) Run #2","y-Position, Object #1 (m) Run #2")x"
         "\n" +
             rows_like("1/2 10:00,{t},5,5,{t},{x},{y}\n") + "1/2 10:00,9,5,5,,,\n",
         {Topic::run}},
        {"Viana", "Frame; Zeit (in s); Objekt 1 x-Koordinate; Objekt 1 y-Koordinate\n0; -0,1; ; \n" +
                      rows_like("{frame}; {t:.4f}; {x:.5f}; {y:.5f}\n", true)},
        {"spaces", "# a drop\n# t [ms]  x [cm]  y [cm]\n" + rows_like("  {ms:.2f}   {cx:.3f}  {cy:.3f}\n") + "\nend\n"},
        {"a footer", "time_s,ball_x_m,ball_y_m\n" + rows_like("{t},{x},{y}\n") + "Average,0.3,0.4\n"},
        {"no header", rows_like("{t},{x},{y}\n"), {Topic::columns}},
        {"no unit", "t,x,y\n" + rows_like("{t},{cx},{cy}\n"), {Topic::length_unit}},
        {"no unit of time", "t,x,y\n" + rows_like("{ms},{x},{y}\n"), {Topic::time_unit}},
        {"pixels",
         "frame,x (px),y (px)\n" + rows_like("{frame},{px},{py}\n"),
         {Topic::rate, Topic::scale, Topic::y_direction}},
        {"Carom", "t,body,x,y,z,qw,qx,qy,qz,vx\n" + rows_like("{t},ball,{x},{y},0,1,0,0,0,0.2\n")},
    };
}

void answer_for_bounce(TrackAnswers& answers, const Sheet& sheet, Topic topic) {
    if (topic == Topic::run) answers.run = "2";
    if (topic == Topic::length_unit) answers.units[0] = find_track_unit("cm");
    if (topic == Topic::time_unit) answers.units[1] = find_track_unit("ms");
    if (topic == Topic::rate) answers.frames_per_second = 30;
    if (topic == Topic::scale) answers.pixels_per_metre = 400;
    if (topic == Topic::y_direction) answers.y_is_down = true;
    if (topic != Topic::columns) return;
    for (const char* assignment : {"2=ball.x", "3=ball.y"}) answer_column(answers, sheet, ball_scene(), assignment);
}

TEST(TrackFiles, EveryLayoutGivesTheCleanTrackAndItsRestitution) {
    const Scene scene = ball_scene();
    for (const Layout& layout : track_layouts()) {
        SCOPED_TRACE(layout.name);
        const Sheet sheet = parse_sheet(layout.text, "file");
        TrackAnswers answers;
        for (const Topic topic : layout.asks) {
            const std::optional<TrackQuestion> question = read_track(sheet, scene, answers).question;
            ASSERT_TRUE(question && question->about == topic && question->flag.starts_with("--"));
            answer_for_bounce(answers, sheet, topic);
        }
        const Track track = read_whole_track(sheet, scene, answers).track;
        for (const Series& clean : filmed_bounce().series) {
            const Series* series = track.find(0, clean.coordinate);
            ASSERT_TRUE(series != nullptr && series->times.size() == clean.times.size());
            for (std::size_t i = 0; i < clean.times.size(); ++i) {
                ASSERT_NEAR(series->times[i], clean.times[i], 3e-5);
                ASSERT_NEAR(series->values[i], clean.values[i], 1e-5);
            }
        }
        const FittedValue e = fit_track(scene, track, {{"e"}}).values.at(0);
        EXPECT_NEAR(e.value, 0.78, 3 * e.error);
        EXPECT_LT(e.error, 0.001);
    }
}

TEST(TrackFiles, SeveralBodiesAreMatchedByNameOrElseInOrder) {
    const std::vector<std::string> files{
        "mass_A;;;mass_B;;\nt;x;y;t;x;y\n0;1;0;0;3;0\n0,5;2;0;0,5;4;0\n",
        "#multi:\n,right,,left,,\nt,x,y,x,y,\n0,3,0,1,0\n0.5,4,0,2,0\n",
        "t,right.x,left.x,left.vx\n0,3,1,9\n0.5,4,2,9\n",
        "t,x1,x2\n0,1,3\n0.5,2,4\n",
        "t,body,x\n0,right,3\n0,left,1\n0.5,right,4\n0.5,left,2\n",
        "Data Set 1:Time(s),Data Set 1:Position Y 1(m),Data Set 1:Position G 1(m)\n0,1,3\n0.5,2,4\n"};
    for (const std::string& text : files) {
        const Track track = read_whole_track(parse_sheet(text, "file"), carts_scene(), {}).track;
        ASSERT_TRUE(track.find(0, Coordinate::x) && track.find(1, Coordinate::x)) << text;
        EXPECT_EQ(track.find(0, Coordinate::x)->values, (Numbers{1, 2})) << text;
        EXPECT_EQ(track.find(1, Coordinate::x)->values, (Numbers{3, 4})) << text;
        EXPECT_EQ(track.duration(), 0.5) << text;
    }
}

TEST(TrackFiles, ASensorAboveTheBallIsTurnedRoundAndMoved) {
    const Sheet sheet =
        parse_sheet(decode_text("Zeit (s),Position \xe4 (m)\n4,0.5\n4.5,1.5\n", "", NotUtf8::is_latin1), "file");
    TrackAnswers answers;
    answer_column(answers, sheet, ball_scene(), "Position ä=-ball.y+2");
    const Track track = read_whole_track(sheet, ball_scene(), answers).track;
    EXPECT_EQ(track, (Track{{{0, Coordinate::y, {0, 0.5}, {1.5, 0.5}}}, 4}));
}

TEST(TrackFiles, WhatCannotBeToldIsNamedWithItsFlagOrItsLine) {
    const auto error = [](const std::string& text) {
        return input_error_of([&] { read_whole_track(parse_sheet(text, "file"), ball_scene(), {}); });
    };
    EXPECT_TRUE(mentions(error("Time (s),Position (m)\n0,1\n0.1,2\n"), {"axis", "\"Position (m)\"", "--map 2=ball.x"}));
    EXPECT_TRUE(mentions(error("Data Set 1:Time(s),Data Set 1:Position Y 1(m)\n0,1\n0.1,2\n"), {"axis", "--map"}));
    EXPECT_TRUE(mentions(error("t,x1,x2\n0,1,3\n0.5,2,4\n"), {"Which body", "tracks 2", "--map"}));
    EXPECT_TRUE(mentions(error("x,y\n0,1\n0.1,2\n"), {"time", "--map COLUMN=t"}));
    EXPECT_TRUE(mentions(error("t,y (yd)\n0,1\n0.1,2\n"), {"unit", "--unit"}));
    EXPECT_TRUE(mentions(error("t,angle\n0,10\n0.1,40\n0.2,70\n"), {"unit", "degrees"}));
    EXPECT_TRUE(mentions(error("t,y\n0,1\n0.1,lost\n0.2,1\n"), {"file:3", "\"lost\""}));
    EXPECT_TRUE(mentions(error("t,y\n0,1\n0.1,2\n0,1\n0.1,2\n"), {"file:4", "goes back"}));
    EXPECT_TRUE(mentions(error("t,x,y\n0,0,1,5,2,5\n0,1,1,2,5\n0,2,1,5,2,5\n"), {"file:3", "pair up"}));
    EXPECT_TRUE(mentions(error("t\ty\n0\t0.5\n0.1\t1,234\n"), {"file:3", "decimal mark"}));
    EXPECT_TRUE(mentions(error("t,y\n0,1\n0.1,1e300\n"), {"unit"}));
    EXPECT_TRUE(mentions(error("t,y\n0,1\n"), {"fewer than two rows"}));
    EXPECT_TRUE(mentions(error(""), {"no rows"}));
    EXPECT_TRUE(mentions(error("PK\3\4"), {"zip"}));
    EXPECT_TRUE(mentions(error(tracker_file().substr(0, 900)), {"file:", "cut short"}));
}

TEST(TrackFiles, ARateOrScaleThatDoesNotApplyChangesNothingAndSaysSo) {
    TrackAnswers answers;
    answers.frames_per_second = 240;
    answers.pixels_per_metre = 400;
    const TrackReading reading = read_whole_track(parse_sheet("t,y (m)\n0,1\n0.5,2\n", "file"), ball_scene(), answers);
    EXPECT_DOUBLE_EQ(reading.track.duration(), 0.5);
    ASSERT_EQ(reading.notes.size(), 2U);
    EXPECT_TRUE(mentions(reading.notes[0], {"--fps was not used"}));
    EXPECT_TRUE(mentions(reading.notes[1], {"--scale was not used"}));
}

TEST(TrackFiles, AMillionRowsAreReadAndMoreAreRefused) {
    std::string text = "t (ms),y (m)\n";
    for (std::size_t row = 0; row < most_track_rows; ++row) text.append(std::to_string(row)).append(",1\n");
    EXPECT_NEAR(read_whole_track(parse_sheet(text, "file"), ball_scene(), {}).track.duration(), 999.999, 1e-9);
    EXPECT_TRUE(mentions(input_error_of([&] { parse_sheet(text + "1e6,1\n", "file"); }), {"limit of 1000000 rows"}));
}

TEST(TrackFiles, DamagedFilesGiveASoundTrackAQuestionOrAnError) {
    const std::vector<std::string> pieces{",",    ";",    "\t", "\n",    "\"", " ",  ".",  "-",    "e",
                                          "E999", "#",    "(",  ")",     "<",  "t",  "x",  "nan",  "inf",
                                          "0",    "body", "qw", "Run #", ":",  "\r", "_{", "\xff", "1e-320"};
    const Scene scene = ball_scene();
    const std::vector<Layout> layouts = track_layouts();
    Dice dice(5);
    int read = 0;
    for (int round = 0; round < 3000; ++round) {
        const Layout& layout = layouts[static_cast<std::size_t>(round) % layouts.size()];
        std::string text = layout.text.substr(0, layout.name == "trk" ? std::string::npos : 600);
        for (int edits = 1 + dice.below(4); edits > 0; --edits) {
            const auto at = static_cast<std::size_t>(dice.spread(1, static_cast<double>(text.size()) + 1)) - 1;
            text.replace(at, dice.below(4),
                         dice.chance(0.3) ? "" : pieces[dice.below(static_cast<int>(pieces.size()))]);
        }
        try {
            const TrackReading reading = read_track(parse_sheet(text, "file"), scene, {});
            ASSERT_EQ(reading.question.has_value(), reading.track.series.empty()) << text;
            read += reading.question ? 0 : 1;
            for (const Series& series : reading.track.series) {
                ASSERT_TRUE(series.body == 0 && !series.times.empty() && series.times.size() == series.values.size())
                    << text;
                ASSERT_TRUE(series.times[0] >= 0 && std::ranges::is_sorted(series.times) &&
                            std::isfinite(series.times.back()))
                    << text;
                ASSERT_TRUE(std::ranges::all_of(series.values, [](double value) { return std::isfinite(value); }))
                    << text;
            }
        } catch (const InputError& error) {
            ASSERT_TRUE(mentions(error.what(), {"file"})) << text;
        }
    }
    EXPECT_GT(read, 300);
}

}  // namespace
}  // namespace carom
