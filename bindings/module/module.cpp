// nomads._core: the type-erased interface, as it is. The Python package makes it pleasant.
#include "../../core/faults.h"
#include "../../core/machine.h"
#include "casters.h"

namespace nomads::python {
namespace {

constexpr int MostValues = 5'000'000;  // shared references can make a small object a huge tree

std::string text_from(py::handle object) {
    return py::str(object).attr("encode")("utf-8", "replace").cast<std::string>();
}

Table convert(py::handle object, int depth, int& values) {
    require(depth <= Table::MaxDepth, "the data is nested more than ", Table::MaxDepth, " deep");
    require(++values <= MostValues, "the data has more than ", MostValues, " values");
    if (object.is_none()) return nullptr;
    if (py::isinstance<py::bool_>(object)) return object.cast<bool>();
    if (py::isinstance<py::float_>(object)) return object.cast<double>();
    if (py::isinstance<py::str>(object) || py::hasattr(object, "__fspath__"))
        return text_from(object);
    if (py::isinstance<py::int_>(object)) {
        int overflow = 0;
        const long long value = PyLong_AsLongLongAndOverflow(object.ptr(), &overflow);
        return overflow == 0 ? Table(value)
                             : Table(overflow * std::numeric_limits<double>::infinity());
    }
    if (py::isinstance<py::dict>(object)) {
        Table::Dict dict;
        for (const auto [key, item] : object.cast<py::dict>())
            dict.emplace_back(text_from(key), convert(item, depth + 1, values));
        return dict;
    }
    if (py::isinstance<py::list>(object) || py::isinstance<py::tuple>(object)) {
        Table::List list;
        for (const py::handle item : object) list.push_back(convert(item, depth + 1, values));
        return list;
    }
    if (py::hasattr(object, "tolist")) return convert(object.attr("tolist")(), depth + 1, values);
    fail("expected numbers, text, lists and dicts, not a ",
         text_from(py::type::of(object).attr("__name__")));
}

struct ObjectFrom {
    py::object operator()(std::nullptr_t) const { return py::none(); }
    py::object operator()(const auto& scalar) const { return py::cast(scalar); }
    py::object operator()(const Table::List& items) const {
        py::list list;
        for (const Table& item : items) list.append(object_from(item));
        return list;
    }
    py::object operator()(const Table::Dict& items) const {
        py::dict dict;
        for (const auto& [key, item] : items) dict[py::str(key)] = object_from(item);
        return dict;
    }
};

// A message may quote bytes that are not UTF-8. Empty text is None.
py::object fact_from(const std::string& text) {
    if (text.empty()) return py::none();
    return py::bytes(text).attr("decode")("utf-8", "replace");
}

py::object input_error(const Error& error) {
    using namespace py::literals;
    const ErrorFacts facts = facts_of(error);
    const py::object type = py::module_::import("nomads._base.errors").attr("InputError");
    return type(fact_from(error.what()), "reason"_a = fact_from(facts.reason),
                "field"_a = fact_from(facts.field), "unknown"_a = fact_from(facts.unknown),
                "hint"_a = fact_from(facts.hint));
}

void set_input_error(const Error& error) {
    py::list all;
    if (const auto* several = dynamic_cast<const SeveralErrors*>(&error))
        for (const Error& each : several->all()) all.append(input_error(each));
    else
        all.append(input_error(error));
    const py::object joined = py::module_::import("nomads._base.errors").attr("together")(all);
    py::set_error(py::type::of(joined), joined);
}

}  // namespace

Table table_from(py::handle object) {
    int values = 0;
    return convert(object, 0, values);
}

py::object object_from(const Table& table) { return std::visit(ObjectFrom{}, table.value()); }

}  // namespace nomads::python

PYBIND11_MODULE(_core, module) {
    using namespace nomads;
    py::register_local_exception_translator(
        [](std::exception_ptr thrown) {  // NOLINT(performance-*)
            try {
                if (thrown) std::rethrow_exception(thrown);
            } catch (const Error& error) {
                python::set_input_error(error);
            }
        });
    module.attr("MAX_THREADS") = MaxThreads;
    module.def("available_threads", available_threads);
    module.def("instruction_set", instruction_set);
    module.def("mix", [](Word seed, Word number) { return mix(seed, number); });
    module.def("normalised", normalised);
    module.def("hint",
               [](std::string_view name, const Names& choices) { return hint(name, choices); });
    module.def("nearest",
               [](std::string_view name, const Names& choices) { return nearest(name, choices); });
    python::bind_games(module);
    python::bind_search(module);
    python::bind_learning(module);
}
