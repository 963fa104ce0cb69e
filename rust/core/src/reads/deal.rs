//! Seeded questions, most of them ones in which the earlier hands matter.
//!
//! A hand is dealt forwards: a style, its earlier hands, the cards, its move. Whether the deal is
//! kept depends only on what the player is shown, so the hidden cards and style keep the chances
//! that Bayes' rule gives them.

use super::{Action, Earlier, River, Stage, Style, TIE, style_chances};
use crate::{Generator, Holding, Hole};

/// Apart from the purposes of the other games.
const READS_PURPOSE: u64 = 0x7265_6164_7300_0001;
const STYLES: usize = 4;
/// The share of deals that look for a question whose answer the earlier hands change.
const WANTING_A_READ: f64 = 0.6;
/// Some rivers have no such question.
const MAX_TRIES: usize = 200;

/// A question, and what the player is not shown.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct Deal {
    pub styles: [Style; STYLES],
    pub earlier: Vec<Earlier>,
    pub stage: Stage,
    pub hole: Hole,
    /// The opponent's place among the styles, its cards, and what it does if it comes to that.
    pub style: usize,
    pub opponent: Hole,
    pub would_bet: bool,
    pub would_call: bool,
}

impl River {
    /// The question of this seed and index.
    pub fn deal(&self, seed: u64, index: u64) -> Deal {
        let generator = &mut Generator::new(seed, READS_PURPOSE, index);
        let (wants_a_read, stage) = (happens(generator, WANTING_A_READ), generator.below(4));
        let stage = Stage::ALL[stage as usize];
        let (chances, mut tries) = (self.chances_of_hands(stage.player()), 0);
        loop {
            let Some(deal) = self.try_deal(generator, stage, &chances) else { continue };
            tries += 1;
            if !wants_a_read || tries == MAX_TRIES || self.needs_a_read(&deal) {
                return deal;
            }
        }
    }

    fn needs_a_read(&self, deal: &Deal) -> bool {
        let lead = |earlier| {
            let chances = style_chances(&deal.styles, earlier);
            let [passive, active] = self.values(deal.hole, deal.stage, &deal.styles, &chances);
            active - passive
        };
        let (read, unread) = (lead(&deal.earlier), lead(&[]));
        read.abs().min(unread.abs()) > TIE && (read > 0.0) != (unread > 0.0)
    }

    /// `None` if the opponent's move does not lead to this stage.
    fn try_deal(&self, generator: &mut Generator, stage: Stage, chances: &[f64]) -> Option<Deal> {
        let styles = draw_styles(generator);
        let style = generator.below(STYLES as u32) as usize;
        let hands = 4 + generator.below(13);
        let earlier = (0..hands).map(|_| earlier_hand(generator, styles[style])).collect();
        let (own, others) = (&self.hands[stage.player()], &self.hands[1 - stage.player()]);
        let (hand, _) = own[pick(generator, chances.iter().copied())];
        let (opponent, strength) = others[pick(generator, weights_beside(hand, others))];
        let [would_bet, would_call] = [Action::Bet, Action::Call]
            .map(|action| happens(generator, styles[style].chance(action, strength)));
        let fits = stage.history().last().is_none_or(|last| would_bet == (*last == Action::Bet));
        let (hole, opponent) = (hand.hole, opponent.hole);
        fits.then_some(Deal {
            styles,
            earlier,
            stage,
            hole,
            style,
            opponent,
            would_bet,
            would_call,
        })
    }

    /// Pairs that share no card come in proportion to the product of their weights.
    fn chances_of_hands(&self, player: usize) -> Vec<f64> {
        let beside = |hand| weights_beside(hand, &self.hands[1 - player]).sum::<f64>();
        self.hands[player].iter().map(|&(hand, _)| hand.weight * beside(hand)).collect()
    }
}

fn weights_beside(hand: Holding, others: &[(Holding, u8)]) -> impl Iterator<Item = f64> {
    others.iter().map(move |(other, _)| if hand.can_meet(other) { other.weight } else { 0.0 })
}

/// In steps of five percent, and no two alike.
fn draw_styles(generator: &mut Generator) -> [Style; STYLES] {
    loop {
        let mut between = |low: u32, high| (low + 5 * generator.below((high - low) / 5 + 1)) as u8;
        let styles = [(); STYLES].map(|()| Style {
            bets_top: between(5, 60),
            bets_bottom: between(0, 40),
            calls_top: between(10, 90),
        });
        if (1..STYLES).all(|place| !styles[..place].contains(&styles[place])) {
            return styles;
        }
    }
}

fn earlier_hand(generator: &mut Generator, style: Style) -> Earlier {
    let strength = 1 + generator.below(100) as u8;
    let choices = [[Action::Bet, Action::Check], [Action::Call, Action::Fold]];
    let [active, passive] = choices[generator.below(2) as usize];
    let action = if happens(generator, style.chance(active, strength)) { active } else { passive };
    let is_shown = match action {
        Action::Call => true,
        Action::Fold => false,
        Action::Bet | Action::Check => happens(generator, 0.5),
    };
    Earlier { action, strength: is_shown.then_some(strength) }
}

fn uniform(generator: &mut Generator) -> f64 {
    f64::from(generator.word()) / (1u64 << 32) as f64
}

fn happens(generator: &mut Generator, chance: f64) -> bool {
    uniform(generator) < chance
}

/// A place among the weights, some of which must be above zero.
fn pick(generator: &mut Generator, weights: impl Iterator<Item = f64>) -> usize {
    let running = weights.scan(0.0, |sum, weight| {
        *sum += weight;
        Some(*sum)
    });
    let ends: Vec<f64> = running.collect();
    let point = uniform(generator) * ends[ends.len() - 1];
    ends.partition_point(|&end| end <= point)
}
