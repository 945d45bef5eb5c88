// The memory of a search: nodes, and a table that finds them by key, within a limit in bytes.
#pragma once

#include <mutex>
#include <utility>
#include <vector>

#include "../../core/pages.h"
#include "bounds.h"
#include "node.h"

namespace nomads {

class Graph {
  public:
    // A position that search has reached. Most are reached once or twice and never get a node.
    class Slot {
      public:
        Node* node() {
            const auto content = load_acquire(content_);
            return (content & Count) != 0 ? nullptr : std::bit_cast<Node*>(content);
        }

        // Counts one more arrival, unless there is a node. Threads may lose a count to each other.
        int arrive(bool shared) {
            std::uintptr_t old = peek(content_);
            if (old != 0 && (old & Count) == 0) return 0;
            const std::uintptr_t counted = (old | Count) + 2;
            if (shared)
                compare_exchange(content_, old, counted);
            else
                content_ = counted;
            return static_cast<int>(counted >> 1);
        }

        // Returns the slot's node, which is another thread's if that came first.
        Node* publish(Node* fresh);

      private:
        friend class Graph;
        static constexpr std::uintptr_t Count = 1;  // the low bit marks a count, not a pointer

        Key key_;
        std::uintptr_t content_;
    };

    // The part of a block that one thread hands out to its own nodes.
    struct Cursor {
        std::byte* next = nullptr;
        std::byte* end = nullptr;
        std::int64_t nodes = 0;
    };

    // A `forgetful` graph drops positions that were reached only once, before it grows a large
    // table.
    Graph(std::size_t limit, bool shared, bool forgetful);

    // Keeps the memory for the next search. Cursors must be reset.
    void clear();

    Node* find(Key key) {
        Slot* slot = probe(key);  // if it was empty, another thread may have filled it since
        return peek(slot->key_) == stored(key) ? slot->node() : nullptr;
    }

    // The position's slot, which is added if need be. Null if it is new and the graph is full.
    Slot* enter(Key key) {
        Slot* slot = probe(key);
        return peek(slot->key_) == stored(key) ? slot : claim(slot, key);
    }

    // Room for a node, left unwritten. Null if the graph is full.
    std::byte* allocate(Cursor& cursor, std::size_t bytes) {
        if (static_cast<std::size_t>(cursor.end - cursor.next) < bytes && !refill(cursor, bytes))
            return nullptr;
        ++cursor.nodes;
        return std::exchange(cursor.next, cursor.next + bytes);
    }

    // A crowded table needs make_room(), which must run while no other thread uses the graph.
    bool crowded() { return 2 * peek(entries_) > capacity_ && !peek(full_); }
    void make_room();
    void reserve(std::size_t entries);

    // The endgame solver's table, grown to hold so many entries if the limit allows.
    BoundsTable& bounds(std::size_t entries);

    bool full() { return peek(full_); }
    bool half_spent() const { return full_ || 2 * bytes() > limit_; }
    std::size_t bytes() const { return capacity_ * sizeof(Slot) + block_bytes_ + bounds_.bytes(); }

  private:
    static Key stored(Key key) { return key | 1; }  // zero marks an empty slot
    Slot* slots() const { return reinterpret_cast<Slot*>(table_.data()); }

    // The slot that holds the key, or else the empty one where it belongs.
    Slot* probe(Key key) const {
        for (std::size_t index = key >> shift_;; index = (index + 1) & (capacity_ - 1))
            if (const Key found = peek(slots()[index].key_); found == stored(key) || found == 0)
                return &slots()[index];
    }

    Slot* claim(Slot* empty, Key key);
    bool refill(Cursor& cursor, std::size_t bytes);
    bool rebuild(std::size_t capacity, bool forget);

    std::size_t limit_;
    bool shared_;
    bool forgetful_;
    bool full_ = false;
    Pages table_;
    std::size_t capacity_ = 0;
    int shift_ = 0;

    // Written all the time, so kept off the cache line of the fields above.
    alignas(64) std::size_t entries_ = 0;

    std::mutex blocks_mutex_;
    std::vector<Pages> blocks_;
    std::size_t blocks_used_ = 0;
    std::size_t block_bytes_ = 0;
    BoundsTable bounds_;
};

}  // namespace nomads
