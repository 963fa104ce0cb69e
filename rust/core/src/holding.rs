//! What a player holds, in the words that a player would use.

use crate::{Card, Category, Error, Hand, evaluate};

/// Names the one thing that matters most about two hole cards on a board of up to five.
///
/// A hand that the hole cards help to make comes first, then a draw, then what the board holds
/// for everyone. Each spot has one name, so losses that are booked by name add up.
///
/// ```
/// use showdown_core::{holding, parse_cards};
///
/// assert_eq!(holding(&parse_cards("Qh7h")?, &parse_cards("Kh9h9c")?)?, "flush draw");
/// assert_eq!(holding(&parse_cards("Qs7d")?, &parse_cards("Kh9h9c")?)?, "pair on the board");
/// # Ok::<(), showdown_core::Error>(())
/// ```
pub fn holding(hole: &[Card], board: &[Card]) -> Result<&'static str, Error> {
    holding_without(0, hole, board)
}

/// [`holding`] in a deck that lacks the ranks with a bit in `removed`, which complete no straight.
pub fn holding_without(removed: u16, hole: &[Card], board: &[Card]) -> Result<&'static str, Error> {
    let &[first, second] = hole else { return Err(Error::HandSize(hole.len())) };
    if board.is_empty() {
        return Ok(match (first.rank() == second.rank(), first.suit() == second.suit()) {
            (true, _) => "pocket pair",
            (_, true) => "suited hand",
            _ => "offsuit hand",
        });
    }
    let cards = [hole, board].concat();
    let strength = evaluate(&cards)?;
    let (all, shared) = (Hand::new(&cards)?, Hand::new(board)?);
    let category = strength.category();
    if category >= Category::Straight {
        let plays_the_board = board.len() == 5 && shared.strength() == strength;
        return Ok(match category {
            _ if plays_the_board || ranks_with(shared, 4) != 0 => "straight or better on the board",
            Category::Straight => "straight",
            Category::Flush => "flush",
            _ => "full house or better",
        });
    }
    Ok(own_pairs([first, second], all, shared)
        .or_else(|| draw(all, shared, removed).filter(|_| board.len() < 5))
        .unwrap_or_else(|| no_hand(all, shared, removed)))
}

fn own_pairs(hole: [Card; 2], all: Hand, board: Hand) -> Option<&'static str> {
    let in_hole = 1 << hole[0].rank() | 1 << hole[1].rank();
    let pairs = ranks_with(all, 2);
    // Of three pairs, the lowest does not play.
    let playing = if pairs.count_ones() > 2 { pairs & (pairs - 1) } else { pairs };
    let own = playing & in_hole;
    Some(match own.count_ones() {
        0 => return None,
        2 => "two pair",
        _ if ranks_with(all, 3) != 0 => "three of a kind",
        _ if own.ilog2() >= ranks_with(board, 1).ilog2() => "top pair or overpair",
        _ => "lower pair",
    })
}

fn draw(all: Hand, board: Hand, removed: u16) -> Option<&'static str> {
    if has_own_suit(all, board, 4) {
        return Some("flush draw");
    }
    match (straight_outs(all, removed) & !straight_outs(board, removed)).count_ones() {
        0 => None,
        1 => Some("gutshot straight draw"),
        _ => Some("two-way straight draw"),
    }
}

fn no_hand(all: Hand, board: Hand, removed: u16) -> &'static str {
    if (0..4).any(|suit| board.suit_count(suit) == 4) {
        return "four of a suit on the board";
    }
    match ranks_with(board, 2).count_ones() {
        _ if ranks_with(board, 3) != 0 => "three of a kind on the board",
        2 => "two pair on the board",
        1 => "pair on the board",
        _ if straight_outs(board, removed) != 0 => "four to a straight on the board",
        _ if board.len() == 3 && has_own_suit(all, board, 3) => "three to a flush",
        _ => "high card",
    }
}

/// One bit for each rank of which the hand has at least this many cards.
fn ranks_with(hand: Hand, cards: u32) -> u16 {
    (0..13).map(|rank| u16::from(hand.rank_count(rank) >= cards) << rank).sum()
}

/// Whether there are this many cards of one suit, and a hole card among them.
fn has_own_suit(all: Hand, board: Hand, cards: u32) -> bool {
    (0..4).any(|suit| all.suit_count(suit) == cards && board.suit_count(suit) < cards)
}

/// One bit for each rank that would complete a straight, from a low ace up.
fn straight_outs(hand: Hand, removed: u16) -> u16 {
    let with_low_ace = |ranks: u16| ranks << 1 | ranks >> 12;
    let held = with_low_ace(ranks_with(hand, 1));
    let missing = (0..10).map(|lowest| 0b11111 << lowest & !held);
    let outs = missing.filter(|gap: &u16| gap.count_ones() == 1).fold(0, |outs, gap| outs | gap);
    outs & !with_low_ace(removed)
}
