// What the legend lists: each quantity that is switched on and not hidden, and the scales of their arrows.
#include "view/frame_parts.hpp"

#include "view/label_text.hpp"
#include "view/squeeze_sight.hpp"

namespace carom {

void add_legend(FrameInProgress& work) {
    constexpr double longest_scale_bar = 60;  // points
    const Sight& sight = work.sight;
    const Shown& shown = work.look.shown;
    Legend& legend = work.out.frame.legend;
    const auto row = [&](bool on, Quantity quantity) {
        if (!on) return;
        legend.rows.push_back({work.color_of(quantity), std::string(quantity_symbol(quantity)),
                               std::string(quantity_name(quantity)), std::nullopt, work.text_color(quantity)});
    };
    const auto bar = [&](bool on, Quantity quantity, double scale) {
        if (!on) return;
        const double points_per_unit = scale * work.lens().zoom;
        const double amount = round_number_below(longest_scale_bar / points_per_unit);
        legend.scales.push_back(
            {amount * points_per_unit, label_number(amount) + " " + std::string(quantity_unit(quantity))});
    };
    const bool velocity = shown.velocity || (sight.aiming && !sight.selected.empty());
    // A free-body diagram has the impulses' colours, so beside it they are listed only while an impact is in the
    // picture.
    const bool has_impact = std::ranges::any_of(work.out.sources, [](const ArrowSource& source) {
        return source.kind == ArrowSource::Kind::impact || source.kind == ArrowSource::Kind::selected_impact;
    });
    const bool impacts = has_impact || (sight.free_body == nullptr && sight.squeeze == nullptr);
    const bool impulses = impacts && !sight.secrets.hides(Derived::impulse);
    const bool forces = !sight.secrets.hides(Derived::force);
    if (shown.contact_points)
        legend.rows.push_back({work.color_of(Quantity::contact_point), "", "contact point", DotStyle::solid});
    if (shown.centre_of_mass && !sight.secrets.hides(Derived::centre_of_mass))
        legend.rows.push_back({work.colors().ink, "", "centre of mass", DotStyle::quartered});
    row(impacts && shown.normals, Quantity::normal);
    row(impacts && shown.tangents, Quantity::tangent);
    row(impulses && shown.normal_impulse, Quantity::normal_impulse);
    row(impulses && shown.tangential_impulse, Quantity::tangential_impulse);
    row(impulses && shown.total_impulse, Quantity::total_impulse);
    row(sight.squeeze != nullptr, Quantity::normal_force);
    row(sight.squeeze != nullptr && sight.squeeze->has_friction, Quantity::friction);
    row(forces && shown.forces, Quantity::force);
    row(velocity, Quantity::velocity);
    row(shown.momentum, Quantity::momentum);
    row(shown.spin, Quantity::spin);
    bar(impulses && (shown.normal_impulse || shown.tangential_impulse || shown.total_impulse), Quantity::total_impulse,
        work.scales.impulse);
    bar(forces && (shown.forces || sight.free_body != nullptr), Quantity::force, work.scales.force);
    // These two scales are fitted to the fastest body, and would give its speed away.
    bar(velocity && !sight.secrets.hides(Derived::velocity), Quantity::velocity, work.scales.velocity);
    bar(shown.spin && !sight.secrets.hides(Derived::spin), Quantity::spin, work.scales.spin);
    bar(shown.momentum, Quantity::momentum, work.scales.momentum);
    legend.note = "grid " + label_length(work.out.frame.grid_step) + (work.has_approximate ? " · ≈ approximate" : "");
}

}  // namespace carom
