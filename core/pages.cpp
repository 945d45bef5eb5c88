#include "pages.h"

#include <new>

#include "machine.h"

namespace nomads {

Pages::Pages(std::size_t size) : size_(size) {
    const std::size_t alignment = size >= Huge ? Huge : 64;
    const std::size_t rounded = (size + alignment - 1) / alignment * alignment;
    memory_.reset(static_cast<std::byte*>(std::aligned_alloc(alignment, rounded)));
    if (!memory_) throw std::bad_alloc();
    // Search reads all over its memory, so small pages cost it a TLB miss on most steps.
    if (size >= Huge) prefer_huge_pages(memory_.get(), rounded);
}

}  // namespace nomads
