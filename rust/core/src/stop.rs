//! Ending long work early.

use std::sync::atomic::{AtomicBool, Ordering};

/// A request from another thread to give up. Long work looks at it between small pieces.
#[derive(Debug, Default)]
pub struct Stop(AtomicBool);

impl Stop {
    /// Asks the work to give up. What it returns or has written is then incomplete.
    pub fn request(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether [`Stop::request`] was called.
    #[inline]
    pub fn is_requested(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}
