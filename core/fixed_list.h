// A list on the stack, for the paths that must not allocate.
#pragma once

#include <algorithm>
#include <array>
#include <cassert>

namespace nomads {

template <class T, int Capacity>
class FixedList {
  public:
    // User-provided, so that even FixedList{} leaves the items unwritten.
    FixedList() {}

    void push_back(const T& item) {
        assert(size_ < Capacity);
        items_[size_++] = item;
    }
    void truncate(int size) {
        assert(size <= size_);
        size_ = size;
    }
    void clear() { size_ = 0; }

    int size() const { return size_; }
    bool empty() const { return size_ == 0; }
    bool full() const { return size_ == Capacity; }
    bool contains(const T& item) const { return std::find(begin(), end(), item) != end(); }

    T& operator[](int index) { return items_[index]; }
    const T& operator[](int index) const { return items_[index]; }
    T* begin() { return items_.data(); }
    T* end() { return items_.data() + size_; }
    const T* begin() const { return items_.data(); }
    const T* end() const { return items_.data() + size_; }

  private:
    int size_ = 0;
    std::array<T, Capacity> items_;
};

}  // namespace nomads
