#include "session/sample_csv.hpp"

#include "text/csv.hpp"

namespace carom {

std::string samples_csv(std::span<const Sample> samples, BodyId body, const std::string& body_name) {
    CsvWriter csv;
    for (const char* column : {"t", "kinetic", "potential", "lost_to_restitution", "lost_to_friction", "added_by_user",
                               "numerical_error", "px", "py", "pz", "lx", "ly", "lz"})
        csv.text(column);
    if (body != no_body) {
        for (const char* column : {"body", "x", "y", "z", "vx", "vy", "vz", "wx", "wy", "wz"}) csv.text(column);
    }
    csv.end_row();

    const Vec3 missing(std::numeric_limits<double>::quiet_NaN());
    for (const Sample& sample : samples) {
        const EnergyLedger& energy = sample.totals.energy;
        csv.number(sample.time).number(energy.kinetic).number(energy.potential);
        csv.number(energy.lost_to_restitution).number(energy.lost_to_friction);
        csv.number(energy.added_by_user).number(energy.numerical_error());
        csv.vec3(sample.totals.momentum).vec3(sample.totals.angular_momentum);
        if (body != no_body) {
            const BodyMotion* found = sample.find(body);
            const BodyMotion motion = found ? *found : BodyMotion{body, missing, missing, missing};
            csv.text(body_name).vec3(motion.position).vec3(motion.velocity).vec3(motion.angular_velocity);
        }
        csv.end_row();
    }
    return csv.take();
}

}  // namespace carom
