#include "check/mistakes.hpp"

namespace carom {
namespace {

constexpr std::array<MistakeText, mistake_count> mistake_texts{{
    {"cross-order", "r × ω is used in place of ω × r for the contact point's velocity",
     "v_ab = (v_a + ω_a × r_a) − (v_b + ω_b × r_b)"},
    {"friction-sign", "The friction impulse points along the slip, not against it",
     "t = slip/|slip|, J = j_n n + j_t t with j_t ≥ 0; a gets −J and b gets +J"},
    {"friction-uncapped", "Friction is always the full μ j_n, even past stopping the slip",
     "j_t = min((1 − f)(v_ab·t) / k_t, μ j_n)"},
    {"tangent-mass", "The normal's effective mass is reused for the tangent",
     "k_t = 1/m_a + 1/m_b + (r_a × t)·I_a⁻¹(r_a × t) + (r_b × t)·I_b⁻¹(r_b × t); j_t = min((1 − f)(v_ab·t) / k_t, μ "
     "j_n)"},
    {"square-cone", "Two tangent axes are limited separately",
     "if √(j_1² + j_2²) > μ j_n, multiply both j_1 and j_2 by μ j_n / √(j_1² + j_2²)"},
    {"body-inertia", "The inertia tensor is not turned into world axes",
     "I⁻¹ = R I_body⁻¹ Rᵀ, where R turns the body's axes into the world's"},
    {"no-angular-term", "The denominator leaves out the inertia terms",
     "k_n = 1/m_a + 1/m_b + (r_a × n)·I_a⁻¹(r_a × n) + (r_b × n)·I_b⁻¹(r_b × n); and k_t likewise with t"},
    {"missing-one-plus-e", "e is used in place of 1 + e", "j_n = (1 + e)(v_ab·n) / k_n"},
    {"lever-arm", "r does not run from the body's own centre to the contact point",
     "r_a = point − position_a, r_b = point − position_b"},
    {"spin-not-applied", "The angular velocity is not updated",
     "ω_a′ = ω_a − I_a⁻¹(r_a × J), ω_b′ = ω_b + I_b⁻¹(r_b × J)"},
    {"one-sided", "One body gets no impulse, or both get the same sign", "v_a′ = v_a − J/m_a, v_b′ = v_b + J/m_b"},
    {"zero-slip", "The tangent is made by normalising a zero vector",
     "t = slip/|slip| only if |slip| > 1e-6, and otherwise j_t = 0"},
    {"mu-as-share",
     "μ scales the impulse that would stop the slip, and is not the limit on it. That is the law with f = 1 − μ and no "
     "limit, not Coulomb's friction",
     "j_t = min((v_ab·t) / k_t, μ j_n)"},
    {"static-mass", "A static body is given a mass in the denominator", "1/m = 0 and I⁻¹ = 0 for a static body"},
    {"other-inertia", "The engine uses another inertia than the one logged",
     "I = 2/5 m r² for a ball, and 1/2 m r² for a disc; I = m (h² + d²) / 12 for a box, from its whole edges"},
    {"inertia-order", "I⁻¹((r × n) × r) is used in place of (I⁻¹(r × n)) × r",
     "k_n = 1/m_a + 1/m_b + n·((I_a⁻¹(r_a × n)) × r_a) + n·((I_b⁻¹(r_b × n)) × r_b); and k_t likewise with t"},
}};

using Variants = std::vector<MistakeVariant>;

void add_friction_variants(Variants& all) {
    all.push_back({Mistake::friction_sign, "", [](Faults& f) { f.friction_reversed = true; }});
    all.push_back({Mistake::friction_sign, "and with that sign the limit never takes hold",
                   [](Faults& f) { f.friction_reversed = f.friction_unlimited = true; }});
    for (const Faults::Full full : {Faults::Full::along_slip, Faults::Full::along_friction}) {
        all.push_back({Mistake::friction_uncapped, "", [=](Faults& f) { f.full_friction = full; }});
    }
    all.push_back({Mistake::tangent_mass, "", [](Faults& f) { f.normal_mass_for_tangent = true; }});
    all.push_back({Mistake::square_cone, "", [](Faults& f) { f.square = true; }});
    for (const bool stops : {false, true}) {
        all.push_back({Mistake::mu_as_share, stops ? "friction stops only at j_n" : "",
                       [=](Faults& f) {
                           f.mu_share = Faults::Share::plain;
                           f.share_stops_at_j_n = stops;
                       },
                       !stops});
        all.push_back({Mistake::mu_as_share,
                       std::string("here with 1 + e as well, so f = 1 − μ (1 + e)") +
                           (stops ? ", and friction stops only at j_n" : ""),
                       [=](Faults& f) {
                           f.mu_share = Faults::Share::with_rebound;
                           f.share_stops_at_j_n = stops;
                       },
                       true});
    }
}

void add_inertia_variants(Variants& all) {
    using Tensor = Faults::Tensor;
    using Inertia = Faults::Inertia;
    for (const auto& [tensor, where] :
         {std::pair(Tensor::body, ""), std::pair(Tensor::turned_back, "it is turned the wrong way, as Rᵀ I⁻¹ R"),
          std::pair(Tensor::turned_out, "it is turned on one side, as R I⁻¹"),
          std::pair(Tensor::turned_in, "it is turned on one side, as I⁻¹ Rᵀ")}) {
        all.push_back({Mistake::body_inertia, where,
                       [kind = tensor](Faults& f) { f.tensor_in_masses = f.tensor_in_update = kind; }, true});
    }
    all.push_back(
        {Mistake::body_inertia, "in the effective masses", [](Faults& f) { f.tensor_in_masses = Tensor::body; }});
    all.push_back(
        {Mistake::body_inertia, "in the update of the spin", [](Faults& f) { f.tensor_in_update = Tensor::body; }});
    all.push_back({Mistake::inertia_order, "", [](Faults& f) { f.inertia_outside = true; }});

    const auto scaled = [&](const char* where, ShapeKind shape, double scale) {
        all.push_back({Mistake::other_inertia, where, [=](Faults& f) {
                           f.inertia = Inertia::scaled;
                           f.inertia_scale = scale;
                           f.scaled_shape = shape;
                       }});
    };
    constexpr double ball_over_disc = 0.4 / 0.5;
    scaled("that of a box twice as large; if each size is half of the edges, call it half_size", ShapeKind::box, 4);
    scaled("that of a box half as large, as if half sizes were whole edges", ShapeKind::box, 0.25);
    scaled("a ball's inertia, 2/5 m r², for a disc", ShapeKind::sphere, ball_over_disc);
    scaled("a disc's inertia, 1/2 m r², for a ball", ShapeKind::sphere, 1 / ball_over_disc);
    all.push_back({Mistake::other_inertia, "its inverse: either the log or the engine has it upside down",
                   [](Faults& f) { f.inertia = Inertia::inverted; }});
    all.push_back({Mistake::other_inertia,
                   "some bodies get an inertia of 1, as when a matrix inverse gives up on small numbers",
                   [](Faults& f) { f.inertia = Inertia::one_or_logged; }, true});
    all.push_back({Mistake::other_inertia, "", [](Faults& f) { f.inertia = Inertia::any; }});
}

void add_mass_variants(Variants& all) {
    using Rebound = Faults::Rebound;
    all.push_back(
        {Mistake::no_angular_term, "", [](Faults& f) { f.no_inertia_in_normal = f.no_inertia_in_tangent = true; }});
    all.push_back({Mistake::no_angular_term, "for the normal", [](Faults& f) { f.no_inertia_in_normal = true; }});
    all.push_back(
        {Mistake::no_angular_term, "for the tangent", [](Faults& f) { f.no_inertia_in_tangent = true; }, true});
    all.push_back({Mistake::missing_one_plus_e, "", [](Faults& f) { f.rebound = Rebound::e_alone; }});
    all.push_back(
        {Mistake::missing_one_plus_e, "after the solve", [](Faults& f) { f.rebound = Rebound::normal_scaled; }});
    all.push_back(
        {Mistake::missing_one_plus_e, "for the whole impulse", [](Faults& f) { f.rebound = Rebound::all_scaled; }});
    all.push_back({Mistake::static_mass, "it counts as 1 kg", [](Faults& f) { f.static_inverse_mass = 1; }, true});
}

void add_cross_order_variants(Variants& all) {
    all.push_back({Mistake::cross_order, "", [](Faults& f) { f.cross_order = {-1, -1}; }});
    all.push_back({Mistake::cross_order, "for a", [](Faults& f) { f.cross_order[0] = -1; }});
    all.push_back({Mistake::cross_order, "for b", [](Faults& f) { f.cross_order[1] = -1; }});
    all.push_back({Mistake::cross_order, "before the impulse", [](Faults& f) {
                       f.cross_order = {-1, -1};
                       f.cross_order_at_first_only = true;
                   }});
    all.push_back({Mistake::cross_order, "in the friction step", [](Faults& f) {
                       f.cross_order = {-1, -1};
                       f.cross_order_in_friction_only = true;
                   }});
}

void add_lever_variants(Variants& all) {
    const auto everywhere = [&](const std::string& where, std::array<Lever, 2> levers) {
        all.push_back({Mistake::lever_arm, where,
                       [=](Faults& f) { f.lever_in_velocity = f.lever_in_masses = f.lever_in_update = levers; },
                       levers[0] != Lever::reversed});
    };
    for (const Lever wrong : {Lever::from_origin, Lever::from_other}) {
        for (const std::array<Lever, 2> levers :
             {std::array{wrong, wrong}, std::array{wrong, Lever::own}, std::array{Lever::own, wrong}}) {
            const std::string where = std::string(levers[0] == levers[1] ? "both arms are"
                                                  : levers[0] == wrong   ? "r_a is"
                                                                         : "r_b is") +
                                      (wrong == Lever::from_origin ? " from the origin" : " from the other body");
            everywhere(where, levers);
            all.push_back({Mistake::lever_arm, where + ", in the update of the spin",
                           [=](Faults& f) { f.lever_in_update = levers; }});
            all.push_back({Mistake::lever_arm, where + ", in the masses and the update",
                           [=](Faults& f) { f.lever_in_masses = f.lever_in_update = levers; }});
        }
    }
    everywhere("both arms run from the origin, to the centres", {Lever::centre, Lever::centre});
    everywhere("both arms are reversed, as position − point", {Lever::reversed, Lever::reversed});
    all.push_back(
        {Mistake::lever_arm, "both arms are reversed in the update of the spin, as by J × r for r × J", [](Faults& f) {
             f.lever_in_update = {Lever::reversed, Lever::reversed};
         }});
}

void add_share_variants(Variants& all, const MistakeVariant& variant) {
    all.push_back(variant);
    all.push_back({variant.mistake, variant.where, [make = variant.make](Faults& f) {
                       make(f);
                       f.shares_at_the_end = true;
                   }});
    all.push_back({variant.mistake, variant.where + (variant.where.empty() ? "" : ", ") + "in the friction step",
                   [make = variant.make](Faults& f) {
                       make(f);
                       f.shares_in_friction_only = true;
                   }});
}

void add_update_variants(Variants& all) {
    add_share_variants(all, {Mistake::spin_not_applied, "", [](Faults& f) { f.spin_share = {0, 0}; }});
    all.push_back({Mistake::spin_not_applied, "in the normal step", [](Faults& f) {
                       f.spin_share = {0, 0};
                       f.shares_in_normal_only = true;
                   }});
    add_share_variants(all, {Mistake::spin_not_applied, "for a", [](Faults& f) { f.spin_share[0] = 0; }});
    add_share_variants(all, {Mistake::spin_not_applied, "for b", [](Faults& f) { f.spin_share[1] = 0; }});
    for (const double share : {0.0, -1.0}) {
        for (const int i : {1, 0}) {
            const std::string where =
                std::string(i == 0 ? "a" : "b") + (share == 0 ? " gets none" : " gets the wrong sign");
            add_share_variants(all, {Mistake::one_sided, where,
                                     [=](Faults& f) { f.velocity_share[i] = f.spin_share[i] = share; }, true});
            add_share_variants(
                all, {Mistake::one_sided, where + " in its velocity", [=](Faults& f) { f.velocity_share[i] = share; }});
            if (share != 0)
                all.push_back(
                    {Mistake::one_sided, where + " in its spin", [=](Faults& f) { f.spin_share[i] = share; }});
        }
    }
}

}  // namespace

const MistakeText& text_of(Mistake mistake) { return mistake_texts[static_cast<std::size_t>(mistake)]; }

std::span<const MistakeVariant> mistake_variants() {
    static const Variants variants = [] {
        Variants all;
        add_cross_order_variants(all);
        add_friction_variants(all);
        add_inertia_variants(all);
        add_mass_variants(all);
        add_lever_variants(all);
        add_update_variants(all);
        return all;
    }();
    return variants;
}

}  // namespace carom
