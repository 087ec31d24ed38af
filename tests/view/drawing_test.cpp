#include "render/data_files.hpp"
#include "render/planes.hpp"
#include "text/files.hpp"
#include "view/stage.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <numbers>

namespace carom {
namespace {

class Drawing : public testing::Test {
protected:
    Image picture() { return draw_image(renderer, stage.build().frame, 320, 240); }
    Vec2 place_of(const Vec3& point) const {
        return project(lens_of(stage.look.camera, stage.look.size), point).value();
    }
    Color color_at(const Image& image, const Vec3& point) const {
        return image.at(static_cast<int>(place_of(point).x), static_cast<int>(place_of(point).y));
    }

    OffscreenContext context;
    Renderer renderer;
    Stage stage;
};

// GLSL allows nothing else, even in a comment, and some drivers refuse it.
TEST(Shaders, AreAscii) {
    int count = 0;
    for (const auto& file : std::filesystem::directory_iterator(shaders_folder())) {
        const auto is_allowed = [](char letter) { return letter == '\n' || (letter >= ' ' && letter <= '~'); };
        EXPECT_TRUE(std::ranges::all_of(read_text_file(file.path()), is_allowed)) << file.path();
        ++count;
    }
    EXPECT_GT(count, 0);
}

TEST_F(Drawing, BodiesHaveTheirTruePlaceAndSizeAtAnyScaleAndFarFromTheOrigin) {
    for (const double size : {0.0025, 1.0, 100.0}) {
        for (const Shape& shape : {Shape::sphere(size), Shape::box(size * Vec3(3, 1, 2))}) {
            const Vec3 far(1e4, 1e4, -1e4);
            stage = {};
            stage.look.camera = {.target = far, .distance = 10 * size, .side_view = true};
            stage.add(shape, far + size * Vec3(1, 0.5, 0));
            const double pixels = size * lens_of(stage.look.camera, stage.look.size).zoom;
            const double area = (shape.kind == ShapeKind::sphere ? std::numbers::pi : 3) * square(pixels);
            const Blot red = blot_of(picture(), is_red);
            EXPECT_NEAR(red.count, area, 0.04 * area);
            EXPECT_LT(glm::distance(red.middle, Vec2(160 + pixels, 120 - pixels / 2)), 0.7);
        }
    }
}

TEST_F(Drawing, EdgesAreSmoothAndATurnedSphereLooksDifferent) {
    stage.add(Shape::sphere(2), {0, 0, 0}, 0);
    stage.look.theme = Theme::white;
    const Image before = picture();
    EXPECT_GT(blot_of(before, [](Color color) { return color.g > 190 && color.g < 240; }).count, 40);
    stage.states[0].orientation = turn_by({0, 0, std::numbers::pi / 2});
    EXPECT_GT(difference(color_at(before, {0.8, -0.8, 1}), color_at(picture(), {0.8, -0.8, 1})), 50);
}

TEST_F(Drawing, AShadowFallsOnTheFloorWhereTheLightPutsIt) {
    stage.add(Shape::plane({0, 1, 0}), {0, 0, 0}, 0xffffff);
    stage.look.camera.pitch = 40;
    const Image bare = picture();
    const Vec3 shaded(0.7, 0, 0.7);
    stage.add(Shape::box({0.8, 0.8, 0.8}), shaded + 2.0 * light_for(stage.build().frame).toward);
    const Image shadowed = picture();
    EXPECT_LT(color_at(shadowed, shaded).g, color_at(bare, shaded).g - 25);
    EXPECT_EQ(color_at(shadowed, {-2.3, 0, 1.3}), color_at(bare, {-2.3, 0, 1.3}));
}

TEST_F(Drawing, NoWallHidesTheSubject) {
    stage.add(Shape::sphere(1), {0, 0, 0});
    const int alone = blot_of(picture(), is_red).count;
    stage.add(Shape::plane({0, 0, -1}), {0, 0, 3}, 0x808080);
    stage.add(Shape::box({9, 9, 0.2}), {0, 0, 2}, 0x808080, true);
    EXPECT_GT(blot_of(picture(), is_red).count, 0.9 * alone);
}

TEST_F(Drawing, ALabelKeepsOffACrowd) {
    const double point = metres_per_point(lens_of(stage.look.camera, stage.look.size), Vec3(0));
    for (int x = -7; x <= 7; ++x) {
        for (int y = -7; y <= 7; ++y) stage.add(Shape::sphere(4 * point), 8 * point * Vec3(x, y, 0));
    }
    SceneFrame built = stage.build();
    const int bare = blot_of(draw_image(renderer, built.frame, 320, 240), is_red).count;
    built.frame.dots.push_back({Vec3(0), rgb(0x00ff00), 2, "a long label"});
    const Image image = draw_image(renderer, built.frame, 320, 240);
    EXPECT_GT(blot_of(image, is_red).count, bare - 200) << "only its dot and its leader may cover them";
    EXPECT_GT(blot_of(image, [](Color color) { return color.g > 200 && color.r < 80; }).count, 80);
}

TEST_F(Drawing, AnArrowShowsThroughABodyToItsTipAndEndOn) {
    stage.add(Shape::box({9, 6, 1}), {0, 0, 1}, 0x202020);
    stage.look.shown = {false, false, false, true, false, false};
    stage.look.shown.impulse_scale = 0.5;
    stage.hit({0, 0, 0}, {0, 4, 0});
    const auto arrow_blot = [&] {
        SceneFrame built = stage.build();
        built.frame.arrows.at(0).label.clear();
        const Color blue = quantity_color(Quantity::normal_impulse, Theme::dark);
        return blot_of(draw_image(renderer, built.frame, 320, 240),
                       [&](Color color) { return difference(color, blue) < 70; });
    };
    EXPECT_NEAR(arrow_blot().lower.y, place_of({0, 2, 0}).y, 3);
    EXPECT_NEAR(arrow_blot().upper.y, place_of({0, 0, 0}).y, 3);
    stage.look.camera.pitch = 90;
    EXPECT_GT(arrow_blot().count, 80);
}

TEST_F(Drawing, TilesJoinWithoutASeam) {
    stage.add(Shape::plane({0, 1, 0}), {0, -1, 0}, 0x808080);
    stage.add(Shape::sphere(1), {-1, 0, 0});
    stage.add(Shape::box({1, 2, 1}), {1, 0, 0});
    stage.hit({0, 0, 0}, {9, 12, 0});
    stage.look.camera.pitch = 20;
    stage.look.legend = true;
    const Image whole = picture();
    Image tiled(320, 240);
    for (const Tile& tile : tiles_of(320, 240, 110)) renderer.draw_tile(stage.build().frame, tile, tiled);
    int unlike = 0;
    for (std::size_t i = 0; i < whole.bytes.size(); ++i) unlike += std::abs(whole.bytes[i] - tiled.bytes[i]) > 12;
    EXPECT_LT(unlike, 60);
}

TEST_F(Drawing, DrawCallsDoNotGrowWithTheBodies) {
    const auto calls_with = [&](int more) {
        for (int i = 0; i < more; ++i) {
            stage.add(i % 2 == 0 ? Shape::sphere(0.02) : Shape::box(Vec3(0.04)), {0.001 * i, 0.1 * (i % 20), 0});
            stage.hit(stage.states.back().position, {1, 5, 0});
        }
        renderer.draw(stage.build().frame, 64, 48);
        return renderer.draw_calls();
    };
    const int few = calls_with(2);
    EXPECT_EQ(calls_with(3000), few);
}

}  // namespace
}  // namespace carom
