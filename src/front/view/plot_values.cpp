// The numbers of a plot, from the samples of a run.
#include "view/plot.hpp"

#include "view/plot_parts.hpp"

#include <algorithm>

namespace carom {
namespace {

std::optional<FrameMotion> frame_at(const ReferenceFrame& frame, const Sample& sample) {
    if (frame.is_ground()) return FrameMotion();
    if (frame.kind == ReferenceFrame::Kind::centre_of_mass) {
        return FrameMotion{sample.centre_of_mass, sample.mass > 0 ? sample.totals.momentum / sample.mass : Vec3(0)};
    }
    const BodyMotion* body = sample.find(frame.body);
    return body ? std::optional(FrameMotion{body->position, body->velocity}) : std::nullopt;
}

double part_of(const Vec3& vector, int part) { return part == size_part ? glm::length(vector) : vector[part]; }

double whole_scene_value(PlotKind kind, int part, const Sample& sample, const FrameMotion& frame) {
    const Totals& totals = sample.totals;
    const Vec3 momentum = totals.momentum - sample.mass * frame.velocity;
    if (kind == PlotKind::momentum) return part_of(momentum, part);
    if (kind == PlotKind::angular_momentum) {
        return part_of(totals.angular_momentum - glm::cross(frame.position, momentum) -
                           sample.mass * glm::cross(sample.centre_of_mass, frame.velocity),
                       part);
    }
    const EnergyLedger& energy = totals.energy;
    const double kinetic = kinetic_energy_in(frame, energy.kinetic, totals.momentum, sample.mass);
    switch (static_cast<EnergyPart>(part)) {
        case EnergyPart::kinetic: return kinetic;
        case EnergyPart::potential: return energy.potential;
        case EnergyPart::lost_in_bounces: return energy.lost_to_restitution;
        case EnergyPart::lost_to_friction: return energy.lost_to_friction;
        case EnergyPart::elastic: return energy.elastic;
        case EnergyPart::lost_to_damping: return energy.lost_to_damping;
        case EnergyPart::added_by_forces: return energy.added_by_forces;
        case EnergyPart::total:
            return energy.initial + energy.added_by_user + energy.added_by_forces + kinetic - energy.kinetic;
        case EnergyPart::error: break;
    }
    return energy.numerical_error();
}

// A force is the same in every frame, even in one that accelerates, so it is taken from the ground.
std::optional<Vec3> rate_of_change(PlotKind kind, BodyId id, const PlottedRun& run, std::size_t index,
                                   std::size_t stride) {
    const std::size_t earlier = index - std::min(index, stride);
    const Sample& from = run.samples[earlier];
    const Sample& to = run.samples[std::min(earlier + stride, run.samples.size() - 1)];
    const BodyMotion* before = from.find(id);
    const BodyMotion* after = to.find(id);
    if (before == nullptr || after == nullptr || to.time <= from.time) return std::nullopt;
    const Vec3 acceleration = (after->velocity - before->velocity) / (to.time - from.time);
    if (kind == PlotKind::force) return after->mass * acceleration;
    const std::optional<FrameMotion> frame_before = frame_at(run.frame, from);
    const std::optional<FrameMotion> frame_after = frame_at(run.frame, to);
    if (!frame_before || !frame_after) return std::nullopt;
    return acceleration - (frame_after->velocity - frame_before->velocity) / (to.time - from.time);
}

std::optional<double> raw_plot_value(PlotKind kind, const PlotSeries& series, const PlottedRun& run, std::size_t index,
                                     std::size_t stride) {
    const Sample& sample = run.samples[index];
    if (kind == PlotKind::tension) {
        // No force has been found before the first step.
        const std::vector<JointTension>& joints =
            run.samples[sample.step == 0 && run.samples.size() > 1 ? 1 : index].joints;
        const auto found =
            std::ranges::find(joints, run.is_ghost ? series.ghost_joint : series.joint, &JointTension::joint);
        return found == joints.end() ? std::nullopt : std::optional(found->tension);
    }
    const std::optional<FrameMotion> frame = frame_at(run.frame, sample);
    if (!frame) return std::nullopt;
    if (series.body == no_body) {
        const bool is_all_energy = kind == PlotKind::energy && series.part == static_cast<int>(EnergyPart::total);
        return whole_scene_value(kind, series.part, sample, *frame) - (is_all_energy ? run.potential_left_out : 0);
    }
    const BodyId id = run.is_ghost ? series.ghost_body : series.body;
    const BodyMotion* body = sample.find(id);
    if (body == nullptr) return std::nullopt;
    const Vec3 velocity = body->velocity - frame->velocity;
    switch (kind) {
        case PlotKind::kinetic_energy: return body->mass * length_squared(velocity) / 2 + body->spin_energy;
        case PlotKind::momentum: return part_of(body->mass * velocity, series.part);
        case PlotKind::position: return part_of(body->position - frame->position, series.part);
        case PlotKind::velocity: return part_of(velocity, series.part);
        case PlotKind::spin: return part_of(body->angular_velocity, series.part);
        default: break;
    }
    const std::optional<Vec3> rate = rate_of_change(kind, id, run, index, stride);
    return rate ? std::optional(part_of(*rate, series.part)) : std::nullopt;
}

}  // namespace

std::optional<double> plot_value(PlotKind kind, const PlotSeries& series, const PlottedRun& run, std::size_t index,
                                 std::size_t stride) {
    if (index >= run.samples.size()) return std::nullopt;
    const std::optional<double> value = raw_plot_value(kind, series, run, index, stride);
    if (!value || !std::isfinite(*value)) return std::nullopt;
    return std::abs(*value) <= series.resolution ? 0 : *value;
}

std::optional<double> plot_area(const PlotSeries& series, const PlottedRun& run, std::size_t index) {
    if (index == 0) return 0;
    const std::optional<double> mean = plot_value(PlotKind::force, series, run, index, index);
    return mean ? std::optional(*mean * (run.samples[index].time - run.samples.front().time)) : std::nullopt;
}

std::size_t nearest_sample(std::span<const Sample> samples, double time) {
    if (samples.empty()) return 0;
    auto found = std::ranges::lower_bound(samples, time, {}, &Sample::time);
    if (found == samples.end() || (found != samples.begin() && time - std::prev(found)->time < found->time - time))
        --found;
    return static_cast<std::size_t>(found - samples.begin());
}

RunSizes::RunSizes(const Session& session) : session_(session) {
    const Settings& settings = session.settings();
    speed_ = glm::length(settings.gravity) * settings.time_step;
    const std::span<const Sample> samples = session.record().samples();
    for (std::size_t i = 0; i < samples.size(); i += survey_stride(samples)) {
        for (const BodyMotion& body : samples[i].bodies) {
            speed_ = std::max(speed_, glm::length(body.velocity));
            reach_ = std::max(reach_, glm::length(body.position));
        }
        mass_ = std::max(mass_, samples[i].mass);
        energy_ = std::max(energy_, samples[i].totals.energy.kinetic + std::abs(samples[i].totals.energy.potential));
    }
}

double RunSizes::resolution(PlotKind kind, BodyId body) const {
    // The solver settles speeds to about a billionth of those that it works with. Sums of doubles are far finer.
    constexpr double solved_share = 1e-8;
    constexpr double summed_share = 1e-11;
    const double speed = solved_share * speed_;
    const double step = session_.settings().time_step;
    const BodyModel* model = body == no_body ? nullptr : &session_.world().models()[body];
    const double mass = model ? model->mass : mass_;
    switch (kind) {
        case PlotKind::energy: return std::max(solved_share * energy_, mass * square(speed));
        case PlotKind::kinetic_energy: return summed_share * mass * square(speed_);
        case PlotKind::momentum: return mass * speed;
        case PlotKind::position: return std::max(summed_share * reach_, speed * step);
        case PlotKind::velocity: return speed;
        case PlotKind::acceleration: return speed / step;
        case PlotKind::tension:
        case PlotKind::force: return mass * speed / step;
        case PlotKind::spin: return model ? speed / model->shape.outer_radius() : 0;
        case PlotKind::angular_momentum: return mass * speed * reach_;
        case PlotKind::energy_error: break;
    }
    return 0;
}

}  // namespace carom
