#include "check/log_record.hpp"

#include "check/log_precision.hpp"
#include "text/numbers.hpp"
#include "text/words.hpp"

#include <algorithm>

namespace carom {
namespace {

constexpr double largest_logged = 1e30;
constexpr double float_rounding = 6e-8;

// The share of a result that an engine's own arithmetic may lose, with floats and with doubles.
constexpr double float_arithmetic = 2e-5;
constexpr double double_arithmetic = 1e-6;

constexpr double double_storage = 1e-14;        // the share of a double that printing and reading it may lose
constexpr double least_length_squared = 1e-24;  // a shorter normal or quaternion has no direction

bool is_result(LogField field) { return field == LogField::velocity_after || field == LogField::spin_after; }

// Numbers, each with how far it may be off.
template <typename Value>
struct Uncertain {
    Value value{};
    Value spread{};
};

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

class RowReader {
public:
    RowReader(const LogRow& row, bool follows_nan) : row_(row), follows_nan_(follows_nan) {
        for (int owner = 0; owner <= whole_record; ++owner) {
            for (int i = 0; i < static_cast<int>(LogField::count); ++i) {
                const auto field = static_cast<LogField>(i);
                if (field != LogField::name) add_digits(is_result(field) ? results_ : inputs_, row.at(owner, field));
            }
        }
        out_.line = row.line();
        out_.arithmetic = results_.may_be_floats() ? float_arithmetic : double_arithmetic;
    }

    LoggedImpact read() {
        row_.reject_misspellings();
        require(whole_record, LogField::point);
        require(whole_record, LogField::normal);
        out_.is_flat = row_.at(whole_record, LogField::normal).count == 2;
        set(&GivenImpact::point, vector(whole_record, LogField::point));
        set(&GivenImpact::normal, vector(whole_record, LogField::normal));
        if (length_squared(out_.given.normal) < least_length_squared)
            row_.fail(whole_record, LogField::normal, "must not be zero");
        read_law();
        for (const int body : {0, 1}) read_body(body);
        if (out_.given.bodies[0].is_static() && out_.given.bodies[1].is_static()) {
            row_.fail("both bodies are static (a mass of 0 means static), so there is no impact to check");
        }
        return out_;
    }

private:
    static void add_digits(WrittenDigits& digits, const LogCells& cells) {
        for (int i = 0; i < cells.count; ++i) {
            if (const std::optional<double> value = parse_number(cells.text[i])) digits.add(cells.text[i], *value);
        }
    }

    template <typename Value>
    void set(Value GivenImpact::*member, const Uncertain<Value>& from) {
        out_.given.*member = from.value;
        out_.given_spread.*member = from.spread;
    }

    void require(int owner, LogField field, const std::string& advice = {}) const {
        if (!row_.has(owner, field)) row_.fail(owner, field, "is missing" + advice);
    }

    double spread_of(const LogCells& cells, LogField field, double value) const {
        if (!std::isfinite(value)) return 0;
        const double stored = std::abs(value) * (results_.may_be_floats() ? 2 * float_rounding : double_storage);
        if (is_result(field)) return results_.result_spread(value) + stored;

        // Short inputs beside long results were chosen, not rounded. A field may also be printed in its own way.
        WrittenDigits own;
        add_digits(own, cells);
        const double usual =
            inputs_.are_rounded() ? inputs_.spread(value) : std::min(inputs_.spread(value), results_.spread(value));
        return std::max(usual, own.are_rounded() ? own.spread(value) : 0) + stored;
    }

    Uncertain<double> number(int owner, LogField field, int part = 0, bool may_be_endless = false) {
        const LogCells& cells = row_.at(owner, field);
        const std::string& text = cells.text[part];
        if (text.empty()) row_.fail(owner, field, "one of its numbers is missing");
        if (may_be_endless && (same_word(text, "unlimited") || text == "null")) return {infinity, 0};
        const std::optional<double> value = parse_logged_number(text);
        if (!value) row_.fail(owner, field, "expected a number, but found " + in_quotes(text));
        if (may_be_endless && *value >= largest_logged) return {infinity, 0};
        if (!is_result(field) && !(std::abs(*value) < largest_logged)) {
            const bool is_motion = field <= LogField::normal || field >= LogField::position;
            if (!follows_nan_ || !is_motion)
                row_.fail(owner, field, "must be a finite number, but is " + in_quotes(text));
            out_.is_spoilt = true;
            return {1, 0};
        }
        return {*value, spread_of(cells, field, *value)};
    }

    Uncertain<double> scalar(int owner, LogField field, double lowest, double highest) {
        if (row_.at(owner, field).count != 1) row_.fail(owner, field, "must be one number");
        const Uncertain<double> x = number(owner, field, 0, std::isinf(highest));
        if (x.value >= lowest && x.value <= highest) return x;
        const std::string range = highest < largest_logged
                                      ? "from " + rounded_text(lowest) + " to " + rounded_text(highest)
                                      : rounded_text(lowest) + " or more";
        row_.fail(owner, field, "must be " + range + ", but is " + rounded_text(x.value));
    }

    Uncertain<Vec3> parts(int owner, LogField field, std::initializer_list<int> which, bool may_be_endless = false) {
        Uncertain<Vec3> out;
        int axis = 0;
        for (const int part : which) {
            const Uncertain<double> x = number(owner, field, part, may_be_endless);
            out.value[axis] = x.value;
            out.spread[axis++] = x.spread;
        }
        return out;
    }

    Uncertain<Vec3> vector(int owner, LogField field) {
        const int count = row_.at(owner, field).count;
        if (count == 0) return {};
        if (count == 3) return parts(owner, field, {0, 1, 2});
        if (count == 2 && (out_.is_flat || field == LogField::point)) return parts(owner, field, {0, 1});
        row_.fail(owner, field, "needs 3 numbers, or 2 throughout for a 2D engine, but has " + std::to_string(count));
    }

    // A 2D engine has one number, about z.
    std::optional<int> lone_part(int owner, LogField field) const {
        const LogCells& cells = row_.at(owner, field);
        if (cells.count == 1) return 0;
        if (cells.count == 3 && cells.text[0].empty() && cells.text[1].empty()) return 2;
        return std::nullopt;
    }

    Uncertain<Vec3> spin(int body, LogField field) {
        const std::optional<int> part = lone_part(body, field);
        if (!part) return vector(body, field);
        const Uncertain<double> x = number(body, field, *part);
        return {{0, 0, x.value}, {0, 0, x.spread}};
    }

    bool flag(int owner, LogField field, bool otherwise) const {
        if (!row_.has(owner, field)) return otherwise;
        const std::string word = lower_case(row_.at(owner, field).text[0]);
        if (word == "true" || word == "yes" || word == "on" || parse_number(word) == 1.0) return true;
        if (word == "false" || word == "no" || word == "off" || parse_number(word) == 0.0) return false;
        row_.fail(owner, field, "must be true or false, but is " + in_quotes(word));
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
        const Vec3 moments = solid_inertia(Shape::box(scale * size.value), 1);
        const Vec3 spread = solid_inertia(Shape::box(scale * (size.value + size.spread)), 1) - moments;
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

    Uncertain<Quat> read_orientation(int body) {
        const auto turn = [](const Vec3& axis, double angle, double spread) {
            return Uncertain<Quat>{turn_by(axis * angle), {spread / 2, Vec3(spread / 2)}};
        };
        const LogCells& cells = row_.at(body, LogField::orientation);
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
            row_.fail(body, LogField::orientation, "needs w, x, y and z, or an axis and degrees, or one angle in 2D");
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
    bool follows_nan_;
    WrittenDigits inputs_;
    WrittenDigits results_;
    LoggedImpact out_;
};

}  // namespace

LoggedImpact record_of_row(const LogRow& row, bool follows_nan) { return RowReader(row, follows_nan).read(); }

}  // namespace carom
