//! Rivers against an opponent who can be read. Styles and earlier hands are an observation's.

use pyo3::prelude::*;
use showdown_core::reads::{self, Action, Stage};
use showdown_core::{Hole, Range};

use crate::cards::Cards;
use crate::errors::input_error;

const ACTIONS: [(Action, &str); 4] = [
    (Action::Check, "check"),
    (Action::Bet, "bet"),
    (Action::Fold, "fold"),
    (Action::Call, "call"),
];

fn name_of(action: Action) -> &'static str {
    ACTIONS.iter().find(|(each, _)| *each == action).map_or("", |(_, name)| name)
}

fn history_of(stage: Stage) -> Vec<&'static str> {
    stage.history().iter().copied().map(name_of).collect()
}

#[derive(FromPyObject, IntoPyObject)]
#[pyo3(from_item_all)]
struct Style {
    bets_top: u8,
    bets_bottom: u8,
    calls_top: u8,
}

fn read_styles(styles: Vec<Style>) -> Vec<reads::Style> {
    let read = |Style { bets_top, bets_bottom, calls_top }| reads::Style {
        bets_top,
        bets_bottom,
        calls_top,
    };
    styles.into_iter().map(read).collect()
}

#[derive(FromPyObject, IntoPyObject)]
#[pyo3(from_item_all)]
struct Earlier {
    action: String,
    strength: Option<u8>,
}

/// Python gets a dict.
#[derive(IntoPyObject)]
struct Deal {
    styles: [Style; 4],
    earlier: Vec<Earlier>,
    history: Vec<&'static str>,
    hole_cards: [String; 2],
    style: usize,
    opponent_cards: [String; 2],
    would_bet: bool,
    would_call: bool,
}

#[pyfunction]
fn style_chances(styles: Vec<Style>, earlier: Vec<Earlier>) -> PyResult<Vec<f64>> {
    let read = |Earlier { action, strength }| {
        let known = ACTIONS.iter().find(|(_, name)| *name == action);
        let (action, _) = *known.ok_or_else(|| input_error(format!("{action:?} is no action")))?;
        Ok(reads::Earlier { action, strength })
    };
    let earlier = earlier.into_iter().map(read).collect::<PyResult<Vec<_>>>()?;
    Ok(reads::style_chances(&read_styles(styles), &earlier))
}

#[pyclass(frozen, module = "showdown._core")]
struct StyledRiver(reads::River);

#[pymethods]
impl StyledRiver {
    #[new]
    fn new(board: Cards, ranges: [String; 2], bet: f64) -> PyResult<Self> {
        let [first, second] = ranges.map(|text| text.parse::<Range>().map_err(input_error));
        reads::River::new(&board.0, [&first?, &second?], bet).map(Self).map_err(input_error)
    }

    fn values(
        &self,
        hole: Cards,
        history: Vec<String>,
        styles: Vec<Style>,
        chances: Vec<f64>,
    ) -> PyResult<[f64; 2]> {
        let stage = Stage::ALL.into_iter().find(|&stage| history == history_of(stage));
        let stage = stage.ok_or_else(|| input_error(format!("no decision follows {history:?}")))?;
        let hole = <[_; 2]>::try_from(hole.0).ok().and_then(|[a, b]| Hole::new(a, b));
        let hole = hole.ok_or_else(|| input_error("a hand has two cards"))?;
        Ok(self.0.values(hole, stage, &read_styles(styles), &chances))
    }

    fn deal(&self, seed: u64, index: u64) -> Deal {
        let deal = self.0.deal(seed, index);
        let names = |hole: Hole| hole.cards().map(|card| card.to_string());
        let earlier = |hand: &reads::Earlier| Earlier {
            action: name_of(hand.action).into(),
            strength: hand.strength,
        };
        Deal {
            styles: deal.styles.map(|reads::Style { bets_top, bets_bottom, calls_top }| Style {
                bets_top,
                bets_bottom,
                calls_top,
            }),
            earlier: deal.earlier.iter().map(earlier).collect(),
            history: history_of(deal.stage),
            hole_cards: names(deal.hole),
            style: deal.style,
            opponent_cards: names(deal.opponent),
            would_bet: deal.would_bet,
            would_call: deal.would_call,
        }
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<StyledRiver>()?;
    module.add_function(wrap_pyfunction!(style_chances, module)?)
}
