// Room for many plain items that a step fills and reads again. It grows with room to spare and is never cleared, and a
// large one asks for large pages, which saves a pile of 100,000 bodies many a miss in the processor's page tables.
#pragma once

#include <cstddef>
#include <cstring>
#include <memory>
#include <type_traits>

namespace carom {

struct FreeBlock {
    std::size_t alignment = 0;
    void operator()(void* block) const;
};

using MemoryBlock = std::unique_ptr<void, FreeBlock>;

// Aligned to a cache line at least.
MemoryBlock allocate_block(std::size_t bytes);

template <class Item>
class LargeBuffer {
    static_assert(std::is_trivial_v<Item>);

public:
    // If it has to grow, only the first `kept` items keep their values.
    void make_room(std::size_t count, std::size_t kept = 0) {
        if (count <= capacity_) return;
        const std::size_t capacity = count + count / 2;
        MemoryBlock larger = allocate_block(capacity * sizeof(Item));
        if (kept > 0) std::memcpy(larger.get(), block_.get(), kept * sizeof(Item));
        block_ = std::move(larger);
        capacity_ = capacity;
    }

    Item* data() const { return static_cast<Item*>(block_.get()); }
    Item& operator[](std::size_t index) const { return data()[index]; }

private:
    MemoryBlock block_{nullptr, FreeBlock{0}};
    std::size_t capacity_ = 0;
};

}  // namespace carom
