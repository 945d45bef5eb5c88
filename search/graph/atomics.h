// Fields that threads share are plain, and reached through these. So a graph with one owner pays
// for no locked instruction, and its scores can be read as vectors. They do what std::atomic_ref
// does, which libc++ lacks before release 19.
#pragma once

#include <type_traits>

namespace nomads {

template <int Order = __ATOMIC_RELAXED, class T>
T peek(T& field) {
    T value;
    __atomic_load(&field, &value, Order);
    return value;
}

template <int Order = __ATOMIC_RELAXED, class T>
void poke(T& field, std::type_identity_t<T> value) {
    __atomic_store(&field, &value, Order);
}

// A thread that acquires a value sees all that was written before its release.
template <class T>
T load_acquire(T& field) {
    return peek<__ATOMIC_ACQUIRE>(field);
}

template <class T>
void store_release(T& field, std::type_identity_t<T> value) {
    poke<__ATOMIC_RELEASE>(field, value);
}

template <class T>
T add_to(T& field, T amount, bool shared) {
    return shared ? __atomic_add_fetch(&field, amount, __ATOMIC_RELAXED) : field += amount;
}

// Returns whether the flag was set already.
inline bool test_and_set(bool& flag) { return __atomic_exchange_n(&flag, true, __ATOMIC_ACQUIRE); }

// Writes `value` if the field is as expected. If not, `expected` becomes what it is.
template <class T>
bool compare_exchange(T& field, T& expected, std::type_identity_t<T> value) {
    return __atomic_compare_exchange_n(&field, &expected, value, /*weak=*/false, __ATOMIC_SEQ_CST,
                                       __ATOMIC_SEQ_CST);
}

}  // namespace nomads
