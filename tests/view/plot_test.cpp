// The plots' numbers against the textbook's, and the playground's walls.
#include "render/data_files.hpp"
#include "scene/catalog.hpp"
#include "scene/scene_file.hpp"
#include "scene/tunable.hpp"
#include "view/camera.hpp"
#include "view/pictures.hpp"
#include "view/plot_sketch.hpp"
#include "view/session_sight.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>
#include <sstream>

namespace carom {
namespace {

// 1 kg at 4 m/s meets 3 kg at rest at 0.5 s. With e = 0.5 they leave at −0.5 and 1.5 m/s; their centre keeps 1 m/s.
constexpr const char* plotted_carts = R"({"gravity": [0, 0, 0], "contact": {"e": 0.5, "f": 1}, "bodies": [
  {"name": "a", "shape": "sphere", "position": [-3.01, 0, 0], "velocity": [4, 0, 0]},
  {"name": "b", "shape": "sphere", "mass": 3}]})";

struct PlottedScene {
    explicit PlottedScene(const Scene& scene) : session(scene), shown(scene.shown) {
        session.what_if().set_prediction_seconds(0);
        while (!move_towards(session, 1)) continue;
    }

    Plot plot(PlotKind kind) {
        shown.plot.kind = kind;
        return make_plot(session, shown);
    }

    double at(PlotKind kind, const std::string& name, double time) {
        const Plot made = plot(kind);
        const auto series = std::ranges::find(made.series, name, &PlotSeries::name);
        if (series == made.series.end()) return NAN;
        return plot_value(kind, *series, made.run, nearest_sample(made.run.samples, time)).value_or(NAN);
    }

    Session session;
    Shown shown;
};

TEST(Plots, GiveMomentumAndEnergyInEachFrame) {
    PlottedScene run(parse_scene(plotted_carts, "carts"));
    EXPECT_NEAR(run.at(PlotKind::momentum, "a", 1), -0.5, 1e-9);
    EXPECT_NEAR(run.at(PlotKind::momentum, "b", 1), 4.5, 1e-9);
    EXPECT_NEAR(run.at(PlotKind::momentum, "Total", 1), 4, 1e-9);

    run.shown.frame = centre_of_mass_word;
    EXPECT_EQ(run.plot(PlotKind::momentum).title, "Momentum along x (kg·m/s) · Frame of the centre of mass");
    EXPECT_NEAR(run.at(PlotKind::momentum, "a", 0), 3, 1e-9);
    EXPECT_NEAR(run.at(PlotKind::momentum, "b", 1), 1.5, 1e-9);
    EXPECT_EQ(run.at(PlotKind::momentum, "Total", 1), 0);
    EXPECT_NEAR(run.at(PlotKind::energy, "Kinetic", 1), 6 * 0.25, 1e-9);
    EXPECT_NEAR(run.at(PlotKind::energy, "Total", 1), 6, 1e-9);
    EXPECT_NEAR(run.at(PlotKind::position, "b", 0), 3.01 / 4, 1e-9);

    run.shown.frame = "b";
    EXPECT_NEAR(run.at(PlotKind::velocity, "a", 1), -0.5 * 4, 1e-9);
    EXPECT_EQ(run.at(PlotKind::kinetic_energy, "b", 1), 0);
}

TEST(Plots, LeaveOutAPotentialEnergyThatNeverChanges) {
    Scene scene = parse_scene(R"({"gravity": [0, -10, 0], "contact": {"mu": 0}, "bodies": [{"shape": "plane"},
        {"name": "cart", "shape": "box", "mass": 2, "position": [0, 0.5, 0], "velocity": [3, 0, 0]}]})",
                              "");
    PlottedScene level(scene);
    EXPECT_NEAR(level.at(PlotKind::energy, "Total", 1), 9, 1e-6);
    EXPECT_TRUE(std::isnan(level.at(PlotKind::energy, "Potential", 1)));
    EXPECT_EQ(level.plot(PlotKind::energy).title, "Energy, without the steady potential (J)");

    scene.bodies[1].state.position.y = 1;
    PlottedScene dropped(scene);
    EXPECT_NEAR(dropped.at(PlotKind::energy, "Total", 1), 9 + 20, 1e-6);
    EXPECT_NEAR(dropped.at(PlotKind::energy, "Potential", 0), 20, 1e-6);
}

TEST(Lessons, KeepTheirBodiesInAHandoutUntilTheyStop) {
    const Vec2 handout(900, 600);  // a narrower view shows as much from side to side, and a wider one more
    for (const std::filesystem::path& folder : {scenes_folder(), labs_folder()}) {
        for (const SceneEntry& entry : list_scenes(folder)) {
            const Scene scene = read_scene(entry.path);
            if (!scene.staging.stop_at) continue;
            const Lens lens = lens_of(scene.camera.value_or(CameraPose()), handout);
            World world(scene.settings, scene.bodies, scene.mechanism);
            std::set<std::string> lost;
            for (; world.time() <= *scene.staging.stop_at; world.step()) {
                for (BodyId id = 0; id < world.body_count(); ++id) {
                    const Vec2 place = project(lens, world.states()[id].position).value_or(-handout);
                    if (world.models()[id].moves() && place != glm::clamp(place, Vec2(0), handout))
                        lost.insert(world.labels()[id].name);
                }
            }
            EXPECT_EQ(lost, std::set<std::string>()) << entry.name;
        }
    }
}

TEST(Plots, TheAreaUnderAForceIsTheImpulseHoweverFewSamplesAreDrawn) {
    PlottedScene run(parse_scene(plotted_carts, "carts"));
    run.shown.frame = "b";  // which must not change a force
    const Plot plot = run.plot(PlotKind::force);
    for (const std::size_t stride : {1, 4, 15}) {
        double area = 0;
        for (std::size_t i = stride; i < plot.run.samples.size(); i += stride) {
            area += plot_value(plot.kind, plot.series[1], plot.run, i, stride).value_or(NAN) *
                    (plot.run.samples[i].time - plot.run.samples[i - stride].time);
        }
        EXPECT_NEAR(area, 4.5, 1e-9) << stride;
    }
}

TEST(Plots, GiveTensionTheEnergyOfSpringsAndTheAreaUnderAForce) {
    PlottedScene run(
        parse_scene(R"({"gravity": [0, 0, 0], "time_step": 0.002, "bodies": [{"name": "a", "shape": "sphere"}],
      "joints": [{"kind": "spring", "a": "a", "at_b": [-3, 0, 0], "stiffness": 4}],
      "forces": [{"body": "a", "force": [6, 0, 0]}]})",
                    "pulled"));
    const double stretch = 1.5 * (1 - std::cos(2.0));
    EXPECT_NEAR(run.at(PlotKind::tension, "spring", 1), 4 * stretch, 1e-3);
    EXPECT_NEAR(run.at(PlotKind::energy, "In springs", 1), 2 * stretch * stretch, 1e-3);
    EXPECT_NEAR(run.at(PlotKind::energy, "Added by forces", 1), 6 * stretch, 1e-3);
    const Plot force = run.plot(PlotKind::force);
    ASSERT_TRUE(force.series[0].is_shaded && !force.series[1].is_shaded);
    EXPECT_NEAR(plot_area(force.series[0], force.run, nearest_sample(force.run.samples, 1)).value_or(NAN),
                3 * std::sin(2.0), 1e-3);
    const FreeBody forces = free_body(run.session.world(), 0);
    EXPECT_NEAR(forces.net.x, 6 * std::cos(2 * run.session.world().time()), 1e-3);
}

TEST(Joints, ASlackRopeIsDrawnAsLongAsItIsAndContradictionsAreNamed) {
    PlottedScene run(parse_scene(R"({"gravity": [0, 0, 0], "bodies": [{"name": "a", "shape": "sphere"}],
      "joints": [{"kind": "rope", "a": "a", "at_b": [3, 0, 0], "length": 3.5},
                 {"kind": "rod", "a": "a", "at_b": [0, 2, 0], "length": 1},
                 {"kind": "rod", "a": "a", "at_b": [0, -2, 0], "length": 1}]})",
                                 "torn"));
    SessionSight sights;
    SceneFrame built;
    build_frame(sights.gather(run.session, run.shown), {}, built);
    double length = 0;
    for (const PartMark& mark : built.part_marks) length += mark.name == "rope" ? glm::distance(mark.from, mark.to) : 0;
    EXPECT_NEAR(length, 3.5, 0.1);
    ASSERT_EQ(built.frame.notices.size(), 1U);
    EXPECT_NE(built.frame.notices[0].find("cannot hold"), std::string::npos);
}

TEST(Plots, ShowFreeFallAndRestWithoutRoundingAndStartAtZero) {
    PlottedScene run(parse_scene(R"({"sleep": false, "plot": {"part": "size"}, "bodies": [{"shape": "plane"},
      {"name": "high", "shape": "sphere", "mass": 2, "position": [5, 1000, 0]},
      {"name": "crate", "shape": "box", "position": [0, 0.5, 0], "orientation": {"axis": [0, 1, 0], "degrees": 20}}]})",
                                 "fall"));
    EXPECT_NEAR(run.at(PlotKind::acceleration, "high", 0), 9.81, 1e-9);
    EXPECT_NEAR(run.at(PlotKind::force, "high", 0.5), 2 * 9.81, 1e-9);
    for (const PlotKind kind : {PlotKind::force, PlotKind::velocity, PlotKind::spin, PlotKind::kinetic_energy})
        EXPECT_EQ(run.at(kind, "crate", 1), 0) << plot_kind_info(kind).name;
    const PlotAxis energy = plot_value_axis(run.plot(PlotKind::energy), {600, 200});
    EXPECT_EQ(energy.low, 0);
    EXPECT_GT(energy.high, 2 * 9.81 * 1000);
}

TEST(Plots, AngularMomentumIsAboutTheFramesOrigin) {
    // Two masses of 1 kg pass 2 m apart at 3 m/s: the reduced mass times the speed times the distance.
    PlottedScene run(parse_scene(R"({"gravity": [0, 0, 0], "show": {"frame": "centre_of_mass"}, "bodies": [
      {"shape": "sphere", "position": [7, 5, 0], "velocity": [4, 1, 0]},
      {"shape": "sphere", "position": [9, 7, 0], "velocity": [1, 1, 0]}]})",
                                 "pass"));
    EXPECT_NEAR(run.at(PlotKind::angular_momentum, "z", 1), 0.5 * 3 * 2, 1e-9);
}

std::string csv_cell(const std::string& csv, const std::string& column) {
    std::istringstream lines(csv);
    std::string header;
    std::string row;
    std::getline(std::getline(lines, header), row);
    std::istringstream names(header);
    std::istringstream cells(row + ',');
    for (std::string name, cell; std::getline(names, name, ',') && std::getline(cells, cell, ',');) {
        if (name == column) return cell;
    }
    return "no such column";
}

TEST(Plots, ExportEachBodyAfterTheGroundsColumnsAndLeaveOutWhatIsHidden) {
    Scene scene = parse_scene(plotted_carts, "carts");
    scene.shown.frame = centre_of_mass_word;
    const PlottedScene open(scene);
    const std::string csv = plot_csv(open.session, open.shown);
    EXPECT_TRUE(
        csv.starts_with("t,kinetic,potential,lost_to_restitution,lost_to_friction,added_by_user,"
                        "numerical_error,px,py,pz,lx,ly,lz,body,x,y,z,vx,vy,vz,wx,wy,wz,frame,a.x,"));
    EXPECT_EQ(csv_cell(csv, "vx"), "4");
    EXPECT_EQ(csv_cell(csv, "b.px"), "-3");

    scene.lab = {.hidden = {"b.mass"}, .is_students_copy = true};
    PlottedScene lab(scene);
    const std::string hidden = plot_csv(lab.session, lab.shown);
    for (const char* column : {"kinetic", "px", "lz", "b.px", "b.fx", "a.fx", "b.kinetic"})
        EXPECT_EQ(csv_cell(hidden, column), "") << column;
    EXPECT_EQ(csv_cell(hidden, "frame"), "ground") << "the centre of mass would tell the mass";
    EXPECT_EQ(csv_cell(hidden, "a.px"), "4");
    EXPECT_TRUE(lab.plot(PlotKind::energy).series.empty());
    EXPECT_EQ(lab.plot(PlotKind::momentum).series.size(), 1U);
}

TEST(Plots, AndAFollowingCameraAreSavedAndInPictures) {
    Scene scene = parse_scene(plotted_carts, "carts");
    scene.bodies[0].label.name = "plot";
    for (const char* change : {"plot.quantity=velocity", "plot.bodies=b", "plot.in_view=true", "camera.follow=b",
                               "stop_at=2", "plot.mass=1"})
        apply_override(scene, change);
    ASSERT_EQ(parse_scene(scene_text(scene), "saved"), scene);

    const PlottedScene run(scene);
    SessionSight sights;
    SceneFrame built;
    build_frame(sights.gather(run.session, run.shown),
                {.camera = scene.camera.value_or(CameraPose()), .shown = run.shown}, built);
    EXPECT_NEAR(built.frame.lens.target.x, 1.5 * (1 - 2.01 / 4), 1e-6);
    ASSERT_EQ(built.frame.cards.size(), 1U);
    EXPECT_EQ(built.frame.cards[0].sketch.texts[0].words, "Velocity of b (m/s)");
}

TEST(Sliders, ReachEveryNumberAndKeepASpeedsDirectionThroughZero) {
    Scene scene = parse_scene(R"({"bodies": [{"name": "a.b", "shape": "box", "velocity": [-3, 4, 0]}]})", "box");
    Vec3 direction(0);
    const Tunable speed = find_tunable(scene, "a.b.speed").value_or(Tunable());
    ASSERT_EQ(speed.body, 0U);
    for (const double value : {0.0, 10.0}) speed.set(scene.settings, scene.bodies[0], value, direction);
    EXPECT_LT(glm::distance(scene.bodies[0].state.velocity, Vec3(-6, 8, 0)), 1e-12);
    EXPECT_FALSE(find_tunable(scene, "a.b.radius"));

    for (const BodyId owner : {no_body, BodyId{0}}) {
        for (const Tunable& tunable : tunables_of(scene, owner)) {
            const KeySlider track = tunable.usual_track(tunable.value(scene.settings, scene.bodies[0]));
            EXPECT_TRUE(tunable.range().least <= track.from && track.from < track.to) << tunable.path;
            tunable.set(scene.settings, scene.bodies[0], track.to, direction);
            EXPECT_DOUBLE_EQ(tunable.value(scene.settings, scene.bodies[0]), track.to) << tunable.path;
        }
    }
}

TEST(Playground, KeepsHardThrowsInSight) {
    const Scene scene = read_scene(CAROM_SOURCE_DIR "/scenes/playground.json");
    for (const Vec3& way : {Vec3(1, 0.2, 0), Vec3(-1, 1, 1), Vec3(0, 1, 0), Vec3(0.3, 0, 1), Vec3(1, 1, -1)}) {
        std::vector<BodyDef> bodies = scene.bodies;
        for (BodyDef& body : bodies) {
            if (body.label.name == "bouncer" || body.label.name == "die") body.state.velocity = 60.0 * way;
        }
        World world(scene.settings, bodies);
        for (int step = 0; step < 45; ++step) {
            world.step();
            for (const Vec2& size : {Vec2(980, 624), Vec2(520, 624)}) {
                const Lens lens = lens_of(scene.camera.value_or(CameraPose()), size);
                for (BodyId id = 0; id < bodies.size(); ++id) {
                    const Vec2 seen = project(lens, world.states()[id].position).value_or(Vec2(-1));
                    ASSERT_TRUE(!bodies[id].model.moves() || seen == glm::clamp(seen, Vec2(0), size))
                        << bodies[id].label.name;
                }
            }
        }
    }
}

}  // namespace
}  // namespace carom
