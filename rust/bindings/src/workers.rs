//! Runs the core's parallel work without the GIL, in steps short enough to answer Ctrl-C.

use std::num::NonZero;
use std::sync::{Arc, Mutex, PoisonError};

use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::errors::{describe, input_error};

/// The pools of one process, by their number of threads.
struct Pools {
    process: u32,
    cores: usize,
    pools: Vec<Arc<ThreadPool>>,
}

/// Locked only with the GIL held, so never while Python forks.
static POOLS: Mutex<Option<Pools>> = Mutex::new(None);

/// The threads of one call. As an argument it takes `threads`: `None` for all cores, or a limit.
pub struct Workers(Arc<ThreadPool>);

impl<'py> FromPyObject<'_, 'py> for Workers {
    type Error = PyErr;

    fn extract(threads: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        match threads.extract::<Option<NonZero<usize>>>() {
            Ok(limit) => Self::new(limit.map_or(usize::MAX, NonZero::get)),
            Err(_) => Err(input_error(format!(
                "threads must be a whole number from 1 up, or None for all cores, not {}",
                describe(&threads)
            ))),
        }
    }
}

impl Workers {
    fn new(limit: usize) -> PyResult<Self> {
        let mut guard = POOLS.lock().unwrap_or_else(PoisonError::into_inner);
        let process = std::process::id();
        // A forked child has its parent's pools without their threads. Dropping them would take
        // locks that those threads may have held.
        std::mem::forget(guard.take_if(|pools| pools.process != process));
        let Pools { cores, pools, .. } = guard.get_or_insert_with(|| Pools {
            process,
            cores: std::thread::available_parallelism().map_or(1, NonZero::get),
            pools: Vec::new(),
        });
        let threads = limit.min(*cores);
        if let Some(pool) = pools.iter().find(|pool| pool.current_num_threads() == threads) {
            return Ok(Self(pool.clone()));
        }
        let pool = ThreadPoolBuilder::new().num_threads(threads).build();
        let pool = Arc::new(pool.map_err(|error| PyOSError::new_err(error.to_string()))?);
        pools.push(pool.clone());
        Ok(Self(pool))
    }

    pub fn threads(&self) -> usize {
        self.0.current_num_threads()
    }

    /// Runs one step on the pool, then raises if a signal came. Keep a step well under a second.
    pub fn step<T: Send>(&self, py: Python<'_>, work: impl FnOnce() -> T + Send) -> PyResult<T> {
        showdown_core::build_tables();
        let result = py.detach(|| self.0.install(work));
        py.check_signals()?;
        Ok(result)
    }

    /// Fills `out`, of `columns` values a row, in steps of `rows_per_thread` rows for each thread.
    /// `work` gets the first row of a step and its part of `out`. Its first error ends the work.
    pub fn fill<T: Send, E: Send>(
        &self,
        py: Python<'_>,
        out: &mut [T],
        columns: usize,
        rows_per_thread: usize,
        work: impl Fn(usize, &mut [T]) -> Result<(), E> + Sync,
    ) -> PyResult<Result<(), E>> {
        let rows = rows_per_thread * self.threads();
        for (index, part) in out.chunks_mut(rows * columns).enumerate() {
            if let Err(error) = self.step(py, || work(index * rows, part))? {
                return Ok(Err(error));
            }
        }
        Ok(Ok(()))
    }
}
