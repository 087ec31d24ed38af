// Build the target scene_fuzzer, then: scene_fuzzer -max_len=4096 NEW_FOLDER scenes tests/scene/samples
// Keep what it finds in found/, where the tests replay it.
#include "scene/any_bytes.hpp"

#include <cstdint>
#include <cstdio>
#include <cstdlib>

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string fault = carom::fault_on_reading({reinterpret_cast<const char*>(data), size});
    if (fault.empty()) return 0;
    std::puts(fault.c_str());
    std::fflush(stdout);
    std::abort();
}
