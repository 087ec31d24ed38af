#include "core/large_buffer.hpp"

#include <new>

#if __has_include(<sys/mman.h>)
#include <sys/mman.h>
#endif

namespace carom {
namespace {

constexpr std::size_t cache_line_bytes = 64;
constexpr std::size_t large_page_bytes = std::size_t{2} << 20;

}  // namespace

void FreeBlock::operator()(void* block) const { ::operator delete (block, std::align_val_t{alignment}); }

MemoryBlock allocate_block(std::size_t bytes) {
    const std::size_t alignment = bytes >= large_page_bytes ? large_page_bytes : cache_line_bytes;
    MemoryBlock block(::operator new (bytes, std::align_val_t{alignment}), FreeBlock{alignment});
#ifdef MADV_HUGEPAGE
    if (alignment == large_page_bytes) madvise(block.get(), bytes - bytes % large_page_bytes, MADV_HUGEPAGE);
#endif
    return block;
}

}  // namespace carom
