// Expressions, compiled. The program never changes; what it has seen of a run is in a separate memory.
#pragma once

#include "scene/expression/part_words.hpp"
#include "scene/expression/vocabulary.hpp"

#include <array>
#include <span>
#include <string_view>
#include <vector>

namespace carom {

using TermIndex = std::uint32_t;

enum class ProgramTermKind : std::uint8_t { number, world_word, body_word, part_word, function, choice, sum, watched };

struct ProgramTerm {
    ProgramTermKind kind = ProgramTermKind::number;
    double number = 0;
    std::size_t word = 0;   // in its kind's table, or among the watches
    BodyId body = no_body;  // no_body is `each`; for a part, its place in its list
    std::array<TermIndex, 3> arguments{};
};

enum class WatchKind : std::uint8_t { start, highest, lowest, when, before, after, impacts, peak, crossing };

// A term that remembers the run.
struct Watch {
    WatchKind kind = WatchKind::start;
    TermIndex value = 0;
    TermIndex condition = 0;
    std::array<BodyId, 2> bodies{no_body, no_body};
    double ordinal = 0;  // which impact, peak or crossing, from 1; 0 is the latest
};

struct Program {
    std::vector<ProgramTerm> terms;
    std::vector<Watch> watches;  // each after those that it uses
};

// Adds the expression to the program. `body_names` is by id. Throws InputError, and then adds nothing.
TermIndex compile_expression(Program& program, std::string_view expression,
                             std::span<const std::string_view> body_names, std::span<const NamedPart> parts = {});

bool watches_impacts(const Program& program);
std::vector<double> first_memory(const Program& program, const World& start);
void update_memory(const Program& program, std::span<double> memory, const World& world);
double term_value(const Program& program, std::span<const double> memory, TermIndex index, const Instant& instant);

}  // namespace carom
