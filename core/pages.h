// Unwritten memory on a cache-line boundary, in huge pages where it is large enough.
#pragma once

#include <cstddef>
#include <cstdlib>
#include <memory>

namespace nomads {

class Pages {
  public:
    static constexpr std::size_t Huge = 2 << 20;

    Pages() = default;
    explicit Pages(std::size_t size);

    std::byte* data() const { return memory_.get(); }
    std::size_t size() const { return size_; }

  private:
    struct Free {
        void operator()(std::byte* memory) const { std::free(memory); }
    };

    std::unique_ptr<std::byte, Free> memory_;
    std::size_t size_ = 0;
};

}  // namespace nomads
