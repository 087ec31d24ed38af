#include "check/log_record.hpp"

#include "check/row_numbers.hpp"
#include "text/numbers.hpp"
#include "text/words.hpp"

#include <algorithm>

namespace carom {
namespace {

constexpr double least_length_squared = 1e-24;  // a shorter normal or quaternion has no direction

Uncertain<Mat3> inverted(const Uncertain<Mat3>& tensor) {
    const Mat3 inverse = glm::inverse(tensor.value);
    const Mat3 size(glm::abs(inverse[0]), glm::abs(inverse[1]), glm::abs(inverse[2]));
    return {inverse, size * tensor.spread * size};
}

// A marble's moment is 0 at four decimals. If the body turns all the same, its impulse and its change of spin tell
// the moment, which is believed so long as it is below `most` and would have been printed as 0.
void recover_lost_moments(LoggedImpact& record, std::size_t body, double most) {
    GivenBody& own = record.given.bodies[body];
    GivenBody& spread = record.given_spread.bodies[body];
    const Mat3 to_own = glm::transpose(own.axes());
    const Vec3 turn = glm::abs(to_own * (record.after[2 * body + 1] - own.state.angular_velocity));
    const double turn_off = 2 * record.after_spread[2 * body + 1];
    if (!record.is_logged[2 * body + 1] || !(glm::length(turn) > 2 * turn_off)) return;
    const Vec3 arm = record.given.point - own.state.position;
    const Vec3 impulse = impulse_shown(record.given, record.after, body);
    const Vec3 twist = glm::abs(to_own * glm::cross(arm, impulse));
    const double arm_off =
        glm::length(record.given_spread.point + spread.state.position) + glm::length(arm) * spread.mass / own.mass;
    const double twist_off =
        glm::length(impulse) * arm_off + 2 * glm::length(arm) * own.mass * record.after_spread[2 * body];
    for (int i = 0; i < 3; ++i) {
        const double highest = std::min(most, (twist[i] + twist_off) / std::max(turn[i] - turn_off, 0.0));
        const double lowest = std::max(0.02 * highest, (twist[i] - twist_off) / (turn[i] + turn_off));
        if (std::isfinite(own.moments[i]) || !(lowest < highest)) continue;
        own.moments[i] = (highest + lowest) / 2;
        spread.moments[i] = (highest - lowest) / 2;
    }
}

class RowReader : RowNumbers {
public:
    RowReader(const LogRow& row, bool follows_nan) : RowNumbers(row, follows_nan), row_(row) {}

    LoggedImpact read() {
        row_.reject_misspellings();
        read_points();
        read_step();
        read_law();
        for (const int body : {0, 1}) read_body(body);
        if (out_.given.bodies[0].is_static() && out_.given.bodies[1].is_static()) {
            row_.fail("both bodies are static (a mass of 0 means static), so there is no impact to check");
        }
        out_.line = row_.line();
        out_.arithmetic = arithmetic();
        out_.is_spoilt = is_spoilt;
        return std::move(out_);
    }

private:
    template <typename Value>
    void set(Value GivenImpact::*member, const Uncertain<Value>& from) {
        out_.given.*member = from.value;
        out_.given_spread.*member = from.spread;
    }

    // A point that has no normal or depth of its own has the record's.
    void read_points() {
        for (int p = 0; p < std::max(row_.point_count(), 1); ++p) {
            const int own = row_.point_count() == 0 ? whole_record : first_point + p;
            const auto owner_of = [&](LogField field) {
                return row_.has(whole_record, field) && !row_.has(own, field) ? whole_record : own;
            };
            require(own, LogField::point);
            const int facing = owner_of(LogField::normal);
            require(facing, LogField::normal);
            if (p == 0) out_.is_flat = is_flat = row_.at(facing, LogField::normal).count == 2;
            const Uncertain<Vec3> point = vector(own, LogField::point);
            const Uncertain<Vec3> normal = vector(facing, LogField::normal);
            if (length_squared(normal.value) < least_length_squared)
                row_.fail(facing, LogField::normal, "must not be zero");
            const Uncertain<double> depth = setting(owner_of(LogField::depth), LogField::depth);
            const Uncertain<Vec3> warm = vector(own, LogField::warm_impulse);
            if (p == 0) {
                set(&GivenImpact::point, point);
                set(&GivenImpact::normal, normal);
            }
            if (row_.point_count() == 0 && depth.value == 0 && warm.value == Vec3(0)) return;
            out_.given.points.push_back({point.value, normal.value, depth.value, warm.value});
            out_.given_spread.points.push_back({point.spread, normal.spread, depth.spread, warm.spread});
        }
    }

    // Logs have used these names for their own ends, so what is not a number is passed over.
    Uncertain<double> setting(int owner, LogField field) {
        const LogCells& cells = row_.at(owner, field);
        const std::optional<double> value = cells.count == 1 ? parse_number(cells.text[0]) : std::nullopt;
        return value && std::abs(*value) < largest_logged ? number(owner, field) : Uncertain<double>();
    }

    void read_step() {
        constexpr double most_iterations = 1000;  // more change nothing
        const auto size = [&](LogField field) { return std::max(setting(whole_record, field).value, 0.0); };
        out_.given.mu_static = size(LogField::mu_static);
        out_.given.step = {.dt = size(LogField::dt),
                           .passes = static_cast<int>(std::min(size(LogField::iterations), most_iterations)),
                           .threshold = size(LogField::threshold),
                           .baumgarte = size(LogField::baumgarte),
                           .slop = size(LogField::slop)};
        if (out_.given.step.dt == 0) return;
        out_.given_spread.step.dt = setting(whole_record, LogField::dt).spread;
        if (row_.at(whole_record, LogField::gravity).count > 1)
            out_.given.step.gravity = vector(whole_record, LogField::gravity).value;
    }

    void read_law() {
        const bool has_f = row_.has(whole_record, LogField::f);
        if (!row_.has(whole_record, LogField::mu) && row_.has(whole_record, LogField::friction)) {
            row_.fail(whole_record, LogField::friction,
                      "is ambiguous: call it \"mu\" for Coulomb's coefficient, or \"f\" for the share of slip kept");
        }
        require(whole_record, LogField::e);
        if (!has_f) require(whole_record, LogField::mu, "; give 0 for no friction, or \"unlimited\"");
        const auto coefficient = [&](LogField field, double lowest, double highest, double otherwise) {
            Uncertain<double> x{otherwise, 0};
            if (row_.has(whole_record, field)) x = scalar(whole_record, field, lowest, highest);
            if (x.value == std::round(x.value)) x.spread = 0;
            return x;
        };
        set(&GivenImpact::e, coefficient(LogField::e, 0, 1, 0));
        set(&GivenImpact::f, coefficient(LogField::f, -1, 1, 0));
        set(&GivenImpact::mu, coefficient(LogField::mu, 0, infinity, unlimited));
        if (flag(whole_record, LogField::ended_chain, false)) set(&GivenImpact::e, {});
        out_.given.rotation = flag(whole_record, LogField::rotation, true);
        out_.is_approximate = !flag(whole_record, LogField::exact, true);
    }

    // Engines write 0 for the mass or the moment of what cannot move or turn.
    static Uncertain<double> resistance(const Uncertain<double>& x, bool is_inverse) {
        if (x.value == 0 || std::isinf(x.value)) return {infinity, 0};
        return is_inverse ? Uncertain<double>{1 / x.value, x.spread / square(x.value)} : x;
    }

    Uncertain<double> read_mass(int body) {
        const bool is_plane = same_word(row_.at(body, LogField::shape).text[0], "plane");
        if (flag(body, LogField::is_static, is_plane)) return {infinity, 0};
        const bool is_inverse = !row_.has(body, LogField::mass) && row_.has(body, LogField::inverse_mass);
        if (!is_inverse) require(body, LogField::mass, "; a body that cannot move has \"static\": true");
        return resistance(scalar(body, is_inverse ? LogField::inverse_mass : LogField::mass, 0, infinity), is_inverse);
    }

    // Keeps the shape for drawing, and gives its moments for a mass of 1.
    std::optional<Uncertain<Vec3>> read_shape(int body) {
        constexpr std::array<std::string_view, 10> kinds{"sphere", "ball", "circle", "disc",      "disk",
                                                         "box",    "cube", "cuboid", "rectangle", "rect"};
        const LogField extent = row_.has(body, LogField::half_size) ? LogField::half_size : LogField::size;
        std::string kind = lower_case(row_.at(body, LogField::shape).text[0]);
        if (kind.empty()) kind = row_.has(body, extent) ? "box" : out_.is_flat ? "circle" : "sphere";
        const auto index = std::find(kinds.begin(), kinds.end(), kind) - kinds.begin();
        if (index < 5 && row_.has(body, LogField::radius)) {
            const Uncertain<double> radius = scalar(body, LogField::radius, 0, largest_logged);
            const double share = index < 2 ? 0.4 : 0.5;
            if (radius.value == 0) return std::nullopt;
            out_.shapes[body] = Shape::sphere(radius.value);
            return {{Vec3(share * square(radius.value)), Vec3(2 * share * radius.value * radius.spread)}};
        }
        if (index < 5 || index >= 10 || !row_.has(body, extent)) return std::nullopt;
        const int count = row_.at(body, extent).count;
        const Uncertain<Vec3> size = count == 1   ? parts(body, extent, {0, 0, 0})
                                     : count == 2 ? parts(body, extent, {0, 1, 1})
                                                  : vector(body, extent);
        if (std::min({size.value.x, size.value.y, size.value.z}) < 0) row_.fail(body, extent, "must not be negative");
        if (size.value == Vec3(0)) return std::nullopt;
        const double scale = extent == LogField::half_size ? 2 : 1;
        out_.shapes[body] = Shape::box(scale * size.value);
        const Vec3 moments = solid_inertia(Shape::box(scale * size.value), 1).moments;
        const Vec3 spread = solid_inertia(Shape::box(scale * (size.value + size.spread)), 1).moments - moments;
        if (out_.is_flat) return {{Vec3(moments.z), Vec3(spread.z)}};
        return {{moments, spread}};
    }

    void read_moments(int body, LogField field) {
        GivenBody& own = out_.given.bodies[body];
        GivenBody& spread = out_.given_spread.bodies[body];
        const LogCells& cells = row_.at(body, field);
        const std::optional<int> lone = lone_part(body, field);
        const bool is_matrix = cells.count == 9;
        const bool is_tensor = is_matrix || (cells.count == 6 && !cells.is_listed);
        const bool is_inverse = field == LogField::inverse_inertia || field == LogField::inverse_world_inertia;
        if (!lone && !is_tensor && cells.count != 3)
            row_.fail(body, field, "needs one number, three principal moments, or a 3×3 tensor");
        const Uncertain<Vec3> moments = lone        ? parts(body, field, {*lone, *lone, *lone}, true)
                                        : is_matrix ? parts(body, field, {0, 4, 8})
                                                    : parts(body, field, {0, 1, 2}, true);
        for (int i = 0; i < 3; ++i) {
            if (moments.value[i] < 0) row_.fail(body, field, "must not be negative");
            const Uncertain<double> moment = resistance({moments.value[i], moments.spread[i]}, is_inverse);
            own.moments[i] = moment.value;
            spread.moments[i] = moment.spread;
        }
        if (!is_tensor) return;
        const Uncertain<Vec3> products = is_matrix ? parts(body, field, {1, 2, 5}) : parts(body, field, {3, 4, 5});
        if (products.value == Vec3(0)) return;
        Uncertain<Mat3> tensor{symmetric_tensor(moments.value, products.value),
                               symmetric_tensor(moments.spread, products.spread)};
        if (!(glm::determinant(tensor.value) > 0)) row_.fail(body, field, "is not the tensor of any body");
        if (is_inverse) tensor = inverted(tensor);
        for (const auto& [to, from] : {std::pair(&own, tensor.value), std::pair(&spread, tensor.spread)}) {
            to->moments = {from[0][0], from[1][1], from[2][2]};
            to->products = {from[0][1], from[0][2], from[1][2]};
        }
    }

    void read_inertia(int body) {
        GivenBody& own = out_.given.bodies[body];
        GivenBody& spread = out_.given_spread.bodies[body];
        const std::optional<Uncertain<Vec3>> solid = read_shape(body);
        own.moments = Vec3(infinity);
        if (own.is_static()) return;
        for (const LogField field :
             {LogField::inertia, LogField::inverse_inertia, LogField::world_inertia, LogField::inverse_world_inertia}) {
            if (!row_.has(body, field)) continue;
            read_moments(body, field);
            if (field >= LogField::world_inertia) own.state.orientation = {1, 0, 0, 0};

            // A marble's moment is 0 at four decimals, and its shape then says more.
            const double printed = spread_of(row_.at(body, field), field, 0);
            if (!solid || std::isfinite(own.moments.x) || glm::length(solid->value) * own.mass > 2 * printed) return;
        }
        if (solid) {
            own.moments = solid->value * own.mass;
            spread.moments = solid->spread * own.mass + solid->value * spread.mass;
        } else if (out_.given.rotation) {
            row_.fail(body, LogField::inertia,
                      "is missing; give it, or a \"sphere\" or \"circle\" with its radius, or a \"box\" with its size, "
                      "or \"rotation\": false");
        }
    }

    std::optional<Uncertain<Quat>> read_euler(int body) {
        Uncertain<Vec3> angles;
        bool is_given = false;
        for (const LogField field : {LogField::orientation, LogField::euler, LogField::euler_degrees}) {
            const int count = row_.at(body, field).count;
            if (count == 0 || (field == LogField::orientation && count != 3)) continue;
            if (count != 3) row_.fail(body, field, "needs three angles, about x, y and z");
            angles = parts(body, field, {0, 1, 2});
            is_given = true;
        }
        for (int axis = 0; axis < 3; ++axis) {
            const LogField field = std::array{LogField::pitch, LogField::yaw, LogField::roll}[axis];
            if (!row_.has(body, field)) continue;
            const Uncertain<double> angle = number(body, field);
            angles.value[axis] = angle.value;
            angles.spread[axis] = angle.spread;
            is_given = true;
        }
        if (!is_given) return std::nullopt;
        const EulerAngles& euler =
            out_.euler[body].emplace(EulerAngles{angles.value, lower_case(row_.at(body, LogField::euler_order).text[0]),
                                                 row_.has(body, LogField::euler_degrees)});
        constexpr std::string_view axes = "xyz";
        if (!euler.order.empty() &&
            !std::is_permutation(axes.begin(), axes.end(), euler.order.begin(), euler.order.end()))
            row_.fail(body, LogField::euler_order, "must be x, y and z in the order of the turns, such as \"zxy\"");
        const double unit = euler.is_in_degrees ? glm::radians(1.0) : 1;
        const double spread = unit * glm::length(angles.spread) / 2;
        return {{euler_turn(unit * angles.value, euler.order.empty() ? axes : euler.order), {spread, Vec3(spread)}}};
    }

    Uncertain<Quat> read_orientation(int body) {
        const auto turn = [](const Vec3& axis, double angle, double spread) {
            return Uncertain<Quat>{turn_by(axis * angle), {spread / 2, Vec3(spread / 2)}};
        };
        const LogCells& cells = row_.at(body, LogField::orientation);
        if (cells.count != 4 && !row_.has(body, LogField::angle) && !row_.has(body, LogField::degrees)) {
            if (const std::optional<Uncertain<Quat>> turned = read_euler(body)) return *turned;
        }
        if (row_.has(body, LogField::degrees)) {
            const Uncertain<Vec3> axis =
                row_.has(body, LogField::axis) ? parts(body, LogField::axis, {0, 1, 2}) : Uncertain<Vec3>{{0, 0, 1}};
            const Uncertain<double> degrees = number(body, LogField::degrees);
            if (axis.value == Vec3(0)) row_.fail(body, LogField::axis, "must not be zero");
            return turn(glm::normalize(axis.value), glm::radians(degrees.value),
                        glm::radians(degrees.spread) + 2 * glm::length(axis.spread));
        }
        if (cells.count == 1 || (cells.count == 0 && row_.has(body, LogField::angle))) {
            const Uncertain<double> angle = number(body, cells.count == 1 ? LogField::orientation : LogField::angle);
            return turn({0, 0, 1}, angle.value, angle.spread);
        }
        if (cells.count == 0) return {{1, 0, 0, 0}, {0, 0, 0, 0}};
        if (cells.count != 4)
            row_.fail(body, LogField::orientation,
                      "needs w, x, y and z, or an axis and degrees, or three Euler angles, or one angle in 2D");
        const Uncertain<double> w = number(body, LogField::orientation, cells.is_listed ? 0 : 3);
        const Uncertain<Vec3> xyz = cells.is_listed ? parts(body, LogField::orientation, {1, 2, 3})
                                                    : parts(body, LogField::orientation, {0, 1, 2});
        if (square(w.value) + length_squared(xyz.value) < least_length_squared)
            row_.fail(body, LogField::orientation, "must not be zero");
        return {{w.value, xyz.value}, {w.spread, xyz.spread}};
    }

    void read_result(int body, LogField field) {
        const std::size_t index = 2 * static_cast<std::size_t>(body) + (field == LogField::spin_after ? 1 : 0);
        const LogCells& cells = row_.at(body, field);
        if (cells.count > 0) {
            const Uncertain<Vec3> result = field == LogField::spin_after ? spin(body, field) : vector(body, field);
            out_.after[index] = result.value;
            out_.after_spread[index] = glm::length(result.spread);
        } else if (field == LogField::velocity_after) {
            // Data frames write NaN as an empty cell.
            if (!cells.has_column) require(body, field);
            out_.after[index] = Vec3(std::nan(""));
        } else {
            return;
        }
        out_.is_logged[index] = true;
    }

    void read_body(int body) {
        GivenBody& own = out_.given.bodies[body];
        GivenBody& spread = out_.given_spread.bodies[body];
        out_.names[body] = row_.has(body, LogField::name) ? row_.at(body, LogField::name).text[0]
                           : body == 0                    ? "a"
                                                          : "b";
        const Uncertain<double> mass = read_mass(body);
        own.mass = mass.value;
        spread.mass = mass.spread;
        const Uncertain<Vec3> position = vector(body, LogField::position);
        const Uncertain<Quat> orientation = read_orientation(body);
        const Uncertain<Vec3> velocity = vector(body, LogField::velocity);
        const Uncertain<Vec3> turning = spin(body, LogField::spin);
        own.state = {position.value, orientation.value, velocity.value, turning.value};
        spread.state = {position.spread, orientation.spread, velocity.spread, turning.spread};
        read_inertia(body);
        const bool needs_arm = !own.is_static() || turning.value != Vec3(0);
        if (out_.given.rotation && needs_arm) require(body, LogField::position);
        if (own.is_static()) return;
        read_result(body, LogField::velocity_after);
        if (out_.given.rotation) read_result(body, LogField::spin_after);
        for (const LogField field : {LogField::inertia, LogField::world_inertia}) {
            if (row_.has(body, field)) recover_lost_moments(out_, body, spread_of(row_.at(body, field), field, 0));
        }
    }

    const LogRow& row_;
    LoggedImpact out_;
};

}  // namespace

LoggedImpact record_of_row(const LogRow& row, bool follows_nan) { return RowReader(row, follows_nan).read(); }

}  // namespace carom
