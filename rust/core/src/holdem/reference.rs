//! The plain enumerator that the fast path is tested against: it evaluates and settles every deal.

use super::deal::{qualifies, settle};
use super::{ChipSums, Outcomes, Rules, Spot, Street};
use crate::{Card, Evaluator, Strength};

/// What [`chip_sums`](super::chip_sums) must equal. A preflop spot takes minutes.
pub fn chip_sums(rules: &Rules, spot: &Spot) -> ChipSums {
    let raises = rules.raises(spot.street());
    let mut sums = vec![0; raises.len() + 1];
    each_showdown(spot, &mut |player, dealer| {
        for (sum, &raise) in sums.iter_mut().zip(raises) {
            *sum += settle(rules, raise, player, dealer);
        }
    });
    let decline = &mut sums[raises.len()];
    match spot.street() {
        Street::River => *decline = -2 * rules.ante() * spot.shape.deals(),
        _ => spot.each_next(&mut |next| *decline += chip_sums(rules, next).best()),
    }
    sums.into_iter().collect()
}

/// What [`outcomes`](super::outcomes) must equal.
pub fn outcomes(spot: &Spot) -> Outcomes {
    let mut sum = Outcomes::default();
    each_showdown(spot, &mut |player, dealer| {
        sum.wins += i64::from(player > dealer);
        sum.ties += i64::from(player == dealer);
        sum.losses += i64::from(player < dealer);
        sum.dealer_qualifies += i64::from(qualifies(dealer));
    });
    sum
}

fn each_showdown<F: FnMut(Strength, Strength)>(spot: &Spot, visit: &mut F) {
    if spot.street() != Street::River {
        return spot.each_next(&mut |next| each_showdown(next, visit));
    }
    let evaluator = Evaluator::get();
    let (player, dealer) = (evaluator.strength(spot.player()), spot.board + spot.shown);
    let unseen: Vec<Card> = spot.seen.rest().cards().collect();
    match spot.shown.len() {
        2 => visit(player, evaluator.strength(dealer)),
        1 => unseen.iter().for_each(|&card| visit(player, evaluator.strength(dealer + card))),
        _ => {
            for (index, &first) in unseen.iter().enumerate() {
                for &second in &unseen[..index] {
                    visit(player, evaluator.strength(dealer + first + second));
                }
            }
        }
    }
}
