#include "scene/limits.hpp"

#include "scene/mechanism_keys.hpp"
#include "scene/members.hpp"
#include "scene/names.hpp"
#include "text/numbers.hpp"
#include "text/words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <vector>

namespace carom {
namespace {

Problem problem_with_direction(double size, std::string_view name) {
    if (std::isfinite(size) && size > 0) return std::nullopt;
    return fmt::format("the {} must be finite and not zero", name);
}

// A cube no wider than the body's inner radius, so that two bodies with their centres in one overlap deeply.
struct CrowdingCell {
    std::array<double, 4> width_and_corner{};
    std::size_t body = 0;
};

CrowdingCell crowding_cell(const BodyDef& body, std::size_t index) {
    const double width = std::ldexp(1.0, std::ilogb(body.model.shape.inner_radius()));
    // The odd offset keeps round positions, such as the origin, away from the cells' edges.
    constexpr double odd_offset = 0.4375;
    const Vec3 corner = glm::floor(body.state.position / width + odd_offset);
    return {{width, corner.x, corner.y, corner.z}, index};
}

}  // namespace

Problem problem_with(double value, const Range& range) {
    if (value >= range.least && value <= range.most) return std::nullopt;
    if (!std::isfinite(value)) return fmt::format("{} must be a finite number", range.name);
    const std::string given = exact_text(value);
    if (range.least > 0 && value <= 0) return fmt::format("{} must be more than 0, not {}", range.name, given);
    if (range.most == unlimited) return fmt::format("{} must be 0 or more, or unlimited, not {}", range.name, given);
    return fmt::format("{} must be from {:g} to {:g}{}{}, not {}", range.name, range.least, range.most,
                       range.unit.empty() ? "" : " ", range.unit, given);
}

Problem problem_with(const Vec3& value, const Range& range) {
    for (int axis = 0; axis < 3; ++axis) {
        if (Problem problem = problem_with(value[axis], range)) return problem;
    }
    return std::nullopt;
}

Problem problem_with_value(const KeyInfo& key, const KeyValue& value) {
    if (const auto* number = std::get_if<double>(&value)) return problem_with(*number, key.range);
    if (const auto* turn = std::get_if<Quat>(&value)) return problem_with_direction(glm::dot(*turn, *turn), key.name);
    const auto* vector = std::get_if<Vec3>(&value);
    if (vector == nullptr) return std::nullopt;
    if (key.type == KeyType::direction)
        return problem_with_direction(std::abs(vector->x) / 3 + std::abs(vector->y) / 3 + std::abs(vector->z) / 3,
                                      key.name);
    return problem_with(*vector, key.range);
}

Problem problem_with(const Settings& settings) { return problem_with_keys(settings, setting_keys()); }

Problem problem_with_name(std::string_view name) {
    if (name.empty()) return "a name must not be empty";
    if (name.size() > limits::name_bytes) return fmt::format("a name may have at most {} bytes", limits::name_bytes);
    if (!is_utf8(name) || name.find('\0') != std::string_view::npos) return "a name must be text, without zero bytes";
    return std::nullopt;
}

Problem problem_with(const BodyDef& body) {
    Problem problem = body.label.name.empty() ? std::nullopt : problem_with_name(body.label.name);
    if (!problem) problem = problem_with_keys(body, body_keys());
    return problem ? problem : problem_with(body.model.shape);
}

Problem problem_with_crowding(std::span<const BodyDef> bodies) {
    if (bodies.size() > limits::bodies)
        return fmt::format("there are more than the limit of {} bodies", limits::bodies);
    std::vector<CrowdingCell> cells;
    cells.reserve(bodies.size());
    for (std::size_t i = 0; i < bodies.size(); ++i) {
        if (!bodies[i].model.shape.is_plane()) cells.push_back(crowding_cell(bodies[i], i));
    }
    if (bodies.size() - cells.size() > limits::planes)
        return fmt::format("there are more than the limit of {} planes", limits::planes);

    std::stable_sort(cells.begin(), cells.end(),
                     [](const auto& a, const auto& b) { return a.width_and_corner < b.width_and_corner; });
    std::size_t pairs = 0;
    for (std::size_t first = 0, i = 0; i < cells.size(); ++i) {
        if (cells[i].width_and_corner != cells[first].width_and_corner) first = i;
        pairs += i - first;
        if (i - first < limits::bodies_in_one_spot && pairs <= limits::pairs_sharing_a_spot) continue;
        const BodyDef& body = bodies[cells[first].body];
        const Vec3& at = body.state.position;
        return fmt::format(
            "too many bodies are heaped in one spot, as with {} at [{:g}, {:g}, {:g}]; give them positions apart "
            "(the limit is {} in one spot, and {} such pairs in all)",
            in_quotes(body.label.name), at.x, at.y, at.z, limits::bodies_in_one_spot, limits::pairs_sharing_a_spot);
    }
    return std::nullopt;
}

Problem problem_with_parts(const Scene& scene) {
    Problem problem;
    const auto check = [&](const auto& parts) {
        for (const auto& part : parts) {
            if (const Problem own = problem ? Problem() : problem_with(part, scene.bodies))
                problem = fmt::format("{}: {}", in_quotes(part.name), *own);
        }
    };
    check(scene.mechanism.joints);
    check(scene.mechanism.forces);
    check(scene.mechanism.bursts);
    return problem;
}

Problem problem_with(const Scene& scene) {
    if (Problem problem = problem_with(scene.settings)) return problem;
    UniqueNames names;
    for (const BodyDef& body : scene.bodies) {
        const std::string& name = body.label.name;
        if (const Problem problem = problem_with(body)) return fmt::format("{}: {}", in_quotes(name), *problem);
        if (!name.empty() && !names.claim(name)) return fmt::format("two bodies are called {}", in_quotes(name));
    }
    const Problem problem = problem_with_parts(scene);
    return problem ? problem : problem_with_crowding(scene.bodies);
}

}  // namespace carom
