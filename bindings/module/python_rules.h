// Rules that are written in Python: calling them, and checking what they answer. All of it needs
// the GIL.
#pragma once

#include "casters.h"

namespace nomads::python {

// Takes the GIL, if this thread does not have it already.
class Gil {
  public:
    Gil() = default;
    ~Gil() { PyGILState_Release(before_); }
    Gil(const Gil&) = delete;
    Gil& operator=(const Gil&) = delete;

  private:
    PyGILState_STATE before_ = enter_python(PyGILState_Ensure);
};

// For what holds Python objects, and may be let go by native code.
template <class T>
std::shared_ptr<T> shared_with_python(T value) {
    return {new T(std::move(value)), [](T* held) {
                const Gil gil;
                delete held;
            }};
}

// Python's own hash differs from one process to the next, and gives -1 and -2 the same.
inline std::optional<Key> key_of_value(py::handle value, int depth = 0) {
    enum Kind : std::uint8_t { Number, Text, Sequence, Set };
    PyObject* raw = value.ptr();
    if (PyLong_Check(raw)) {
        int overflow = 0;
        const long long number = PyLong_AsLongLongAndOverflow(raw, &overflow);
        if (overflow == 0) return mix(Number, number);
        return mix(Number, overflow, hash_text(py::str("{:x}").format(value).cast<std::string>()));
    }
    if (PyUnicode_Check(raw) || PyBytes_Check(raw))
        return mix(Text, hash_text(value.cast<std::string_view>()));
    if (value.is_none()) return mix(Number);
    if (PyFloat_Check(raw)) return mix(Number, 0, std::bit_cast<Word>(PyFloat_AsDouble(raw)));
    if (depth == Table::MaxDepth) return std::nullopt;
    const bool ordered = PyTuple_Check(raw) || PyList_Check(raw);
    if (!ordered && !PyAnySet_Check(raw))
        return py::hasattr(value, "tolist") ? key_of_value(value.attr("tolist")(), depth + 1)
                                            : std::nullopt;
    Key key = ordered ? Sequence : Set;
    for (const py::handle item : value) {
        const std::optional<Key> part = key_of_value(item, depth + 1);
        if (!part) return std::nullopt;
        key = ordered ? mix(key, *part) : key + *part;
    }
    return scramble(key);
}

// A game's methods and declarations, as nomads._model.rules has collected them.
class PythonRules {
  public:
    static constexpr int MaxMoves = 8192;  // at once
    static constexpr double MaxScore = 1e9;

    struct Method {
        const char* name;
        py::object function;  // None, if it is optional and the game lacks it

        explicit operator bool() const { return !function.is_none(); }
    };

    explicit PythonRules(py::object rules) : source(std::move(rules)) {}

    py::object source;
    int players = source.attr("players").cast<int>();
    int max_steps = source.attr("max_steps").cast<int>();
    int num_features = source.attr("num_features").cast<int>();
    py::list values = source.attr("values");  // of the moves and then the outcomes, by id
    py::dict move_ids = source.attr("move_ids");
    py::dict outcome_ids = source.attr("outcome_ids");
    py::object generator = py::module_::import("random").attr("Random");

    Method start = find("start");
    Method player = find("player");
    Method legal_moves = find("legal_moves");
    Method chances = find("chances");
    Method play = find("play");
    Method copy = find("copy");
    Method scores = find("scores");
    Method key = find("key");
    Method information = find("information");
    Method resample = find("resample");
    Method features = find("features");
    Method check = find("check");

    // Raises a RulesError, which native code lets pass. `history` is how the position arose.
    [[noreturn]] void blame(const Method& method, const Line& history,
                            const py::object& problem) const {
        const py::object error = source.attr("fault")(method.name, problem, history);
        py::set_error(py::type::handle_of(error), error);
        throw py::error_already_set();
    }

    [[noreturn]] void refuse(const Method& method, const Line& history, py::handle answer,
                             std::string_view why) const {
        const py::object shown = py::module_::import("reprlib").attr("repr")(answer);
        blame(method, history, py::str("gave {}, {}").format(shown, why));
    }

    // What `read` makes of the method's answer. An exception in either is the method's fault.
    auto ask(const Method& method, const Line& history, auto read, const auto&... arguments) const {
        try {
            return read(call_python(method.function, arguments...));
        } catch (const py::error_already_set& error) {
            // Ctrl-C is not, and a fault that has been named once stays as it is.
            if (!error.matches(PyExc_Exception) || error.matches(source.attr("error_type"))) throw;
            if (error.trace()) PyException_SetTraceback(error.value().ptr(), error.trace().ptr());
            blame(method, history, error.value());
        }
    }

  private:
    Method find(const char* name) const { return {name, source.attr("methods")[name]}; }
};

}  // namespace nomads::python
