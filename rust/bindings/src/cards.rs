//! Cards from Python values, the evaluator and the shuffle.

use std::ops::Range;

use numpy::PyArray2;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBool, PyBytes, PyList, PyString};
use showdown_core::holdem::{self, DEAL_CARDS, Deal};
use showdown_core::{Card, Category, CpuPath, Error, Strength, batch};

use crate::arrays::{CardArray, new_array, row_error};
use crate::errors::{describe, input_error};
use crate::holdem::Deck;
use crate::workers::Workers;

/// Distinct cards, from text or from an iterable of names and ids.
pub struct Cards(pub Vec<Card>);

impl<'py> FromPyObject<'_, 'py> for Cards {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        if let Ok(text) = value.cast::<PyString>() {
            let cards = showdown_core::parse_cards(&text.to_string_lossy());
            return cards.map(Self).map_err(input_error);
        }
        if let Ok(list) = value.cast_exact::<PyList>() {
            return Self::from_items(list.iter().map(Ok)); // quicker than Python's own iterator
        }
        let items = value.try_iter().ok().filter(|_| !value.is_instance_of::<PyBytes>());
        let items = items.ok_or_else(|| {
            input_error(format!(
                "cards must be text such as 'AhKd', or a list of names or numbers, not {}",
                describe(&value)
            ))
        })?;
        Self::from_items(items)
    }
}

impl Cards {
    fn from_items<'py>(items: impl Iterator<Item = PyResult<Bound<'py, PyAny>>>) -> PyResult<Self> {
        let mut cards = Vec::with_capacity(8);
        for item in items {
            let card = one_card(&item?)?;
            if cards.contains(&card) {
                return Err(input_error(Error::RepeatedCard(card)));
            }
            cards.push(card);
        }
        Ok(Self(cards))
    }
}

fn one_card(item: &Bound<'_, PyAny>) -> PyResult<Card> {
    if let Ok(text) = item.cast::<PyString>() {
        // No list is made here, because a summary reads the cards of every decision.
        let (mut last, mut count) = (None, 0);
        showdown_core::read_cards(&text.to_string_lossy(), |card| {
            (last, count) = (Some(card), count + 1)
        })
        .map_err(input_error)?;
        if let (Some(card), 1) = (last, count) {
            return Ok(card);
        }
    } else if let Some(id) = whole_number(item) {
        return Card::from_id(id).map_err(input_error);
    }
    let item = describe(item);
    Err(input_error(format!("unknown card {item}: give a name such as 'Ah' or a number, 0 to 51")))
}

pub fn whole_number(value: &Bound<'_, PyAny>) -> Option<i64> {
    value.extract().ok().filter(|_| !value.is_instance_of::<PyBool>())
}

#[pyfunction]
fn parse_cards(cards: Cards) -> Vec<u32> {
    // Not bytes, which PyO3 would turn into `bytes`.
    cards.0.into_iter().map(|card| card.id().into()).collect()
}

/// The names of some cards. Each name is made once, and all lists share it.
pub fn name_list<'py>(py: Python<'py>, cards: &[Card]) -> PyResult<Bound<'py, PyList>> {
    static NAMES: PyOnceLock<[Py<PyString>; 52]> = PyOnceLock::new();
    let name = |card: Card| PyString::intern(py, &card.to_string()).unbind();
    let names = NAMES.get_or_init(py, || Card::DECK.map(name));
    PyList::new(py, cards.iter().map(|card| &names[usize::from(card.id())]))
}

#[pyfunction]
fn card_names(py: Python<'_>, cards: Cards) -> PyResult<Bound<'_, PyList>> {
    name_list(py, &cards.0)
}

#[pyfunction]
fn evaluate(cards: Cards) -> PyResult<u16> {
    showdown_core::evaluate(&cards.0).map(Strength::value).map_err(input_error)
}

#[pyfunction]
#[pyo3(signature = (hole, board, removed_ranks = 0))]
fn holding(hole: Cards, board: Cards, removed_ranks: u16) -> PyResult<&'static str> {
    showdown_core::holding_without(removed_ranks, &hole.0, &board.0).map_err(input_error)
}

#[pyfunction]
fn hand_category(strength: &Bound<'_, PyAny>) -> PyResult<&'static str> {
    let value = whole_number(strength).ok_or_else(|| {
        input_error(format!("a strength is a number from evaluate(), not {}", describe(strength)))
    })?;
    Ok(Strength::new(value).map_err(input_error)?.category().name())
}

#[pyfunction]
fn evaluate_batch<'py>(
    py: Python<'py>,
    cards: CardArray<'py>,
    workers: Workers,
) -> PyResult<Bound<'py, PyArray2<i16>>> {
    let cards = &*cards.view();
    batch::check_hand_size(cards).map_err(input_error)?;
    new_array(py, [cards.rows(), 1], |out| {
        workers
            .run(py, |stop| batch::evaluate(CpuPath::detect(), cards, out, stop))?
            .map_err(|row| row_error(row, &[cards], holdem::Deck::FULL))
    })
}

/// The cards of each deal. The Python layer checks that no hand's number overflows.
#[pyfunction]
fn deal_batch(
    py: Python<'_>,
    seed: u64,
    start: u64,
    hands: usize,
    deck: Deck,
    workers: Workers,
) -> PyResult<Bound<'_, PyArray2<u8>>> {
    let fill = |rows: Range<usize>, out: &mut [u8], _: &mut ()| {
        for (row, ids) in rows.zip(out.as_chunks_mut::<DEAL_CARDS>().0) {
            *ids =
                Deal::shuffled(seed, start.wrapping_add(row as u64), deck.0).cards().map(Card::id);
        }
        Ok(())
    };
    new_array(py, [hands, DEAL_CARDS], |out| {
        let dealt = workers.run(py, |stop| batch::fill_chunks(out, DEAL_CARDS, 256, stop, fill))?;
        dealt.expect("no row is read, so none is bad");
        Ok(())
    })
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("CATEGORIES", Category::ALL.map(Category::name))?;
    module.add("WEAKEST", Category::ALL.map(|category| category.weakest().value()))?;
    module.add_function(wrap_pyfunction!(parse_cards, module)?)?;
    module.add_function(wrap_pyfunction!(card_names, module)?)?;
    module.add_function(wrap_pyfunction!(evaluate, module)?)?;
    module.add_function(wrap_pyfunction!(holding, module)?)?;
    module.add_function(wrap_pyfunction!(hand_category, module)?)?;
    module.add_function(wrap_pyfunction!(evaluate_batch, module)?)?;
    module.add_function(wrap_pyfunction!(deal_batch, module)?)
}
