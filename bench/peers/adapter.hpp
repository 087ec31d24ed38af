// What the peer adapters share: reading a scene, the `run` command, and its output (docs/commands.md).
//
// An adapter supplies a World with a constructor (const Scene&, const Options&), step(seconds), and state(i) for the
// i-th body that can move. PEER_CAREFUL=1 asks for the peer's accuracy settings instead of its defaults.
#pragma once

#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <map>
#include <numbers>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace adapter {

using Json = nlohmann::json;
using Vec = std::array<double, 3>;
using Quat = std::array<double, 4>;  // w, x, y, z

constexpr float no_speed_limit = 1e6f;         // m/s or rad/s
constexpr float careful_sleep_speed = 0.005f;  // m/s; by default every peer stops a body that is slowly speeding up
constexpr float unlimited_mu = 1e6f;
constexpr float unset = 1e30f;  // a coefficient that a body leaves to the scene; any real one is smaller

struct Surface {
    float e = unset;
    float mu = unset;
};

struct State {
    Vec position{};
    Quat orientation{1, 0, 0, 0};
    Vec velocity{};
    Vec angular_velocity{};
};

enum class Shape { sphere, box, plane, cylinder, capsule, hull };

struct Body {
    std::string name;
    Shape shape = Shape::sphere;
    Vec half{};               // of the box around it, in its own axes
    std::vector<Vec> points;  // of a hull
    Vec normal{0, 1, 0};
    bool moves = true;
    double mass = 1;
    Vec inertia{};
    Surface surface;
    State start;

    double inner_radius() const { return std::ranges::min(half); }
};

// A ball joint between two bodies that move, counted among those. Without b, it goes to the world.
struct Joint {
    std::size_t a = 0;
    std::optional<std::size_t> b;
    Vec at{};
};

struct Scene {
    Vec gravity{};
    Surface surface;
    double time_step = 0;
    double rest_speed = 0;
    bool rotation = true;
    bool sleep = true;
    std::vector<Body> bodies;
    std::vector<Joint> joints;
};

struct Options {
    std::string scene;
    std::string csv;
    int steps = -1;
    int threads = 1;
    bool json = false;
    bool careful = false;
};

// A body's own value wins, and of two the smaller. The scene's values are global because the peers' callbacks take no
// context.
inline Surface scene_surface;

inline float combine(float a, float b, float otherwise) {
    const float least = std::min(a, b);
    return least == unset ? otherwise : least;
}

inline float pair_e(float a, float b) { return combine(a, b, scene_surface.e); }
inline float pair_mu(float a, float b) { return combine(a, b, scene_surface.mu); }

inline void require(bool condition, const std::string& complaint) {
    if (!condition) throw std::runtime_error(complaint);
}

inline double length(const Vec& v) { return std::hypot(v[0], v[1], v[2]); }

template <std::size_t N>
std::array<double, N> normalized(std::array<double, N> v) {
    double squares = 0;
    for (const double x : v) squares += x * x;
    require(squares > 0, "a normal, axis or orientation is zero");
    for (double& x : v) x /= std::sqrt(squares);
    return v;
}

inline Quat read_orientation(const Json& in) {
    if (!in.contains("axis")) return normalized(Quat{in.at("w"), in.at("x"), in.at("y"), in.at("z")});
    const Vec axis = normalized(in.at("axis").get<Vec>());
    const double half_angle = in.at("degrees").get<double>() * std::numbers::pi / 360;
    const double s = std::sin(half_angle);
    return {std::cos(half_angle), s * axis[0], s * axis[1], s * axis[2]};
}

// Reads e and mu over the given defaults, with f folded into mu.
inline Surface read_surface(const Json& in, Surface surface, double scene_f) {
    const double f = in.value("f", scene_f);
    require(f == 0 || f == 1, "this peer cannot express f other than 0 or 1");
    require(f >= scene_f, "this peer cannot express a body with f = 0 in a scene with f = 1");
    require(!in.contains("mu_static") && in.value("rolling", 0.0) == 0, "this adapter has no mu_static or rolling");
    surface.e = in.value("e", surface.e);
    if (in.contains("mu")) surface.mu = in.at("mu") == "unlimited" ? unlimited_mu : in.at("mu").get<float>();
    if (f == 1) surface.mu = 0;
    return surface;
}

// Not every peer can weigh these, so the scene must give their inertia. A hull must be centred already.
inline void read_other_solid(const Json& in, const std::string& shape, Body& body) {
    require(in.contains("inertia"), body.name + ": this adapter needs the inertia of a " + shape);
    if (shape != "hull") {
        const double radius = in.at("radius");
        body.shape = shape == "cylinder" ? Shape::cylinder : Shape::capsule;
        body.half = {radius, in.at("length").get<double>() / 2 + (shape == "capsule" ? radius : 0), radius};
        return;
    }
    body.shape = Shape::hull;
    body.points = in.at("points").get<std::vector<Vec>>();
    for (const Vec& point : body.points) {
        require(std::ranges::count(body.points, Vec{-point[0], -point[1], -point[2]}) > 0,
                body.name + ": this adapter needs each point of a hull to have its opposite");
        for (int axis = 0; axis < 3; ++axis) body.half[axis] = std::max(body.half[axis], point[axis]);
    }
}

inline Body read_body(const Json& in, std::size_t index, double scene_f) {
    Body body;
    const std::string shape = in.at("shape");
    body.name = in.value("name", shape + "#" + std::to_string(index));
    body.mass = in.value("mass", 1.0);
    if (shape == "sphere") {
        const double radius = in.value("radius", 0.5);
        body.half.fill(radius);
        body.inertia.fill(0.4 * body.mass * radius * radius);
    } else if (shape == "box") {
        const auto [x, y, z] = in.value("size", Vec{1, 1, 1});
        const double k = body.mass / 12;
        body.shape = Shape::box;
        body.half = {x / 2, y / 2, z / 2};
        body.inertia = {k * (y * y + z * z), k * (x * x + z * z), k * (x * x + y * y)};
    } else if (shape == "cylinder" || shape == "capsule" || shape == "hull") {
        read_other_solid(in, shape, body);
    } else {
        require(shape == "plane", "unknown shape " + shape);
        body.shape = Shape::plane;
        body.normal = normalized(in.value("normal", body.normal));
    }
    body.moves = body.shape != Shape::plane && !in.value("static", false);
    body.inertia = in.value("inertia", body.inertia);
    body.surface = read_surface(in, {}, scene_f);
    body.start.position = in.value("position", Vec{});
    if (body.shape == Shape::plane) return body;

    require(body.inner_radius() > 0, body.name + ": its size must be positive");
    if (in.contains("orientation")) body.start.orientation = read_orientation(in.at("orientation"));
    if (body.moves) {
        require(body.mass > 0 && std::ranges::min(body.inertia) > 0, body.name + ": mass and inertia must be positive");
        body.start.velocity = in.value("velocity", Vec{});
        body.start.angular_velocity = in.value("angular_velocity", Vec{});
    }
    return body;
}

inline std::vector<Joint> read_joints(const Json& in, const std::vector<Body>& bodies) {
    require(!in.contains("forces") && !in.contains("bursts"), "this adapter has no forces or bursts");
    std::map<std::string, std::size_t> moving;
    std::size_t count = 0;
    for (const Body& body : bodies)
        if (body.moves) moving[body.name] = count++;
    const auto find = [&](const std::string& name) {
        require(moving.contains(name), "this adapter joins only bodies that move, and " + name + " is not one");
        return moving[name];
    };
    std::vector<Joint> joints;
    for (const Json& joint : in.value("joints", Json::array())) {
        require(joint.at("kind") == "ball" && !joint.contains("from") && !joint.contains("until") &&
                    !joint.value("collide", false),
                "this adapter has only plain ball joints");
        joints.push_back({find(joint.at("a")), std::nullopt, joint.at("at").get<Vec>()});
        if (joint.contains("b")) joints.back().b = find(joint.at("b"));
    }
    return joints;
}

inline Scene read_scene(const std::string& path) {
    std::ifstream file(path);
    require(file.is_open(), "cannot read " + path);
    const Json in = Json::parse(file);
    const Json contact = in.value("contact", Json::object());
    const double f = contact.value("f", 0.0);
    Scene scene{.gravity = in.value("gravity", Vec{0, -9.81, 0}),
                .surface = read_surface(contact, {.e = 0.5f, .mu = 0.5f}, f),
                .time_step = in.value("time_step", 1.0 / 60),
                .rest_speed = in.value("rest_speed", 0.1),
                .rotation = in.value("rotation", true),
                .sleep = in.value("sleep", true),
                .bodies = {},
                .joints = {}};
    require(scene.time_step > 0, "time_step must be positive");
    for (const Json& body : in.at("bodies")) {
        scene.bodies.push_back(read_body(body, scene.bodies.size(), f));
        if (!scene.rotation) scene.bodies.back().start.angular_velocity = {};
    }
    scene.joints = read_joints(in, scene.bodies);
    return scene;
}

inline int read_count(const std::string& text) {
    int count = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
    require(error == std::errc{} && *end == '\0' && count >= 0, "not a count: " + text);
    return count;
}

inline Options read_options(const std::vector<std::string>& args) {
    const std::string usage = "usage: run SCENE --steps N [--threads N] [--json] [--csv FILE]";
    require(args.size() >= 3 && args[1] == "run", usage);
    Options options;
    options.scene = args[2];
    for (std::size_t i = 3; i < args.size(); ++i) {
        const bool has_value = i + 1 < args.size();
        if (args[i] == "--json")
            options.json = true;
        else if (args[i] == "--steps" && has_value)
            options.steps = read_count(args[++i]);
        else if (args[i] == "--threads" && has_value)
            options.threads = read_count(args[++i]);
        else if (args[i] == "--csv" && has_value)
            options.csv = args[++i];
        else
            throw std::runtime_error(usage);
    }
    require(options.steps >= 0 && options.threads >= 1, usage);
    const char* careful = std::getenv("PEER_CAREFUL");
    options.careful = careful && std::string_view(careful) == "1";
    return options;
}

inline std::string exact(double x) {
    std::array<char, 32> text{};
    return {text.data(), std::to_chars(text.data(), text.data() + text.size(), x).ptr};
}

inline void write_row(std::ostream& out, double time, const std::string& name, const State& s) {
    out << exact(time) << ",\"";
    for (const char c : name) out << (c == '"' ? "\"" : "") << c;
    out << '"';
    for (const double x : s.position) out << ',' << exact(x);
    for (const double x : s.orientation) out << ',' << exact(x);
    for (const double x : s.velocity) out << ',' << exact(x);
    for (const double x : s.angular_velocity) out << ',' << exact(x);
    out << '\n';
}

inline Json describe(const std::string& name, const State& s) {
    const auto [w, x, y, z] = s.orientation;
    return {{"name", name},
            {"position", s.position},
            {"orientation", {{"w", w}, {"x", x}, {"y", y}, {"z", z}}},
            {"velocity", s.velocity},
            {"angular_velocity", s.angular_velocity}};
}

template <class World>
void simulate(const Scene& scene, const Options& options) {
    scene_surface = scene.surface;
    World world(scene, options);
    std::vector<std::string> names;
    for (const Body& body : scene.bodies)
        if (body.moves) names.push_back(body.name);

    std::ofstream csv;
    if (!options.csv.empty()) {
        csv.open(options.csv);
        require(csv.is_open(), "cannot write " + options.csv);
        csv << "t,body,x,y,z,qw,qx,qy,qz,vx,vy,vz,wx,wy,wz\n";
    }
    const auto record = [&](int step) {
        if (!csv.is_open()) return;
        for (std::size_t i = 0; i < names.size(); ++i) write_row(csv, step * scene.time_step, names[i], world.state(i));
    };

    std::chrono::duration<double, std::milli> spent{};
    record(0);
    for (int step = 1; step <= options.steps; ++step) {
        const auto start = std::chrono::steady_clock::now();
        world.step(scene.time_step);
        spent += std::chrono::steady_clock::now() - start;
        record(step);
    }
    if (csv.is_open()) require(csv.flush().good(), "cannot write " + options.csv);

    const double time = options.steps * scene.time_step;
    const double step_ms = spent.count() / std::max(options.steps, 1);
    if (!options.json) {
        std::cout << options.steps << " steps, " << time << " s, " << step_ms << " ms a step\n";
        return;
    }
    // A body at a time, so that printing does not raise the peak memory.
    std::cout << "{\"time\":" << exact(time) << ",\"steps\":" << options.steps << ",\"step_ms\":" << exact(step_ms)
              << ",\"bodies\":[";
    for (std::size_t i = 0; i < names.size(); ++i) std::cout << (i ? "," : "") << describe(names[i], world.state(i));
    std::cout << "]}\n";
}

template <class World>
int run(int argc, char** argv) {
    try {
        const Options options = read_options({argv, argv + argc});
        simulate<World>(read_scene(options.scene), options);
        return 0;
    } catch (const std::exception& problem) {
        std::cerr << problem.what() << '\n';
        return 2;
    }
}

}  // namespace adapter
