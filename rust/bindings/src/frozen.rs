//! Makes frozen Python objects, which are slow to make in Python itself.

use pyo3::prelude::*;
use pyo3::types::{PyString, PyTuple, PyType};
use pyo3::{ffi, intern};

/// A call sets its arguments and the constants on a new instance, and checks none of them.
///
/// A frozen class's `__init__` has to call `object.__setattr__` for each field, and that call costs
/// several times as much as setting the field does.
#[pyclass(frozen, module = "showdown._core")]
struct Constructor {
    class: Py<PyType>,
    /// `object.__new__`
    allocate: Py<PyAny>,
    /// The attributes that the arguments are for.
    names: Vec<Py<PyString>>,
    constants: Vec<(Py<PyString>, Py<PyAny>)>,
}

#[pymethods]
impl Constructor {
    #[new]
    fn new(
        frozen: Bound<'_, PyType>,
        names: Vec<Py<PyString>>,
        constants: Vec<(Py<PyString>, Py<PyAny>)>,
    ) -> PyResult<Self> {
        let py = frozen.py();
        let allocate = py.get_type::<PyAny>().getattr(intern!(py, "__new__"))?.unbind();
        Ok(Self { class: frozen.unbind(), allocate, names, constants })
    }

    #[pyo3(signature = (*values))]
    fn __call__<'py>(&self, values: &Bound<'py, PyTuple>) -> PyResult<Bound<'py, PyAny>> {
        let py = values.py();
        let made = self.allocate.bind(py).call1((&self.class,))?;
        for (name, value) in &self.constants {
            set(&made, name.bind(py), value.bind(py))?;
        }
        for (name, value) in self.names.iter().zip(values) {
            set(&made, name.bind(py), &value)?;
        }
        Ok(made)
    }
}

/// What `object.__setattr__` does.
fn set(
    object: &Bound<'_, PyAny>,
    name: &Bound<'_, PyAny>,
    value: &Bound<'_, PyAny>,
) -> PyResult<()> {
    // SAFETY: the three `Bound`s keep their objects alive and prove that the thread is attached.
    // The call steals no reference, and itself refuses a name that is not a string.
    match unsafe { ffi::PyObject_GenericSetAttr(object.as_ptr(), name.as_ptr(), value.as_ptr()) } {
        0 => Ok(()),
        _ => Err(PyErr::fetch(object.py())),
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Constructor>()
}
