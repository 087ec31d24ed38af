// Which vector instructions the hot loops use. The choice changes their speed, and never a bit of their results.
#pragma once

#include <cstdint>
#include <string_view>

namespace carom {

// The baseline is whatever every processor of its kind has, such as SSE2 or NEON.
enum class InstructionSet : std::uint8_t { baseline, avx2, avx512 };

std::string_view instruction_set_name(InstructionSet set);

// The widest that this processor has, unless it was limited here or by the environment variable CAROM_SIMD, which
// takes a set's name.
InstructionSet instruction_set();

// For the whole process. Call it while no world is taking a step.
void limit_instruction_set(InstructionSet widest);

// A file named wide_*.cpp is compiled once for each set, and defines Kernels::with_lanes for that set's width.
template <class Kernels>
const Kernels& widest_kernels() {
#ifdef CAROM_X86_KERNELS
    if (instruction_set() == InstructionSet::avx512) return Kernels::template with_lanes<16>();
    if (instruction_set() == InstructionSet::avx2) return Kernels::template with_lanes<8>();
#endif
    return Kernels::template with_lanes<4>();
}

}  // namespace carom
