#include "check/wording.hpp"

#include "explain/expression.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace carom {
namespace {

std::string mistake_words(const Trait& trait) {
    return fmt::format("{}{}.", text_of(*trait.mistake).what, trait.words.empty() ? "" : " (" + trait.words + ")");
}

std::string habit_words(const Account& account) {
    std::string words;
    for (const Trait& trait : account.traits) {
        if (!trait.mistake && !trait.words.empty()) words += " " + trait.words;
    }
    return words;
}

std::string right_message(const Verdict& verdict, const Comparison& comparison) {
    const Method& method = verdict.engine.method;
    std::string message =
        fmt::format("Right, by {}.", method_words(method, comparison.record().is_flat, verdict.choices.passes));
    if (!verdict.choices.bounces) message += " It is too slow to bounce.";
    if (verdict.choices.grips) message += " It grips beyond μ, as static friction does.";
    message += fmt::format(" It is {} from the coupled answer.", percent_text(verdict.distance));
    if (!(energy_gained(comparison.given(), comparison.theirs()) > 0)) return message;
    for (const BrokenRule& broken : broken_rules(comparison, verdict.right)) {
        if (broken.rule == "energy")
            message += fmt::format(" Here that method has a cost: {}{}.", broken.how,
                                   method.scheme == Scheme::once ? "" : " (Kane's paradox)");
    }
    return message;
}

std::string diagnosis_of(Verdict& verdict, const Comparison& comparison, const Account& account,
                         const RecordGrounds& grounds) {
    if (verdict.mistakes.empty()) {
        if (grounds.is_by_account) return "No listed mistake gives these numbers." + habit_words(account);
        if (verdict.finding == Finding::wrong) return "No listed mistake gives these numbers.";
        return fmt::format(
            "No method or mistake that Carom knows gives these numbers. They are {} from the coupled answer.",
            percent_text(verdict.distance));
    }
    if (verdict.mistakes[0] == Mistake::zero_slip) return std::string(text_of(Mistake::zero_slip).what) + ".";
    std::string words = mistake_words(grounds.alone.empty() ? *grounds.traits[0] : grounds.alone[0]);
    for (std::size_t i = 1; i < grounds.traits.size(); ++i)
        words += fmt::format(" It also has {}: {}", text_of(*grounds.traits[i]->mistake).name,
                             mistake_words(*grounds.traits[i]));
    for (const Trait& rival : account.rivals) {
        if (rival.mistake && grounds.is_by_account) verdict.mistakes.push_back(*rival.mistake);
    }
    std::vector<std::string_view> others;
    for (std::size_t i = std::max<std::size_t>(grounds.traits.size(), 1); i < verdict.mistakes.size(); ++i)
        others.push_back(text_of(verdict.mistakes[i]).name);
    if (!others.empty()) words += fmt::format(" These numbers also fit: {}.", fmt::join(others, ", "));

    const auto& [a, b] = comparison.given().bodies;
    if (verdict.mistakes[0] == Mistake::body_inertia && (a.products != Vec3(0) || b.products != Vec3(0)))
        words += " If the logged tensor is in world axes already, call it world_inertia or inverse_world_inertia.";
    if (verdict.mistakes[0] == Mistake::mu_as_share) words += " Here " + coulomb_contrast(comparison.record(), verdict);
    return words;
}

void describe_fault(Verdict& verdict, const Comparison& comparison, const Account& account,
                    const RecordGrounds& grounds) {
    if (!grounds.traits.empty()) {
        const Velocities mended = run_engine(verdict.engine, comparison.given(), verdict.choices);
        for (std::size_t i = 0; i < 4; ++i) {
            if (glm::distance(mended[i], verdict.right[i]) > comparison.least_tolerances()[i] + 1e-12)
                verdict.mended = mended;
        }
    }

    if (comparison.record().points.empty())
        verdict.broken = broken_rules(comparison, verdict.mended.value_or(verdict.right));

    // These two are measured against the coupled answer, which a sound method may miss too.
    if (verdict.finding == Finding::unsure)
        std::erase_if(verdict.broken,
                      [](const BrokenRule& b) { return b.rule == "restitution" || b.rule == "friction"; });
    verdict.diagnosis = diagnosis_of(verdict, comparison, account, grounds);
    verdict.message = fmt::format("{}: {}", verdict.mistake_name(), verdict.diagnosis);
    std::vector<std::string> rules;
    for (const BrokenRule& broken : verdict.broken) rules.push_back(fmt::format("{} ({})", broken.rule, broken.how));
    if (!rules.empty()) verdict.message += fmt::format(" Broken: {}.", fmt::join(rules, "; "));
    if (!verdict.mistakes.empty()) verdict.message.append(" Correct: ").append(text_of(verdict.mistakes[0]).formula);
}

}  // namespace

std::string percent_text(double share) {
    return std::isfinite(share) ? fmt::format("{:g}%", std::round(1e4 * share) / 100) : "far";
}

std::string method_words(const Method& method, bool is_flat, int passes) {
    const std::string_view tangent = is_flat                            ? ""
                                     : method.tangent == Tangent::first ? " on one axis, along the first slip"
                                     : method.tangent == Tangent::slip  ? " along the slip"
                                                                        : " on two tangent axes";
    const std::string times = passes > 0 ? fmt::format("about {} passes", passes) : "passes until it settles";
    switch (method.scheme) {
        case Scheme::law: return "the coupled law";
        case Scheme::poisson: return "Poisson's law, which follows the slip and applies e to the impulse";
        case Scheme::stronge: return "Stronge's law, which follows the slip and applies e² to the work";
        case Scheme::law_unlowered: return "the coupled law, with e kept even where it adds energy";
        case Scheme::grip_direction: return "the gripping impulse, or else a slide along its tangential part";
        case Scheme::grip_cut: return "the gripping impulse, with its tangential part cut to the limit";
        case Scheme::slip_direction: return "the gripping impulse, or else a slide along the first slip";
        case Scheme::repeated: return "the normal and then friction, repeated as new impacts";
        case Scheme::accumulated:
            return fmt::format("sequential impulses: {}, with friction {} the normal{}{}", times,
                               method.friction_first ? "before" : "after", is_flat ? "" : ",", tangent);
        case Scheme::once: break;
    }
    return fmt::format("the usual method: the normal first, then friction{}, from the slip {} the normal impulse",
                       tangent, method.slip_before ? "before" : "after");
}

std::string coulomb_contrast(const LoggedImpact& record, const Verdict& verdict) {
    const GivenImpact given = facing_closing(record.given);
    const std::size_t lighter = given.bodies[0].mass <= given.bodies[1].mass ? 0 : 1;
    const Velocities& coulomb = verdict.mended ? *verdict.mended : verdict.right;
    const auto friction = [&](const Velocities& motion) {
        return value_text(glm::length(across(impulse_shown(given, motion, lighter), given.normal)));
    };
    const double first = glm::length(across(relative_velocity(given, motion_before(given)), given.normal));
    const auto slip = [&](Velocities motion) {
        for (std::size_t i = 0; i < 4; ++i) motion[i] = record.is_logged[i] ? motion[i] : coulomb[i];
        const double left = glm::length(across(relative_velocity(given, motion), given.normal));
        return value_text(left > 1e-9 * first ? left : 0.0);
    };
    return fmt::format(
        "your friction is {} N·s, and leaves {} of {} m/s of slip; with Coulomb's limit it would be {} N·s, and leave "
        "{} m/s.",
        friction(record.after), slip(record.after), value_text(first), friction(coulomb), slip(coulomb));
}

void describe(Verdict& verdict, const Comparison& comparison, const Account& account, const RecordGrounds& grounds) {
    const bool has_own_answer = verdict.finding == Finding::not_closing || !comparison.record().points.empty();
    if (!has_own_answer) verdict.right = comparison.right();
    switch (verdict.finding) {
        case Finding::matches_law: verdict.message = "Right: it matches the contact law."; break;
        case Finding::not_closing:
            verdict.message = "Right: the bodies are already parting, so there is no impulse.";
            break;
        case Finding::several_points:
            verdict.message = "Right: the rules hold at each of the points that were solved together.";
            break;
        case Finding::approximate:
            verdict.message = comparison.record().has_joints
                                  ? "Not judged: joints took part in it."
                                  : R"(Not judged: it is marked as approximate ("exact": false), or as elastic.)";
            break;
        case Finding::spoilt: verdict.message = "Its inputs already hold the NaN that an earlier record made."; break;
        case Finding::other_terms:
            verdict.message = "It fits a sound engine, but not as it stands." + habit_words(account);
            break;
        case Finding::normal_then_friction:
        case Finding::recognised: verdict.message = right_message(verdict, comparison); break;
        case Finding::wrong:
        case Finding::unsure: describe_fault(verdict, comparison, account, grounds); break;
    }
}

}  // namespace carom
