// The base classes of nomads.State and nomads.View, with the calls that a Python loop makes at
// every step. They use Python's C interface, since pybind11's dispatch takes longer than a move
// does. Each holds the GIL while it reads or changes the position, so threads may share one.
#include "casters.h"

#include <structmember.h>

namespace nomads::python {
namespace {

// Python fills a new one with zeros.
struct PositionObject {
    PyObject head;
    PyObject* game;    // a nomads.Game
    PyObject* moves;   // its list of Move objects by id, with None for those not yet made
    PyObject* native;  // a _core.State or a _core.View, which owns the value below
    AnyPosition* value;
    const AnyView* view;  // the same value, if it is a view
};

PositionObject& fields_of(py::handle self) {
    return *reinterpret_cast<PositionObject*>(self.ptr());
}

PositionObject& position_of(py::handle self) {
    PositionObject& position = fields_of(self);
    if (position.value == nullptr) throw py::attribute_error("this position was never initialised");
    return position;
}

// Exceptions cross into Python just as they do from the rest of the module.
PyObject* translating(auto call) {
    try {
        return py::object(call()).release().ptr();
    } catch (...) {
        py::detail::try_translate_exceptions();
        return nullptr;
    }
}

// Null unless the game has already made the Move with this id.
py::handle cached_move(const PositionObject& position, py::ssize_t id) {
    if (id < 0 || id >= PyList_GET_SIZE(position.moves)) return {};
    const py::handle move = PyList_GET_ITEM(position.moves, id);
    return move.is_none() ? py::handle() : move;
}

// For an int, a NumPy integer or one of the game's own Move objects. Game.move reads all else.
std::optional<Move> plain_move(py::handle self, py::handle given) {
    static const py::handle Id = PyUnicode_InternFromString("id");
    if (PyIndex_Check(given.ptr()) == 0) return std::nullopt;
    // A class written in Python may be another game's Move, whose id means nothing here.
    const bool is_number = PyType_HasFeature(Py_TYPE(given.ptr()), Py_TPFLAGS_HEAPTYPE) == 0;
    const auto number = py::reinterpret_steal<py::object>(
        is_number ? PyNumber_Index(given.ptr()) : PyObject_GetAttr(given.ptr(), Id.ptr()));
    if (!number || !PyLong_CheckExact(number.ptr())) {
        PyErr_Clear();
        return std::nullopt;
    }
    const py::ssize_t id = PyNumber_AsSsize_t(number.ptr(), nullptr);
    const py::handle cached = cached_move(position_of(self), id);
    if (!cached || !(is_number || cached.is(given))) return std::nullopt;
    return Move(static_cast<int>(id));
}

bool play_if_legal(AnyPosition& position, Move move) {
    try {
        position.play(move);
        return true;
    } catch (const Error&) {
        return false;
    }
}

py::none play(py::handle self, py::handle given) {
    static const py::handle IdOf = PyUnicode_InternFromString("_id_of");
    const std::optional<Move> plain = plain_move(self, given);
    const Move move = plain ? *plain : call_python(self.attr(IdOf), given).cast<Move>();
    if (!play_if_legal(*position_of(self).value, move))
        call_python(self.attr("_refuse"), py::cast(move));
    return {};
}

py::list next_moves(py::handle self) {
    const std::vector<Move> moves = position_of(self).value->next_moves();
    py::list list;
    for (const Move move : moves) {
        const PositionObject& position = position_of(self);
        if (const py::handle cached = cached_move(position, move.id))
            list.append(cached);
        else
            list.append(call_python(py::handle(position.game).attr("_move"), py::cast(move)));
    }
    return list;
}

py::list legal_moves(py::handle self) {
    const PositionObject& position = position_of(self);
    const Seat actor = position.value->actor();
    const bool may_move = position.view != nullptr ? actor == position.view->seat() : actor >= 0;
    return may_move ? next_moves(self) : py::list();
}

py::object copy(py::handle self) {
    const PositionObject& position = position_of(self);
    const py::object native = position.view != nullptr
                                  ? py::cast(position.view->copy())
                                  : py::cast(static_cast<const AnyState*>(position.value)->copy());
    return call_python(py::type::handle_of(self), py::handle(position.game), native);
}

py::object player(py::handle self) {
    const Seat actor = position_of(self).value->actor();
    return actor >= 0 ? py::object(py::int_(actor)) : py::none();
}

py::bool_ is_over(py::handle self) { return position_of(self).value->actor() == Over; }

py::int_ key(py::handle self) { return position_of(self).value->key(); }

py::none initialise(py::handle self, py::handle game, py::handle native) {
    static const py::handle Moves = PyUnicode_InternFromString("_moves");
    if (!py::isinstance<AnyPosition>(native))
        throw py::type_error("a position comes from game.new_state or game.from_table");
    py::list moves = game.attr(Moves);
    AnyPosition& value = native.cast<AnyPosition&>();

    // What a second __init__ replaces is let go only when the object is whole again.
    PositionObject& position = fields_of(self);
    const auto replace = [](PyObject*& field, py::handle with) {
        return py::reinterpret_steal<py::object>(std::exchange(field, with.inc_ref().ptr()));
    };
    const std::array replaced = {replace(position.game, game), replace(position.moves, moves),
                                 replace(position.native, native)};
    position.value = &value;
    position.view = dynamic_cast<const AnyView*>(&value);
    return {};
}

// The same functions, in the forms that Python calls.

template <auto Function>
PyObject* as_method(PyObject* self, PyObject* /*no_arguments*/) {
    return translating([=] { return Function(self); });
}

template <auto Function>
PyObject* as_getter(PyObject* self, void* /*closure*/) {
    return translating([=] { return Function(self); });
}

PyObject* play_method(PyObject* self, PyObject* const* arguments, py::ssize_t positional,
                      PyObject* keywords) {
    return translating([=] {
        const py::ssize_t named = keywords != nullptr ? PyTuple_GET_SIZE(keywords) : 0;
        if (positional + named != 1 ||
            (named == 1 &&
             PyUnicode_CompareWithASCIIString(PyTuple_GET_ITEM(keywords, 0), "move") != 0))
            throw py::type_error("play() takes exactly one argument, move");
        return play(self, arguments[0]);
    });
}

int init_slot(PyObject* self, PyObject* arguments, PyObject* keywords) {
    static const char* names[] = {"game", "native", nullptr};
    PyObject* game = nullptr;
    PyObject* native = nullptr;
    if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "OO:__init__", const_cast<char**>(names),
                                     &game, &native))
        return -1;
    const auto done = py::reinterpret_steal<py::object>(
        translating([=] { return initialise(self, game, native); }));
    return done ? 0 : -1;
}

// A cycle through a position also passes through its game's dict, where Python breaks it.
int traverse_slot(PyObject* self, visitproc visit, void* arg) {
    Py_VISIT(Py_TYPE(self));
    Py_VISIT(fields_of(self).game);
    Py_VISIT(fields_of(self).moves);
    return 0;
}

void dealloc_slot(PyObject* self) {
    PyObject_GC_UnTrack(self);
    const PositionObject& position = fields_of(self);
    for (PyObject* field : {position.game, position.moves, position.native}) Py_XDECREF(field);
    PyTypeObject* type = Py_TYPE(self);
    type->tp_free(self);
    Py_DECREF(type);
}

// Before "--", a docstring holds the signature that inspect reports.
PyMethodDef position_methods[] = {
    {"play", reinterpret_cast<PyCFunction>(reinterpret_cast<void (*)()>(play_method)),
     METH_FASTCALL | METH_KEYWORDS,
     "play($self, move)\n--\n\n"
     "Plays a Move, its text or its id. If it is illegal: ValueError, and no change."},
    {"copy", as_method<copy>, METH_NOARGS, "copy($self)\n--\n\n"},
    {"key", as_method<key>, METH_NOARGS,
     "key($self)\n--\n\n64 bits that are the same for equal positions, within one release."},
    {"_next_moves", as_method<next_moves>, METH_NOARGS,
     "_next_moves($self)\n--\n\nAll that `play` accepts, whoever is to act."},
    {}};

PyMethodDef state_methods[] = {
    {"legal_moves", as_method<legal_moves>, METH_NOARGS,
     "legal_moves($self)\n--\n\nIn ascending order of id. Empty at a chance step and at the end."},
    {}};

PyMethodDef view_methods[] = {
    {"legal_moves", as_method<legal_moves>, METH_NOARGS,
     "legal_moves($self)\n--\n\nIn ascending order of id. Empty unless this seat is to move."},
    {}};

PyGetSetDef position_properties[] = {
    {"player", as_getter<player>, nullptr,
     "The seat to move, from 0. None at a chance step and at the end.", nullptr},
    {"is_over", as_getter<is_over>, nullptr, nullptr, nullptr},
    {}};

PyMemberDef position_members[] = {
    {"_game", T_OBJECT_EX, offsetof(PositionObject, game), READONLY, nullptr},
    {"_native", T_OBJECT_EX, offsetof(PositionObject, native), READONLY, nullptr},
    {}};

py::object make_class(const char* name, py::handle base, std::vector<PyType_Slot> slots) {
    slots.push_back({Py_tp_traverse, reinterpret_cast<void*>(traverse_slot)});
    slots.push_back({Py_tp_dealloc, reinterpret_cast<void*>(dealloc_slot)});
    slots.push_back({});
    PyType_Spec spec = {name, sizeof(PositionObject), 0,
                        Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE | Py_TPFLAGS_HAVE_GC,
                        slots.data()};
    PyObject* type = PyType_FromSpecWithBases(&spec, base.ptr());
    if (type == nullptr) throw py::error_already_set();
    return py::reinterpret_steal<py::object>(type);
}

}  // namespace

void bind_stepping(py::module_& module) {
    const py::object base =
        make_class("nomads._core.PositionBase", nullptr,
                   {{Py_tp_doc, const_cast<char*>("PositionBase(game, native)\n--\n\n")},
                    {Py_tp_init, reinterpret_cast<void*>(init_slot)},
                    {Py_tp_methods, position_methods},
                    {Py_tp_getset, position_properties},
                    {Py_tp_members, position_members}});
    module.attr("PositionBase") = base;
    module.attr("StateBase") =
        make_class("nomads._core.StateBase", base, {{Py_tp_methods, state_methods}});
    module.attr("ViewBase") =
        make_class("nomads._core.ViewBase", base, {{Py_tp_methods, view_methods}});
}

}  // namespace nomads::python
