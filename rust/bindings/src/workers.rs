//! Runs the core's parallel work without the GIL, and stops it on Ctrl-C.

use std::num::NonZero;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use showdown_core::Stop;

use crate::errors::{describe, input_error};

const BETWEEN_SIGNAL_CHECKS: Duration = Duration::from_millis(20);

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

    /// Runs `work` on the pool, while this thread looks for signals. If a signal's handler raises,
    /// the work is asked to stop, and its result is dropped.
    pub fn run<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&Stop) -> T + Send,
    ) -> PyResult<T> {
        showdown_core::build_tables();
        self.run_prepared(py, work)
    }

    /// The same for work whose caller has built the tables that it needs.
    pub fn run_prepared<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&Stop) -> T + Send,
    ) -> PyResult<T> {
        let (stop, mut result) = (Stop::default(), None);
        let work = || result = Some(work(&stop));
        self.0.in_place_scope(|scope| {
            // Nothing is sent. The channel closes when the work returns or panics.
            let (running, ended) = mpsc::channel::<()>();
            scope.spawn(|_| {
                let _running = running;
                work();
            });
            wait(py, ended, &stop)
        })?;
        Ok(result.expect("the scope passes a panic on"))
    }
}

/// Waits without the GIL until the channel closes, even after a signal.
fn wait(py: Python<'_>, mut ended: Receiver<()>, stop: &Stop) -> PyResult<()> {
    loop {
        let waiting = &mut ended; // a shared reference could not enter `detach`
        let waited = py.detach(move || waiting.recv_timeout(BETWEEN_SIGNAL_CHECKS));
        if let Err(error) = py.check_signals() {
            stop.request();
            let _closed = py.detach(move || ended.recv());
            return Err(error);
        }
        if waited != Err(RecvTimeoutError::Timeout) {
            return Ok(());
        }
    }
}
