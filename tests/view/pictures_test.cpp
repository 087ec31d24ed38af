// carom render from its command line to the pixels of its files.
#include "view/pictures.hpp"
#include "cli/command.hpp"
#include "support/scratch_folder.hpp"
#include "text/files.hpp"
#include "view/stage.hpp"

#include <gtest/gtest.h>
#include <stb_image.h>

#include <cstdlib>

namespace carom {
namespace {

namespace fs = std::filesystem;

// In the side view, one metre is 20 pixels of a picture 120 high, and the ball's centre flies along y = 2 − 5 t².
constexpr const char* thrown_ball = R"({"gravity": [0, -10, 0], "contact": {"e": 0.8, "f": 1},
    "camera": {"target": [0, 1, 0], "distance": 9.515, "side_view": true},
    "bodies": [{"shape": "plane"},
               {"shape": "sphere", "radius": 0.2, "position": [-3, 2, 0], "velocity": [10, 0, 0], "color": "#ff0000"}]})";

Vec2 ball_pixel(double t) { return {100 + 20 * (-3 + 10 * t), 60 - 20 * (1 - 5 * t * t)}; }

class Pictures : public testing::Test {
protected:
    void SetUp() override { save_atomically(folder / "scene.json", thrown_ball); }
    void TearDown() override { setenv("PATH", search_path.c_str(), 1); }

    int render(const std::string& name, std::vector<std::string> more, const std::string& size = "200x120") {
        more.insert(more.begin(), {"carom", "render", folder / "scene.json", "--out", folder / name, "--size", size});
        std::vector<const char*> words(more.size());
        std::transform(more.begin(), more.end(), words.begin(), [](const std::string& word) { return word.c_str(); });
        testing::internal::CaptureStderr();
        const int status = run_command_line(static_cast<int>(words.size()), words.data(), {});
        complaint = testing::internal::GetCapturedStderr();
        return status;
    }

    Image load(const std::string& name) const {
        int width = 0;
        int height = 0;
        stbi_uc* pixels = stbi_load((folder / name).c_str(), &width, &height, nullptr, 3);
        if (!pixels) throw std::runtime_error(name + " is not a picture");
        Image image(width, height);
        std::copy_n(pixels, image.bytes.size(), image.bytes.begin());
        stbi_image_free(pixels);
        return image;
    }

    bool said(const char* words) const { return complaint.find(words) != std::string::npos; }

    ScratchFolder scratch;
    fs::path folder = scratch.path();
    std::string search_path = std::getenv("PATH");
    std::string complaint;
};

TEST_F(Pictures, InItsOwnFrameABodyStaysWhereItBegan) {
    ASSERT_EQ(render("still.png", {"--seconds", "0.4", "--frame", "sphere", "--hide", "all"}, "400x240"), 0)
        << complaint;
    ASSERT_EQ(
        render("strobe.png", {"--seconds", "0.4", "--strobe", "4", "--frame", "sphere", "--hide", "all"}, "400x240"),
        0);
    for (const char* name : {"still.png", "strobe.png"})
        EXPECT_LT(glm::distance(blot_of(load(name), is_red).middle, 2.0 * ball_pixel(0)), 2) << name;
    EXPECT_NE(render("bad.png", {"--frame", "spere"}), 0);
    EXPECT_NE(complaint.find("sphere"), std::string::npos) << complaint;
    EXPECT_NE(render("bad.png", {"--free-body", "plane"}), 0);
    EXPECT_NE(complaint.find("fixed"), std::string::npos) << complaint;
}

TEST_F(Pictures, AStillShowsTheVeryMomentEvenInsideAStep) {
    ASSERT_EQ(render("a.png", {"--seconds", "0.408", "--hide", "all", "--white"}), 0) << complaint;
    const Image image = load("a.png");
    EXPECT_LT(glm::distance(blot_of(image, is_red).middle, ball_pixel(0.408)), 0.8);
    EXPECT_EQ(image.at(5, 5), rgb(0xffffff));
}

TEST_F(Pictures, APictureWiderThanOpenGLCanDrawHasItsArrowsAndLegend) {
    ASSERT_EQ(render("a.png", {"--impact", "1"}, "16400x200"), 0) << complaint;
    const Image image = load("a.png");
    ASSERT_EQ(image.width, 16400);
    const Color total = quantity_color(Quantity::total_impulse, Theme::dark);
    const Blot pink = blot_of(image, [&](Color color) { return color.b > 90 && difference(color, total) < 25; });
    EXPECT_LT(pink.lower.x, 500);        // the legend
    EXPECT_GT(pink.upper.x, 8200 + 90);  // the impact, at x = 3 m
}

TEST_F(Pictures, AStrobeHasTheBallAtEachFlashAndNowhereBetween) {
    ASSERT_EQ(render("a.png", {"--from", "0.1", "--seconds", "0.5", "--strobe", "5", "--hide", "all", "--white"}), 0)
        << complaint;
    const Image image = load("a.png");
    for (int twentieths = 1; twentieths <= 11; ++twentieths) {
        const Vec2 pixel = ball_pixel(twentieths / 20.0);
        const Color color = image.at(static_cast<int>(pixel.x), static_cast<int>(pixel.y));
        EXPECT_EQ(color.r > color.b + 20, twentieths % 2 == 0) << twentieths;
    }
}

TEST_F(Pictures, AClipHasEachFrameAtItsTimeWhateverItsName) {
    for (const std::string ending : {".gif", ".mp4"}) {
        const std::string name = "-y 'a' $(b); %d:é" + ending;
        ASSERT_EQ(render(name, {"--seconds", "0.5", "--speed", "0.5", "--fps", "5", "--hide", "all"}), 0) << complaint;
        fs::rename(folder / name, folder / ("clip" + ending));
        const std::string split =
            "cd '" + folder.string() + "' && ffmpeg -nostdin -y -loglevel error -i clip" + ending + " %d.png";
        ASSERT_EQ(std::system(split.c_str()), 0);
        for (int frame = 0; frame < 5; ++frame) {
            EXPECT_LT(glm::distance(blot_of(load(std::to_string(frame + 1) + ".png"), is_red).middle,
                                    ball_pixel(frame / 10.0)),
                      1.5);
        }
        EXPECT_FALSE(fs::exists(folder / "6.png"));
    }
}

TEST_F(Pictures, AMissingOrFailingFfmpegIsNamedAndTheOldClipStays) {
    save_atomically(folder / "a.mp4", "old");
    setenv("PATH", folder.c_str(), 1);
    EXPECT_EQ(render("a.mp4", {"--seconds", "0.5"}), 2);
    EXPECT_TRUE(said("needs ffmpeg")) << complaint;

    save_atomically(folder / "ffmpeg", "#!/bin/sh\necho 'no such encoder' >&2\nexit 1\n");
    fs::permissions(folder / "ffmpeg", fs::perms::owner_all);
    EXPECT_EQ(render("a.mp4", {"--seconds", "0.5"}), 2);
    EXPECT_TRUE(said("ffmpeg failed: no such encoder")) << complaint;
    EXPECT_EQ(read_text_file(folder / "a.mp4"), "old");
}

TEST_F(Pictures, AnMp4IsH264OrIsNotMade) {
    const auto render_with = [&](const std::string& encoders) {
        save_atomically(folder / "ffmpeg", "#!/bin/sh\nfor last; do :; done\n[ $last = -encoders ] && exec echo '" +
                                               encoders + "'\ncat >/dev/null; echo \"$@\" >\"${last#file:}\"");
        fs::permissions(folder / "ffmpeg", fs::perms::owner_all);
        setenv("PATH", (folder.string() + ":" + search_path).c_str(), 1);
        return render("a.mp4", {"--seconds", "0.05"});
    };
    EXPECT_EQ(render_with(" V mpeg4 MPEG-4 part 2"), 2);
    EXPECT_TRUE(said("no H.264 encoder")) << complaint;
    EXPECT_FALSE(fs::exists(folder / "a.mp4"));
    ASSERT_EQ(render_with(" V mpeg4 MPEG-4 part 2\n V libopenh264 OpenH264"), 0) << complaint;
    EXPECT_NE(read_text_file(folder / "a.mp4").find("-c:v libopenh264"), std::string::npos);
}

TEST_F(Pictures, BadRequestsNameTheirCauseAndWriteNothing) {
    const auto refused = [&](int status, const char* cause) { return status == 2 && said(cause); };
    EXPECT_TRUE(refused(render("a.png", {}, "big"), "--size")) << complaint;
    EXPECT_TRUE(refused(render("a.png", {}, "0x100"), "0x100")) << complaint;
    EXPECT_TRUE(refused(render("a.jpg", {}), ".png")) << complaint;
    EXPECT_TRUE(refused(render("a.png", {"--show", "trials"}), "trails")) << complaint;
    EXPECT_TRUE(refused(render("a.png", {"--strobe", "1"}), "flashes")) << complaint;
    EXPECT_TRUE(refused(render("a.gif", {"--from", "2", "--seconds", "1"}), "must come after")) << complaint;
    EXPECT_TRUE(refused(render("a.png", {"--impact", "2", "--seconds", "1"}), "no impact 2")) << complaint;
    EXPECT_TRUE(refused(render("nowhere/a.png", {}), "nowhere")) << complaint;
    EXPECT_EQ(std::distance(fs::directory_iterator(folder), {}), 1);
}

TEST_F(Pictures, WithoutOpenGL33ItNamesWhatStillWorks) {
    const auto render_on_an_old_card = [&] {
        setenv("LIBGL_ALWAYS_SOFTWARE", "1", 1);
        setenv("MESA_GL_VERSION_OVERRIDE", "2.1", 1);
        const int status = render("a.png", {});
        std::fputs(complaint.c_str(), stderr);
        fs::remove_all(folder);
        std::_Exit(status);
    };
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    EXPECT_EXIT(render_on_an_old_card(), testing::ExitedWithCode(2), "OpenGL 3.3.*carom run");
}

TEST_F(Pictures, AJobPutsTheCursorBackAndACancelledOneLeavesNoFile) {
    const OffscreenContext context;
    Renderer renderer;
    Session session({.bodies = {{.state = {.velocity = {1, 0, 0}}}}});
    while (!move_towards(session, 0.31)) continue;
    const BodyState before = session.states()[0];
    {
        PictureJob job(renderer, session, {},
                       {.kind = PictureKind::strobe, .path = folder / "a.png", .width = 32, .height = 32});
        while (job.progress() < 0.5) job.advance();
    }
    session.finish();
    EXPECT_EQ(session.states()[0], before);
    EXPECT_FALSE(fs::exists(folder / "a.png"));
}

}  // namespace
}  // namespace carom
