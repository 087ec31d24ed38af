#include "world/crowds.hpp"

#include <atomic>
#include <cstdlib>
#include <new>

// The sanitizers bring their own allocator.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define CAROM_SANITIZED
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define CAROM_SANITIZED
#endif
#endif

#ifndef CAROM_SANITIZED

namespace {

std::atomic<long> allocation_count{0};

void* counted_allocation(std::size_t bytes, std::size_t alignment) {
    ++allocation_count;
    void* memory = std::aligned_alloc(alignment, (bytes / alignment + 1) * alignment);
    if (memory == nullptr) throw std::bad_alloc();
    return memory;
}

}  // namespace

void* operator new(std::size_t bytes) { return counted_allocation(bytes, alignof(std::max_align_t)); }
void* operator new(std::size_t bytes, std::align_val_t alignment) {
    return counted_allocation(bytes, static_cast<std::size_t>(alignment));
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }
void operator delete(void* memory, std::align_val_t) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t, std::align_val_t) noexcept { std::free(memory); }

namespace carom {
namespace {

// Lists grow to the most that they have held, so a step that has been taken before is as steady as a step can be.
long allocations_in_steady_steps(const Settings& settings, const Bodies& bodies) {
    World world(settings, bodies);
    run_steps(world, 60);
    const auto snapshot = world.snapshot();
    run_steps(world, 30);
    world.restore(*snapshot);
    const long before = allocation_count;
    run_steps(world, 30);
    return allocation_count - before;
}

TEST(Allocation, NoneInASteadyStep) {
    Settings settings = with_law({.mu = 0.6});
    settings.sleep = false;
    EXPECT_EQ(allocations_in_steady_steps(settings, pile_in_bin(14, 6, 0.5)), 0);
    EXPECT_EQ(allocations_in_steady_steps(settings, pyramid_on_floor(4)), 0);
    EXPECT_EQ(allocations_in_steady_steps(with_law({.e = 1}, Vec3(0)), gas_in_box(10, 0.25, 3)), 0);
}

TEST(Allocation, NoneWhileAStackHasRigidContacts) {
    Settings settings = with_law({});
    settings.sleep = false;
    Bodies foil{plane_at(Vec3(0))};
    for (int i = 0; i < 40; ++i) foil.push_back(box_at({0, (i + 0.5) * 2e-5, 0}, {0.1, 2e-5, 0.1}));
    EXPECT_EQ(allocations_in_steady_steps(settings, foil), 0);
}

TEST(Allocation, NoneOnceAPileHasSettled) {
    Settings settings = with_law({.mu = 0.6});
    settings.sleep = false;
    World world(settings, pyramid_on_floor(36));
    run_steps(world, 120);
    const long before = allocation_count;
    run_steps(world, 60);
    EXPECT_EQ(allocation_count - before, 0);
}

}  // namespace
}  // namespace carom

#endif
