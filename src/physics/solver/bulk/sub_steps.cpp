#include "solver/bulk/sub_steps.hpp"

#include "collision/broad_phase.hpp"
#include "core/assert.hpp"
#include "core/portable.hpp"
#include "core/tolerances.hpp"

namespace carom {
namespace {

// Each formula below gives the longest sub-step h that will do.

// A contact sinks by a multiple of g h² for each weight that it bears. With one weight, g h² is at most this share of
// the typical body's inner radius. That much is given however great the pile, up to a limit.
constexpr double fall_per_radius = 1e-3;
constexpr double most_for_size = 48;

// With the greatest load, it is at most these shares of the thinnest body's inner radius. Nobody sees a great heap
// settle by a hundredth of its height, but a stack has straight lines to keep.
constexpr double sinking_in_heap = 0.04;
constexpr double sinking_in_watched_heap = 8e-3;
constexpr double sinking_in_stack = 4e-3;

// Bodies that close at the speed v are stopped within about v h, or √(ratio of masses) times that if a light one is
// caught between. These are the shares of the thinnest body's inner radius that this may come to.
constexpr double denting_in_heap = 0.6;
constexpr double denting_in_stack = 0.2;

// In a group of a size to be watched body by body, impacts come early by at most this share of that radius. Fewer
// bodies go the exact way, and nobody watches the parts of a crowd.
constexpr double earliness = 0.05;
constexpr IndexRange watched_bodies{5, 300};
constexpr double most_for_earliness = 24;

// Springs let a column buckle under its own weight (A. G. Greenhill, 1881). With these contacts, that happens when
// g h² × load × slenderness passes about 3.5. The rest is a margin, as a column near its limit sways for long.
constexpr double buckling_limit = 1.5;
constexpr std::uint32_t least_stack = 3;  // layers

// An island is built, and not heaped, if this share of its bodies lie level on another or touch a static one.
constexpr double built_share = 0.75;

// One of more bodies than this is treated as a heap, unless it is built and has swayed at this share of √(g × height).
constexpr std::uint32_t great_stack = 1024;
constexpr double swaying_share = 8e-4;

// Sub-steps for load and speed stop at about this many solutions of a contact, which take some 10 ms. The contacts of
// one body cannot share a batch, so each of the busiest body's costs as much as several.
constexpr double most_work = 120'000;
constexpr double cost_of_lone_contact = 8;

// Something built may take this many times as much, if with less it would buckle or sink by more than this share.
constexpr double extra_work_to_stand = 4;
constexpr double sinking_to_stand = 0.012;

// A change of stiffness stirs a pile, so it keeps its count until it needs less than this share of it.
constexpr double kept_share = 0.6;

// Overlaps would burst apart if their springs stiffened at once. So the count of sub-steps whose stiffness they have
// changes by this share a second.
constexpr double stiffening_rate = 3;

// The shares of its impulse by which a contact yields, and of its overlap that it pushes out, in a sub-step.
// Against a static body it can be stiffer, as no further contact has to pass the impulse on.
constexpr double contact_softness = 0.1;
constexpr double static_contact_softness = 0.04;
constexpr double overlap_recovered = 0.1;

// Floats are coarser than the exact solver's doubles, so its least speeds are raised by these factors.
constexpr double impact_speed_factor = 10;
constexpr double holding_speed_factor = 100;

// These two are in units of the speed that gravity adds in a sub-step. A contact under load trembles at a few of them,
// which must not count as impacts. One that holds is left with a little slip, which must not count as sliding.
constexpr double rattling_share = 8;
constexpr double holding_share = 0.1;

// The lowest class with at least this many sub-steps, or else the highest.
std::uint32_t class_with(double count) {
    std::uint32_t index = 0;
    while (index + 1 < sub_step_classes.size() && sub_step_classes[index] < count) ++index;
    return index;
}

// How many sub-steps an island needs for each purpose.
class SubStepNeeds {
public:
    SubStepNeeds(const Settings& settings, const IslandMeasures& island)
        : island_(island), seconds_(settings.time_step), gravity_(glm::length(settings.gravity)) {}

    double for_size() const { return std::min(for_fall(fall_per_radius * typical_radius()), most_for_size); }

    double as_heap() const {
        const double layers = std::min<double>(1 + height() / (2 * typical_radius()), island_.bodies);
        const bool is_watched = island_.watched >= watched_bodies.first && island_.bodies < watched_bodies.end;
        return std::max(
            {for_fall((is_watched ? sinking_in_watched_heap : sinking_in_heap) * island_.least_radius / load(layers)),
             for_denting(denting_in_heap), is_watched ? std::min(for_travel(earliness), most_for_earliness) : 0});
    }

    double as_stack() const {
        if (!is_built()) return for_buckling();
        return std::max({for_buckling(), to_keep_straight(), for_denting(denting_in_stack)});
    }

    double to_keep_straight() const { return for_sinking(sinking_in_stack); }

    double to_stand() const { return is_built() ? std::max(for_buckling(), for_sinking(sinking_to_stand)) : 0; }

    bool is_built() const { return island_.stacked + island_.grounded >= built_share * island_.bodies; }

    bool sways(const Vec3& gravity) const {
        if (gravity_ == 0) return false;
        const Vec3 drift = across(Vec3(island_.velocity_sum), gravity / gravity_) / static_cast<double>(island_.bodies);
        return length_squared(drift) > square(swaying_share) * gravity_ * height();
    }

private:
    double height() const { return island_.highest - island_.lowest; }
    double typical_radius() const { return square(static_cast<double>(island_.bodies) / island_.smallness); }
    double mass_ratio() const { return double{island_.most_mass} / island_.least_mass; }

    // In weights of the lightest body: the heaviest on top, and bodies of the mean mass between.
    double load(double layers) const {
        return mass_ratio() + (layers - 1) * island_.mass_sum / island_.bodies / island_.least_mass;
    }

    // The count at which g h² is this distance.
    double for_fall(double distance) const { return gravity_ > 0 ? seconds_ * std::sqrt(gravity_ / distance) : 0; }

    double for_sinking(double share) const { return for_fall(share * island_.least_radius / load(island_.layers)); }
    double for_buckling() const { return for_fall(buckling_limit / (load(island_.layers) * island_.slenderness)); }

    double for_travel(double share) const {
        const glm::vec3 spread = island_.most_velocity - island_.least_velocity;
        return seconds_ * std::max({spread.x, spread.y, spread.z}) / (share * island_.least_radius);
    }

    double for_denting(double share) const { return for_travel(share) * std::sqrt(mass_ratio()); }

    const IslandMeasures& island_;
    double seconds_;
    double gravity_;
};

double affordable_sub_steps(const IslandMeasures& island) {
    return most_work / (island.contacts + cost_of_lone_contact * island.most_contacts + island.rig_work);
}

std::uint32_t class_for_contacts(const Settings& settings, const IslandMeasures& island) {
    if (island.contacts == 0) return 0;
    const SubStepNeeds needs(settings, island);
    const std::uint32_t least = class_with(needs.for_size());
    const double last_count = static_cast<double>(island.last_sub_steps) / std::max(island.remembering, 1U);
    std::uint32_t last = class_with(last_count);
    if (last > 0 && sub_step_classes[last] - last_count > last_count - sub_step_classes[last - 1]) --last;

    double affordable = affordable_sub_steps(island);
    double wanted = std::min(needs.as_heap(), affordable);
    const bool was_braced = last > std::max(class_with(wanted), least);
    const bool is_braced =
        island.bodies <= great_stack || (needs.is_built() && (was_braced || needs.sways(settings.gravity)));
    if (island.layers >= least_stack && is_braced) {
        affordable = std::clamp(needs.to_stand(), affordable, extra_work_to_stand * affordable);
        wanted = std::max(wanted, std::min(needs.as_stack(), affordable));
    }

    // Something built comes down a class at a time, and so settles on the softer contacts without a jolt.
    if (last > 0 && wanted < kept_share * sub_step_classes[last]) last = needs.is_built() ? last - 1 : 0;
    return std::max({least, class_with(wanted), std::min(last, class_with(affordable / kept_share))});
}

}  // namespace

std::uint32_t sub_step_class(const Settings& settings, const IslandMeasures& island) {
    const std::uint32_t for_contacts = class_for_contacts(settings, island);
    if (!(island.rig_sub_steps > 0)) return for_contacts;
    return std::max(for_contacts, class_with(std::min(island.rig_sub_steps, affordable_sub_steps(island))));
}

bool is_too_soft(const Settings& settings, const IslandMeasures& island) {
    const SubStepNeeds needs(settings, island);
    return island.layers >= least_stack && needs.is_built() &&
           needs.to_keep_straight() > std::min<double>(affordable_sub_steps(island), sub_step_classes.back());
}

SubStep first_sub_step(const Settings& settings, std::uint32_t count) {
    CAROM_ASSERT(count >= sub_step_classes.front() && count <= sub_step_classes.back());
    const double h = settings.time_step / count;
    const double gravity_speed = glm::length(settings.gravity) * h;

    // Slower than gravity closes a contact in a sub-step or two, an impact cannot be told from resting.
    const double impact_speed =
        std::max({settings.rest_speed, gravity_speed, impact_speed_factor * least_impact_speed});
    return {.index = 0,
            .count = count,
            .seconds = static_cast<float>(h),
            .per_second = static_cast<float>(1 / h),
            .gravity = to_floats(settings.gravity),
            .softness = static_cast<float>(contact_softness),
            .wall_softness = static_cast<float>(static_contact_softness),
            .stiffening = static_cast<float>(1 + stiffening_rate * settings.time_step),
            .recovery = static_cast<float>(overlap_recovered / h),
            .parting_speed = static_cast<float>(parting_speed),
            .impact_speed = static_cast<float>(impact_speed),
            .rattling_speed = static_cast<float>(std::max(impact_speed, rattling_share * gravity_speed)),
            .holding_speed =
                static_cast<float>(std::max(holding_share * gravity_speed, holding_speed_factor * holding_speed)),
            .gravity_speed = static_cast<float>(gravity_speed)};
}

void set_lane(BatchLaw& law, std::uint32_t lane, const Coefficients& coefficients, LawKind chosen,
              const SubStep& step) {
    const auto limit = [&](double mu) {
        return coefficients.f >= 1 ? 0 : static_cast<float>(std::min<double>(mu, unlimited_in_bulk));
    };
    law.e.lane[lane] = static_cast<float>(coefficients.e);
    law.f.lane[lane] = static_cast<float>(impact_f(chosen, coefficients.f));
    law.mu.lane[lane] = limit(coefficients.mu);
    law.mu_static.lane[lane] = limit(coefficients.mu_static);
    law.rolling.lane[lane] = static_cast<float>(coefficients.rolling);
    law.slip_kept.lane[lane] = coefficients.f > 0 ? static_cast<float>(portable::pow(coefficients.f, step.seconds)) : 0;
}

}  // namespace carom
