// How moves, tables and arrays cross into Python, and how long calls stay interruptible.
#pragma once

#include <pybind11/functional.h>
#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include "../any_game.h"

namespace py = pybind11;

namespace nomads::python {

Table table_from(py::handle object);
py::object object_from(const Table& table);

void bind_games(py::module_& module);
void bind_stepping(py::module_& module);
void bind_search(py::module_& module);
void bind_learning(py::module_& module);

// At exit, Python before 3.14 ends a daemon thread by unwinding its stack, which would release
// objects without the GIL. Here such a thread sleeps instead, as it does in later versions.
auto enter_python(auto call) {
    try {
        return call();
    } catch (...) {
        while (true) std::this_thread::sleep_for(std::chrono::hours(1));
    }
}

py::object call_python(py::handle function, const auto&... arguments) {
    PyObject* result = enter_python(
        [&] { return PyObject_CallFunctionObjArgs(function.ptr(), arguments.ptr()..., nullptr); });
    if (result == nullptr) throw py::error_already_set();
    return py::reinterpret_steal<py::object>(result);
}

// Runs `work(monitor)` without the GIL. The monitor takes it back now and then, to let a signal
// handler raise KeyboardInterrupt and to call `on_poll`.
auto interruptibly(auto work, const std::function<void()>& on_poll = {}) {
    Monitor monitor([&] {
        const py::gil_scoped_acquire acquire;
        if (PyErr_CheckSignals() != 0) throw py::error_already_set();
        if (on_poll) on_poll();
    });
    const py::gil_scoped_release release;
    return work(monitor);
}

template <class T>
using InputArray = py::array_t<T, py::array::c_style | py::array::forcecast>;

template <class T>
py::array_t<std::remove_const_t<T>> array_of(std::span<T> values) {
    return py::array_t<std::remove_const_t<T>>(std::ssize(values), values.data());
}

template <class T>
py::array_t<T> array_of(const std::vector<T>& values) {
    return array_of(std::span(values));
}

template <class T>
std::span<const T> span_of(const InputArray<T>& array) {
    return {array.data(), static_cast<std::size_t>(array.size())};
}

// The memory of arrays[name] for native code to fill, or null if there is no such entry.
template <class T>
T* output(const py::dict& arrays, const char* name, py::ssize_t size) {
    using Array = py::array_t<T, py::array::c_style>;
    if (!arrays.contains(name)) return nullptr;
    require(py::isinstance<Array>(arrays[name]), name, " has the wrong type");
    auto array = arrays[name].cast<Array>();
    require(array.size() == size, name, " has the wrong size");
    return array.mutable_data();
}

inline Rows rows_of(const py::dict& arrays, const GameFacts& game, py::ssize_t n) {
    const Rows rows = {output<std::uint8_t>(arrays, "features", n * 64 * game.feature_words),
                       output<Word>(arrays, "packed", n * game.feature_words),
                       output<bool>(arrays, "mask", n * game.num_moves),
                       output<std::int16_t>(arrays, "legal", n * game.max_moves),
                       output<std::int32_t>(arrays, "legal_count", n),
                       output<std::int32_t>(arrays, "player", n)};
    require(rows.legal == nullptr || rows.legal_count != nullptr, "legal needs legal_count");
    return rows;
}

// Python has games and networks as shared pointers to non-const, since pybind11 knows no other
// kind.
using GamePointer = std::shared_ptr<AnyGame>;
using NetworkPointer = std::shared_ptr<Network>;

// From a nomads._model.rules.Rules.
GamePointer python_game(const py::object& rules);

}  // namespace nomads::python

namespace pybind11::detail {

template <>
struct type_caster<nomads::Move> {
    PYBIND11_TYPE_CASTER(nomads::Move, const_name("int"));

    bool load(handle source, bool convert) {
        make_caster<std::uint16_t> id;
        if (!id.load(source, convert)) return false;
        value.id = id;
        return true;
    }
    static handle cast(nomads::Move move, return_value_policy /*policy*/, handle /*parent*/) {
        return PyLong_FromLong(move.id);
    }
};

template <>
struct type_caster<nomads::Table> {
    PYBIND11_TYPE_CASTER(nomads::Table, const_name("object"));

    bool load(handle source, bool /*convert*/) {
        value = nomads::python::table_from(source);
        return true;
    }
    static handle cast(const nomads::Table& table, return_value_policy /*policy*/,
                       handle /*parent*/) {
        return nomads::python::object_from(table).release();
    }
};

}  // namespace pybind11::detail
