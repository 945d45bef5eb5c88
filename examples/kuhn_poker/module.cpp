// An extension module with no functions: importing it adds the game to nomads.
#include <Python.h>

#include <nomads/core/error.h>

#include "kuhn_poker.h"

PyMODINIT_FUNC PyInit_kuhn_poker() {  // NOLINT(readability-identifier-naming)
    try {
        kuhn_poker::register_kuhn_poker();
    } catch (const nomads::Error& error) {
        return PyErr_Format(PyExc_ImportError, "%s", error.what());
    }
    static PyModuleDef module = {
        PyModuleDef_HEAD_INIT, "kuhn_poker", "Adds Kuhn poker to nomads.", -1, {}, {}, {}, {}, {}};
    return PyModule_Create(&module);
}
