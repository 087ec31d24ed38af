#include "core/assert.hpp"
#include "scene/expression/program.hpp"
#include "world/world.hpp"

#include <algorithm>

namespace carom {
namespace {

// A watch's part of the memory.
enum WatchSlot : std::uint8_t { slot_result, slot_events, slot_last_value, slot_last_time, slots_per_watch };

bool involves(const ImpactRecord& impact, BodyId body) {
    return body == no_body || impact.a.id == body || impact.b.id == body;
}

bool is_about_impacts(const Watch& watch) {
    return watch.kind == WatchKind::before || watch.kind == WatchKind::after || watch.kind == WatchKind::impacts;
}

// Counts an event, and tells whether it is the one wanted.
bool count_event(const Watch& watch, std::span<double> own) {
    own[slot_events] += 1;
    return watch.ordinal == 0 || own[slot_events] == watch.ordinal;
}

// The top lies between two steps, so it is taken from the parabola through the first state on the way down.
void watch_for_peak(const Watch& watch, std::span<double> own, const World& world) {
    constexpr double least_rise = 1e-9;  // m/s; anything slower is the rounding error of a body at rest
    const BodyId id = watch.bodies[0];
    if (id >= world.body_count() || !world.exists(id)) return;
    const BodyState& state = world.states()[id];
    const double gravity = -world.settings().gravity.y;
    const double rise = state.velocity.y;
    const bool turned = own[slot_last_value] > least_rise && rise <= least_rise;
    if (turned && count_event(watch, own)) {
        const bool in_flight = gravity > 0 && -rise <= gravity * world.settings().time_step;
        own[slot_result] = state.position.y + (in_flight ? rise * rise / (2 * gravity) : 0);
    }
    // A body that lands and stays down has bounced to no height, which is an answer too.
    const bool landed = own[slot_last_value] < -least_rise && std::abs(rise) <= least_rise;
    if (landed && own[slot_events] < watch.ordinal) own[slot_result] = state.position.y;
    own[slot_last_value] = rise;
}

void watch_for_crossing(const Watch& watch, std::span<double> own, double value, double time) {
    if (value == 0 || std::isnan(value)) return;
    const double last = own[slot_last_value];
    if (last * value < 0 && count_event(watch, own))
        own[slot_result] = std::lerp(own[slot_last_time], time, last / (last - value));
    own[slot_last_value] = value;
    own[slot_last_time] = time;
}

void update_watches(const Program& program, std::span<double> memory, const World& world, bool is_start) {
    CAROM_ASSERT(memory.size() == program.watches.size() * slots_per_watch);
    for (std::size_t i = 0; i < program.watches.size(); ++i) {
        const Watch& watch = program.watches[i];
        const std::span<double> own = memory.subspan(i * slots_per_watch, slots_per_watch);
        const auto now = [&](TermIndex term) { return term_value(program, memory, term, {&world}); };
        double& result = own[slot_result];
        switch (watch.kind) {
            case WatchKind::start: result = is_start ? now(watch.value) : result; break;
            case WatchKind::highest: result = std::fmax(result, now(watch.value)); break;
            case WatchKind::lowest: result = std::fmin(result, now(watch.value)); break;
            case WatchKind::when:
                if (own[slot_events] == 0 && std::abs(now(watch.condition)) > 0 && count_event(watch, own))
                    result = now(watch.value);
                break;
            case WatchKind::peak: watch_for_peak(watch, own, world); break;
            case WatchKind::crossing: watch_for_crossing(watch, own, now(watch.value), world.time()); break;
            case WatchKind::before:
            case WatchKind::after:
            case WatchKind::impacts:
                for (const ImpactRecord& impact : is_start ? std::span<const ImpactRecord>() : world.impacts()) {
                    if (!involves(impact, watch.bodies[0]) || !involves(impact, watch.bodies[1])) continue;
                    if (count_event(watch, own) && watch.kind != WatchKind::impacts)
                        result =
                            term_value(program, memory, watch.value, {&world, &impact, watch.kind == WatchKind::after});
                }
                if (watch.kind == WatchKind::impacts) result = own[slot_events];
                break;
        }
    }
}

}  // namespace

bool watches_impacts(const Program& program) {
    return std::any_of(program.watches.begin(), program.watches.end(), is_about_impacts);
}

std::vector<double> first_memory(const Program& program, const World& start) {
    std::vector<double> memory(program.watches.size() * slots_per_watch, no_value);
    for (std::size_t i = slot_events; i < memory.size(); i += slots_per_watch) memory[i] = 0;
    update_watches(program, memory, start, true);
    return memory;
}

void update_memory(const Program& program, std::span<double> memory, const World& world) {
    update_watches(program, memory, world, false);
}

double term_value(const Program& program, std::span<const double> memory, TermIndex index, const Instant& instant) {
    const ProgramTerm& term = program.terms[index];
    const auto argument = [&](std::size_t i) { return term_value(program, memory, term.arguments[i], instant); };
    switch (term.kind) {
        case ProgramTermKind::number: return term.number;
        case ProgramTermKind::world_word: return world_value(world_words()[term.word], instant);
        case ProgramTermKind::body_word:
            return body_value(body_words()[term.word], term.body == no_body ? instant.each : term.body, instant);
        case ProgramTermKind::part_word: return part_words()[term.word].value(*instant.world, term.body);
        case ProgramTermKind::watched: return memory[term.word * slots_per_watch + slot_result];
        case ProgramTermKind::function: {
            const FunctionWord& function = function_words()[term.word];
            const double a = argument(0);
            const double b = function.arguments == 2 ? argument(1) : 0;
            return std::isnan(a) || std::isnan(b) ? no_value : function.value(a, b);
        }
        case ProgramTermKind::choice: {
            const double condition = argument(0);
            return std::isnan(condition) ? no_value : argument(condition != 0 ? 1 : 2);
        }
        case ProgramTermKind::sum: break;
    }
    const World& world = *instant.world;
    double sum = 0;
    for (BodyId id = 0; id < world.body_count(); ++id) {
        if (world.exists(id) && world.models()[id].moves())
            sum += term_value(program, memory, term.arguments[0], {.world = &world, .each = id});
    }
    return sum;
}

}  // namespace carom
