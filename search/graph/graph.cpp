#include "graph.h"

#include <span>

#include "../../core/hash.h"

namespace nomads {
namespace {

constexpr std::size_t SmallestTable = 256;
constexpr std::size_t LargeTable = 1 << 20;
constexpr std::size_t SmallestBlock = 16 << 10;

}  // namespace

Node* Graph::Slot::publish(Node* fresh) {
    std::uintptr_t old = peek(content_);
    while (old == 0 || (old & Count) != 0)
        if (compare_exchange(content_, old, std::bit_cast<std::uintptr_t>(fresh))) return fresh;
    return node();
}

Graph::Graph(std::size_t limit, bool shared, bool forgetful)
    : limit_(limit), shared_(shared), forgetful_(forgetful) {
    rebuild(SmallestTable, false);
}

void Graph::clear() {
    if (entries_ > 0) std::memset(table_.data(), 0, table_.size());
    entries_ = blocks_used_ = block_bytes_ = 0;
    full_ = false;
    bounds_ = {};
}

BoundsTable& Graph::bounds(std::size_t entries) {
    const std::scoped_lock lock(blocks_mutex_);
    const std::size_t room = std::min(limit_ / 8, limit_ - std::min(limit_, bytes()));
    bounds_.grow(std::min(entries, room / sizeof(Bounds)));
    return bounds_;
}

Graph::Slot* Graph::claim(Slot* empty, Key key) {
    // Probing needs empty slots, also while threads finish the simulations that they have begun.
    if (peek(full_) || 4 * (peek(entries_) + 1) > 3 * capacity_) return nullptr;
    if (!shared_) {
        ++entries_;
        empty->key_ = stored(key);
        return empty;
    }
    // Threads count only a sample of the keys, which is right to a few per cent, and spares the
    // counter's cache line.
    const std::size_t one_in = std::bit_floor(peek(entries_) / 1024 + 1);
    if (scramble(key) % one_in == 0) add_to(entries_, one_in, shared_);
    for (Key found = 0;; empty = probe(key), found = 0)
        if (compare_exchange(empty->key_, found, stored(key)) || found == stored(key)) return empty;
}

bool Graph::refill(Cursor& cursor, std::size_t bytes) {
    const std::scoped_lock lock(blocks_mutex_);
    // Blocks grow with the graph, so that thousands of small searches stay small. Their sizes do
    // not depend on what earlier searches left behind, so neither does the point where a graph is
    // full.
    const std::size_t wanted = std::min({std::bit_floor(block_bytes_), limit_ / 16, Pages::Huge});
    const std::size_t size = std::max({wanted, SmallestBlock, bytes});
    if (this->bytes() + size > limit_ && block_bytes_ > 0) {
        poke(full_, true);
        return false;
    }
    if (blocks_used_ == blocks_.size()) blocks_.emplace_back();
    Pages& block = blocks_[blocks_used_++];
    if (block.size() != size) block = Pages(size);
    block_bytes_ += size;
    cursor = {block.data(), block.data() + size, cursor.nodes};
    return true;
}

void Graph::make_room() {
    std::size_t kept = entries_;
    const bool forget = forgetful_ && capacity_ >= LargeTable;
    if (forget)
        kept = std::ranges::count_if(std::span(slots(), capacity_), [](const Slot& slot) {
            return slot.content_ > Slot::Count + 2;
        });
    const std::size_t growth = capacity_ < LargeTable / 4 ? 4 : 2;
    if (!rebuild(4 * kept < capacity_ ? capacity_ : growth * capacity_, forget) &&
        !rebuild(2 * capacity_, forget))
        full_ = true;
}

void Graph::reserve(std::size_t entries) {
    const std::size_t most = std::min(std::bit_floor(limit_ / 8 / sizeof(Slot)), LargeTable);
    const std::size_t capacity =
        std::max(SmallestTable, std::min(std::bit_ceil(2 * entries), most));
    if (capacity > capacity_ || (capacity < capacity_ && entries_ == 0)) rebuild(capacity, false);
}

bool Graph::rebuild(std::size_t capacity, bool forget) {
    // Both tables exist for a moment.
    if (entries_ > 0 && bytes() + capacity * sizeof(Slot) > limit_) return false;
    const Pages old = std::exchange(table_, Pages(capacity * sizeof(Slot)));
    const std::span old_slots(reinterpret_cast<const Slot*>(old.data()),
                              entries_ > 0 ? capacity_ : 0);
    std::memset(table_.data(), 0, table_.size());
    capacity_ = capacity;
    shift_ = 64 - std::countr_zero(capacity);
    entries_ = 0;
    for (const Slot& slot : old_slots)
        if (slot.content_ > (forget ? Slot::Count + 2 : 0)) {
            *probe(slot.key_) = slot;
            ++entries_;
        }
    return true;
}

}  // namespace nomads
