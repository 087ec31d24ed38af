#include "check/other_readings.hpp"

#include "explain/expression.hpp"

namespace carom {
namespace {

// The same slip is made for both bodies, as one function logs them.
struct BodyReading {
    std::string_view words;
    void (*change)(LoggedImpact& record, std::size_t body);
};

// The moment of inertia over m r².
constexpr double ball_inertia_factor = 2.0 / 5;
constexpr double disc_inertia_factor = 1.0 / 2;

// These slips belong to one kind of shape each, so bodies of any other kind are left alone.
void scale_moments(LoggedImpact& record, std::size_t body, ShapeKind kind, double scale) {
    if (!record.shapes[body] || record.shapes[body]->kind != kind) return;
    record.given.bodies[body].moments *= scale;
    record.given_spread.bodies[body].moments *= scale;
}

void invert_logged(double& value, double& spread) {
    if (std::isinf(value)) return;
    spread /= square(value);
    value = 1 / value;
}

constexpr std::array<BodyReading, 7> body_readings{{
    {"if each orientation were in the order x, y, z, w; a list is read with w first, so name the parts",
     [](LoggedImpact& record, std::size_t body) {
         for (GivenImpact* given : {&record.given, &record.given_spread}) {
             Quat& q = given->bodies[body].state.orientation;
             q = Quat(q.z, q.w, q.x, q.y);
         }
     }},
    {"if the spins were in each body's own axes; log them in the world's",
     [](LoggedImpact& record, std::size_t body) {
         GivenBody& own = record.given.bodies[body];
         own.state.angular_velocity = own.axes() * own.state.angular_velocity;
         record.after[2 * body + 1] = own.axes() * record.after[2 * body + 1];
     }},
    {"if each size were half of the edges; then call it half_size",
     [](LoggedImpact& record, std::size_t body) { scale_moments(record, body, ShapeKind::box, 4); }},
    {"if each circle had a ball's inertia, 2/5 m r², and not a disc's",
     [](LoggedImpact& record, std::size_t body) {
         scale_moments(record, body, ShapeKind::sphere, ball_inertia_factor / disc_inertia_factor);
     }},
    {"if each sphere had a disc's inertia, 1/2 m r², and not a ball's",
     [](LoggedImpact& record, std::size_t body) {
         scale_moments(record, body, ShapeKind::sphere, disc_inertia_factor / ball_inertia_factor);
     }},
    {"if each inertia were its inverse: either the log or the engine has it upside down",
     [](LoggedImpact& record, std::size_t body) {
         for (int i = 0; i < 3; ++i)
             invert_logged(record.given.bodies[body].moments[i], record.given_spread.bodies[body].moments[i]);
     }},
    {"if each mass were its inverse: either the log or the engine has it upside down",
     [](LoggedImpact& record, std::size_t body) {
         invert_logged(record.given.bodies[body].mass, record.given_spread.bodies[body].mass);
     }},
}};

bool is_right_with(const Comparison& comparison, double GivenImpact::*coefficient, double value) {
    LoggedImpact record = comparison.record();
    record.given.*coefficient = value;
    record.given_spread.*coefficient = 1e-3 * value;  // it was worked out from rounded results
    return Comparison(record).sound_method().has_value();
}

// Engines mix the two bodies' coefficients, or drop e at low speeds, and the log may not show it.
std::optional<std::string> coefficient_that_fits(const Comparison& comparison) {
    const GivenImpact& given = comparison.given();
    const Vec3& n = given.normal;
    const Vec3 impulse = comparison.their_impulse();
    const double j_n = glm::dot(impulse, n);
    if (!(j_n > 0)) return std::nullopt;
    const double closing = glm::dot(relative_velocity(given, motion_before(given)), n);
    const double parting = -glm::dot(relative_velocity(given, comparison.theirs()), n);
    const double k_n = glm::dot(n, right_record(given).solution.response * n);
    for (const double e : {0.0, parting / closing, j_n * k_n / closing - 1}) {
        if (e >= 0 && e <= 1.001 && is_right_with(comparison, &GivenImpact::e, std::min(e, 1.0)))
            return "with e = " + value_text(e);
    }
    for (const double mu : {0.0, glm::length(across(impulse, n)) / j_n}) {
        if (is_right_with(comparison, &GivenImpact::mu, mu)) return "with μ = " + value_text(mu);
    }
    return std::nullopt;
}

}  // namespace

std::optional<std::string> reading_that_fits(const Comparison& comparison) {
    for (const BodyReading& reading : body_readings) {
        LoggedImpact record = comparison.record();
        for (const std::size_t body : {0U, 1U}) reading.change(record, body);
        if (Comparison(record).sound_method()) return std::string(reading.words);
    }
    return coefficient_that_fits(comparison);
}

}  // namespace carom
