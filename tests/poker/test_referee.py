"""Random hands, move by move, with PokerKit as the referee.

The two differ in these conventions, and in no chip:
- PokerKit takes a move and an amount. Ours takes fold, call or raise, and plays the nearest legal
  move. `referee_move` picks that move from PokerKit's own limits, and PokerKit refuses any other.
- PokerKit burns a card before each street. Ours burns none, so it burns unknown ones.
- PokerKit hands back an uncalled bet. Ours leaves it in the pot that the same seat wins.
- Heads-up with equal blinds, PokerKit has the big blind open. Ours has the button open, as it does
  with any other blinds. That table is left out.
"""

import random
from collections import Counter

import pytest
from pokerkit import Automation, Mode, NoLimitTexasHoldem

from showdown._engine.cards import card_names
from showdown.nolimit._hand import ACTIONS, Hand
from showdown.nolimit._options import PokerOptions

BY_HAND = (Automation.CARD_BURNING, Automation.HOLE_DEALING, Automation.BOARD_DEALING)
AUTOMATIONS = tuple(each for each in Automation if each not in BY_HAND)
DECK = card_names(range(52))


def random_hand(rng):
    big_blind = rng.choice([2, 7, 100])
    stack = rng.choice([1, 1.5, 2.3, 5, 12.7, 100]) * big_blind
    opponents = rng.randint(1, 8)
    largest_small_blind = big_blind if opponents > 1 else big_blind - 1
    options = PokerOptions.model_construct(
        num_opponents=opponents,
        starting_stack=int(stack),
        small_blind=rng.choice([1, big_blind // 2, big_blind // 2, largest_small_blind]),
        big_blind=big_blind,
        min_raise=rng.choice([1, big_blind, big_blind + 1, 5 * big_blind, 200 * big_blind]),
    )
    # A deck of the six top ranks splits many more pots.
    deck = DECK[-24:] if rng.random() < 0.3 else DECK
    return Hand(options, options.table(), rng.sample(deck, 2 * options.num_opponents + 7), b"")


def seat_referee(hand):
    options, seats = hand.options, hand.options.num_opponents + 1
    blinds = options.small_blind, options.big_blind
    referee = NoLimitTexasHoldem.create_state(
        *(AUTOMATIONS, True, 0, blinds, options.big_blind, options.starting_stack, seats),
        mode=Mode.TOURNAMENT,  # which refuses a needless fold
    )
    for seat in range(seats):
        referee.deal_hole("".join(hand.hole_cards(seat)), seat)
    return referee


def deal_streets(referee, board):
    while referee.can_burn_card("??"):
        referee.burn_card("??")
        dealt = len(referee.board_cards)
        referee.deal_board("".join(board[dealt : max(3, dealt + 1)]))


def referee_move(referee, action, min_raise):
    """Plays the action in PokerKit, and returns the move's name and the chips that it added."""
    owed, own_bet = referee.checking_or_calling_amount, referee.bets[referee.actor_index]
    if action == "raise" and referee.can_complete_bet_or_raise_to():
        name = "raise" if max(referee.bets) else "bet"
        total = max(
            max(referee.bets) + min_raise, referee.min_completion_betting_or_raising_to_amount
        )
        total = min(total, referee.max_completion_betting_or_raising_to_amount)
        referee.complete_bet_or_raise_to(total)
        return name, total - own_bet
    if action == "fold" and referee.can_fold():
        referee.fold()
        return "fold", 0
    referee.check_or_call()
    return ("call" if owed else "check"), owed


def play_refereed(rng):
    hand = random_hand(rng)
    referee, stack = seat_referee(hand), hand.options.starting_stack
    weights = rng.choice([(2, 6, 2), (1, 1, 1), (1, 12, 1), (6, 2, 1), (0, 1, 0)])
    deal_streets(referee, hand.cards[-5:])
    while (seat := hand.state["actor"]) is not None:
        assert (seat, hand.state["street"]) == (referee.actor_index, referee.street_index), hand
        seen = hand.observation(seat)
        assert [each["stack"] for each in seen["seats"]] == referee.stacks, hand
        assert [not each["folded"] for each in seen["seats"]] == referee.statuses, hand
        assert seen["pot"] == referee.total_pot_amount, hand
        assert seen["to_call"] == referee.checking_or_calling_amount, hand
        assert (seen["to_raise"] is not None) == referee.can_complete_bet_or_raise_to(), hand
        assert seen["community_cards"] == [repr(card) for [card] in referee.board_cards], hand

        [action] = rng.choices(ACTIONS, weights)
        hand = hand.after(action)
        assert hand.state["moves"][-1][2:] == referee_move(referee, action, hand.options.min_raise)
        deal_streets(referee, hand.cards[-5:])
    assert not referee.status, hand
    assert [stack + chips for chips in hand.winnings()] == referee.stacks, hand
    assert sum(hand.winnings()) == 0
    return hand


def features(hand):
    paid = hand.state["paid"]
    shares = [won + chips for won, chips in zip(hand.winnings(), paid, strict=True) if won + chips]
    return {
        f"{len(paid)} seats": True,
        "all-in": hand.options.starting_stack in paid,
        "all-in from the blind": hand.options.starting_stack == hand.options.big_blind,
        "uncontested": len(hand.state["live"]) == 1,
        "split pot": len(shares) > 1,
        "odd chips": len(set(shares)) > 1,
    }


@pytest.mark.parametrize("hands", [300, pytest.param(10_000, marks=pytest.mark.slow)])
def test_every_move_is_legal_and_the_stacks_end_the_same(hands):
    rng, met = random.Random(hands), Counter()
    for _ in range(hands):
        met.update(features(play_refereed(rng)))
    assert len(met) == 8 + 5
    assert min(met.values()) > hands / 100, met
