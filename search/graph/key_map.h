// A growing map from keys that are already well mixed. It is several times faster than
// std::unordered_map, since its entries lie in one array.
#pragma once

#include <utility>
#include <vector>

#include "../../core/types.h"

namespace nomads {

template <class Value>
class KeyMap {
  public:
    // A new key has Value{}. The reference lasts until the next call.
    Value& operator[](Key key) {
        if (2 * size_ >= entries_.size()) grow();
        Entry& entry = entries_[place_of(key)];
        size_ += static_cast<int>(std::exchange(entry.key, stored(key)) == 0);
        return entry.value;
    }

    Value get(Key key) const { return size_ == 0 ? Value{} : entries_[place_of(key)].value; }

  private:
    struct Entry {
        Key key = 0;
        Value value{};
    };

    static Key stored(Key key) { return key | Key{1} << 63; }  // zero marks an empty entry

    std::size_t place_of(Key key) const {
        for (std::size_t index = key;; ++index) {
            index &= entries_.size() - 1;
            if (entries_[index].key == stored(key) || entries_[index].key == 0) return index;
        }
    }

    void grow() {
        const std::size_t capacity = entries_.empty() ? 256 : 2 * entries_.size();
        for (const Entry& old : std::exchange(entries_, std::vector<Entry>(capacity)))
            if (old.key != 0) entries_[place_of(old.key)] = old;
    }

    std::vector<Entry> entries_;
    std::size_t size_ = 0;
};

}  // namespace nomads
