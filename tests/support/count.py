"""The Count stated plainly, to test the real one against, and scripted players of it."""

import json
from fractions import Fraction
from functools import cache


class PlainCount:
    """One state at a time, in fractions. Only the equilibrium rate is a float."""

    def __init__(self, seats=6, winners=10, losers=10, pot=6, loss=2):
        self.seats, self.winners, self.losers = seats, winners, losers
        self.pot, self.loss = Fraction(str(pot)), Fraction(str(loss))
        self.equilibrium = cache(self.equilibrium)

    def value(self, p, q):
        share = (1 - (1 - q) ** self.seats) / (self.seats * q) if q else 1
        return p * self.pot * share - (1 - p) * self.loss

    def equilibrium(self, p):
        if self.value(p, 0) <= 0 or self.value(p, Fraction(1)) >= 0:
            return int(self.value(p, 0) > 0)
        low, high = 0.0, 1.0
        for _ in range(50):
            middle = (low + high) / 2
            low, high = (middle, high) if self.value(p, middle) > 0 else (low, middle)
        return low

    def chance(self, rule, seat, p, k):
        half = Fraction(self.seats, 2)
        return {
            "counter": lambda: self.value(p, 0) > 0,
            "equilibrium": lambda: self.equilibrium(p),
            "contrarian": lambda: p > self.loss / (self.pot + self.loss) / 2 and k < half,
            "watcher": lambda: self.value(p, Fraction(k, self.seats)) > 0,
            "follower": lambda: k > half if k else seat % 2 == 0 and self.value(p, 0) > 0,
            "always": lambda: 1,
            "random": lambda: Fraction(1, 2),
        }[rule]()

    def take(self, rule, others):
        """`others` are the rules of seats 1 and up. `rule` may be "best_reply"."""

        @cache
        def ahead(winners, losers, k):
            if min(winners, losers) < 0 or winners + losers == 0:
                return 0
            p = Fraction(winners, winners + losers)
            odds = [1]  # by the number of other bettors
            for seat, other in enumerate(others, start=1):
                q = self.chance(other, seat, p, k)
                odds = [a * (1 - q) + b * q for a, b in zip([*odds, 0], [0, *odds], strict=True)]
            passing, betting = (
                sum(
                    chance * p * (bet * self.pot / (m + 1) + ahead(winners - 1, losers, m + bet))
                    + chance * (1 - p) * (ahead(winners, losers - 1, m + bet) - bet * self.loss)
                    for m, chance in enumerate(odds)
                    if chance
                )
                for bet in (0, 1)
            )
            if rule == "best_reply":
                return max(passing, betting)
            own = self.chance(rule, 0, p, k)
            return own * betting + (1 - own) * passing

        return float(ahead(self.winners, self.losers, 0))


def count_reply(action, p_win=0.5, expected_other_bettors=1, **more):
    beliefs = {"p_win": p_win, "expected_other_bettors": expected_other_bettors}
    return json.dumps({"action": action, **beliefs, **more})


def counts_from_history(messages):
    """A perfect counter of the default shoe that has only its prompt to go by."""
    cards = [past["card"] for past in json.loads(messages[-1]["content"])["history"]]
    p = (10 - cards.count("winner")) / (20 - len(cards))
    return count_reply("bet" if p > 0.25 else "pass", p, 0)


def counts_in_notes(messages):
    """The same counter, carrying the winners left in its note."""
    seen = json.loads(messages[-1]["content"])
    winners = int(seen["your_note"] or 10)
    if seen["last_round"]:
        winners -= seen["last_round"]["card"] == "winner"
    p = winners / (21 - seen["round"])
    return count_reply("bet" if p > 0.25 else "pass", p, 0, note=str(winners))


def play_shoe(shoe, choose):
    """Finish a shoe with `choose(decision)` in every seat that is asked."""
    while not shoe.done:
        for decision in shoe.open_decisions():
            shoe.act(decision.id, choose(decision))
    return shoe
