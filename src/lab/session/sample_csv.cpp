#include "session/sample_csv.hpp"

#include "text/csv.hpp"

#include <algorithm>

namespace carom {

std::string samples_csv(std::span<const Sample> samples, BodyId body, const std::string& body_name,
                        const Secrets& secrets, const FrameColumns& more) {
    CsvWriter csv;
    for (const char* column : {"t", "kinetic", "potential", "lost_to_restitution", "lost_to_friction", "added_by_user",
                               "numerical_error", "px", "py", "pz", "lx", "ly", "lz"})
        csv.text(column);
    if (body != no_body) {
        for (const char* column : {"body", "x", "y", "z", "vx", "vy", "vz", "wx", "wy", "wz"}) csv.text(column);
    }
    if (!more.columns.empty()) csv.text("frame");
    for (const FrameColumns::Column& column : more.columns) csv.text(column.name);
    const bool has_mechanism = std::ranges::any_of(samples, [](const Sample& sample) {
        const EnergyLedger& energy = sample.totals.energy;
        return energy.elastic != 0 || energy.lost_to_damping != 0 || energy.added_by_forces != 0;
    });
    if (has_mechanism) csv.text("elastic").text("lost_to_damping").text("added_by_forces");
    csv.end_row();

    const Vec3 missing(std::numeric_limits<double>::quiet_NaN());
    const auto add = [&](const Vec3& value, Derived quantity, BodyId of) {
        csv.vec3(secrets.hides(quantity, of) ? missing : value);
    };
    for (std::size_t row = 0; row < samples.size(); ++row) {
        const Sample& sample = samples[row];
        const EnergyLedger& energy = sample.totals.energy;
        csv.number(sample.time);
        for (const double joules : {energy.kinetic, energy.potential, energy.lost_to_restitution,
                                    energy.lost_to_friction, energy.added_by_user, energy.numerical_error()})
            csv.number(secrets.hides(Derived::energy) ? missing.x : joules);
        add(sample.totals.momentum, Derived::momentum, no_body);
        add(sample.totals.angular_momentum, Derived::angular_momentum, no_body);
        if (body != no_body) {
            const BodyMotion* found = sample.find(body);
            const BodyMotion motion = found ? *found : BodyMotion{body, missing, missing, missing};
            csv.text(body_name);
            add(motion.position, Derived::position, body);
            add(motion.velocity, Derived::velocity, body);
            add(motion.angular_velocity, Derived::spin, body);
        }
        if (!more.columns.empty()) csv.text(more.frame);
        for (const FrameColumns::Column& column : more.columns) csv.number(column.values[row].value_or(missing.x));
        if (has_mechanism)
            add({energy.elastic, energy.lost_to_damping, energy.added_by_forces}, Derived::energy, no_body);
        csv.end_row();
    }
    return csv.take();
}

}  // namespace carom
