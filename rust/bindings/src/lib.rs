//! `showdown._core`: arrays in and out, errors, threads and the GIL. The poker is in `showdown-core`.

mod arrays;
mod card_columns;
mod cards;
mod deal;
mod encoding;
mod endgame;
mod endgame_keys;
mod equity;
mod errors;
mod holdem;
mod nolimit;
mod policy;
mod reads;
mod workers;

use pyo3::exceptions::PyImportError;
use pyo3::prelude::*;
use showdown_core::CpuPath;

#[pymodule]
fn _core(module: &Bound<'_, PyModule>) -> PyResult<()> {
    if !CpuPath::is_supported() {
        return Err(PyImportError::new_err(
            "Showdown needs an x86-64 CPU with SSE4.2. In a virtual machine, choose a newer model",
        ));
    }
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    card_columns::register(module)?;
    cards::register(module)?;
    deal::register(module)?;
    encoding::register(module)?;
    endgame::register(module)?;
    equity::register(module)?;
    endgame_keys::register(module)?;
    holdem::register(module)?;
    nolimit::register(module)?;
    policy::register(module)?;
    reads::register(module)?;
    Ok(())
}
