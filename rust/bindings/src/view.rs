//! What a Hold'em player is shown of a deal. The Python layer says how it is laid out.

use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};

use crate::cards::name_list;
use crate::deal::Deal;

/// One street's observation and prompt, with room for the cards, in which alone hands differ.
#[pyclass(frozen, module = "showdown._core")]
struct View {
    /// With `None` in place of each list of cards.
    observation: Py<PyDict>,
    /// The text before each card, and after the last.
    prompt_pieces: Vec<String>,
    board_cards: usize,
    dealer_cards: usize,
}

#[pymethods]
impl View {
    #[new]
    fn new(
        observation: Py<PyDict>,
        prompt_pieces: Vec<String>,
        board_cards: usize,
        dealer_cards: usize,
    ) -> Self {
        Self { observation, prompt_pieces, board_cards, dealer_cards }
    }

    /// The observation, which shares no list or dict with another, and the prompt.
    fn of<'py>(&self, py: Python<'py>, deal: &Deal) -> PyResult<(Bound<'py, PyDict>, String)> {
        let (hole, board) = (deal.0.hole(), &deal.0.board()[..self.board_cards]);
        let dealer = &deal.0.dealer()[..self.dealer_cards];

        let pattern = self.observation.bind(py);
        let observation = pattern.copy()?;
        for (name, value) in pattern {
            if let Ok(list) = value.cast_exact::<PyList>() {
                observation.set_item(name, list.get_slice(0, list.len()))?;
            } else if let Ok(dict) = value.cast_exact::<PyDict>() {
                observation.set_item(name, dict.copy()?)?;
            }
        }
        observation.set_item(intern!(py, "hole_cards"), name_list(py, hole)?)?;
        observation.set_item(intern!(py, "community_cards"), name_list(py, board)?)?;
        if !dealer.is_empty() {
            observation.set_item(intern!(py, "dealer_cards"), name_list(py, dealer)?)?;
        }

        let mut cards = hole.iter().chain(board).chain(dealer);
        let mut prompt = String::with_capacity(256);
        for piece in &self.prompt_pieces {
            prompt.push_str(piece);
            prompt.extend(cards.next().into_iter().flat_map(|card| card.letters()));
        }
        Ok((observation, prompt))
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<View>()
}
