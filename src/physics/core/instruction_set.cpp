#include "core/instruction_set.hpp"

#include <algorithm>
#include <atomic>
#include <cstdlib>

namespace carom {
namespace {

InstructionSet widest_on_processor() {
#ifdef CAROM_X86_KERNELS
    __builtin_cpu_init();
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl")) {
        return InstructionSet::avx512;
    }
    if (__builtin_cpu_supports("avx2")) return InstructionSet::avx2;
#endif
    return InstructionSet::baseline;
}

InstructionSet widest_in_environment() {
    const char* name = std::getenv("CAROM_SIMD");
    for (const InstructionSet set : {InstructionSet::baseline, InstructionSet::avx2}) {
        if (name != nullptr && instruction_set_name(set) == name) return set;
    }
    return InstructionSet::avx512;
}

// Out of line, so that the many calls after the first need not prepare for it.
[[gnu::noinline]] InstructionSet first_choice() { return std::min(widest_on_processor(), widest_in_environment()); }

std::atomic<InstructionSet>& chosen_set() {
    static std::atomic<InstructionSet> set{first_choice()};
    return set;
}

}  // namespace

std::string_view instruction_set_name(InstructionSet set) {
    switch (set) {
        case InstructionSet::avx512: return "avx512";
        case InstructionSet::avx2: return "avx2";
        default: return "baseline";
    }
}

InstructionSet instruction_set() { return chosen_set().load(std::memory_order_relaxed); }

void limit_instruction_set(InstructionSet widest) { chosen_set() = std::min(widest_on_processor(), widest); }

}  // namespace carom
