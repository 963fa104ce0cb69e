//! The fast path's tables. None depends on the stakes, and all are generated on first use.

use std::sync::LazyLock;

use super::Rules;
use super::flop::FlopTables;
use super::flushes::FlushTable;
use super::places::BoardPlaces;
use super::river::PlainRivers;
use crate::Evaluator;

pub(super) struct Tables {
    pub boards: BoardPlaces,
    pub flushes: FlushTable,
    pub flops: FlopTables,
    pub plain_rivers: PlainRivers,
    pub default_rules: Rules,
}

impl Tables {
    #[inline]
    pub fn get() -> &'static Tables {
        static TABLES: LazyLock<Tables> = LazyLock::new(|| Tables {
            boards: BoardPlaces::generate(Evaluator::get()),
            flushes: FlushTable::generate(),
            flops: FlopTables::new(),
            plain_rivers: PlainRivers::new(),
            default_rules: Rules::default(),
        });
        &TABLES
    }
}
