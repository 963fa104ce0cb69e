"""What the exam under house rules can tell, on simulated players whose truth is known.

    python benches/house_rules_power.py [--seeds 1000] [--tables 360]

Many tables are dealt once, and they are the truth. Each seed samples 120 of them, and applies the
exam's own draw and intervals.
"""

import argparse
from collections import defaultdict

import numpy as np
from exam_power import covered, row, told_apart

from showdown import games, holdem
from showdown._base.statistics import estimate_ratio, gamma_interval, paired_interval
from showdown._play.questions.draw import draw
from showdown._scoring.beliefs import Statement, belief_gap, summarize_beliefs

HANDS, TABLES, QUESTIONS = 1250, 120, 600


def deal_table(options, number):
    """A column for each decision that best play meets and that has a wrong answer."""
    rules = options.table(2**40, number)
    cards, streets = holdem.deal_batch(2**40, HANDS, start=number * HANDS, ruleset=rules), []
    for step, (street, end) in enumerate((("preflop", 4), ("flop", 7), ("river", 9))):
        spots = cards[:, :2], cards[:, 4:end]
        seen = {"dealer": cards[:, 2 : 2 + rules.dealer_cards_face_up], "ruleset": rules}
        values, counts = holdem.ev_batch(*spots, **seen), holdem.outcomes_batch(*spots, **seen)
        lead, standard = values[:, 0] - values[:, 1], holdem.ev_batch(*spots)
        recited = standard.argmax(axis=1) < standard.shape[1] - 1
        facts = lead, counts.wins / counts.deals, recited, rules.raises(street)[0], step, number
        streets.append(np.stack(np.broadcast_arrays(*facts))[:, lead != 0])
        cards = cards[lead < 0]
    return np.hstack(streets)


def answers(decisions, random):
    """Whether each player raises, and what the reasoners state."""
    lead, p_win, recited, size, _, table = decisions
    raises = {
        "optimal": lead > 0,
        "standard": recited > 0,
        "random": random.random(len(lead)) < 0.5,
    }
    stated = {}
    for name, points in {"8": 8, "4": 4, "3": 3, "3 again": 3}.items():
        stated[name] = np.clip(p_win + random.normal(0, points / 100, len(lead)), 0, 1)
        # A win in place of a loss swings the raise and the ante, both ways.
        raises[f"{name} points off"] = lead + 2 * (size + 1) * (stated[name] - p_win) > 0
    raises["blunders in 1%"] = (lead > 0) ^ (random.random(len(lead)) < 0.01)
    raises["wrong at 2% of tables"] = (lead > 0) ^ (table % 50 == 0)
    return {name: np.abs(lead) * (chosen != (lead > 0)) for name, chosen in raises.items()}, stated


def main(seeds, tables):
    options = games.make("holdem", {"house_rules": True}).options
    dealt = [deal_table(options, number) for number in range(tables)]
    everything = np.hstack(dealt)
    lost, _ = answers(everything, np.random.default_rng(0))
    truths = {name: losses.sum() / (tables * HANDS) for name, losses in lost.items()}
    found, closer = defaultdict(list), defaultdict(list)
    for seed in range(seeds):
        random = np.random.default_rng([1, seed])
        chosen = [dealt[number] for number in random.integers(tables, size=TABLES)]
        pool, places = np.hstack(chosen), np.repeat(range(TABLES), [t.shape[1] for t in chosen])
        losses = np.maximum(0, np.stack([-pool[0], pool[0]], axis=1))
        kinds, shares = (2 * pool[4] + (pool[0] < 0)).astype(int), np.full(len(losses), 1.0)
        picked, weights = draw(losses, shares / (TABLES * HANDS), kinds, QUESTIONS, str(seed))
        asked, groups = pool[:, picked], list(map(str, places[picked]))
        stakes, (lost, stated) = weights * np.abs(asked[0]), answers(asked, random)
        for name, own in lost.items():
            found[name].append(gamma_interval(weights * own, stakes, groups))
        for a, b in (("standard", "8 points off"), ("8 points off", "4 points off")):
            found[a, b].append(paired_interval(weights * (lost[a] - lost[b]), stakes, groups))
        statements = {
            name: [
                Statement((place, ""), group, "", None, (true,), (said,))
                for place, (group, true, said) in enumerate(zip(groups, asked[1], own, strict=True))
            ]
            for name, own in stated.items()
        }
        for other in ("4", "3 again"):
            closer[other].append(belief_gap(statements["3"], statements[other]).better)
        found["error"].append(summarize_beliefs(statements["4"]).error)
        leaning = random.normal(0.02, 0.03, TABLES)[places[picked]]
        found["bias"].append(estimate_ratio(leaning, np.ones(QUESTIONS), groups, 0.5))
        found["tables"].append(len(set(groups)))

    row("Player", "True loss", "Interval holds it")
    for name, truth in truths.items():
        row(name, f"{truth:.4f}", covered(found[name], truth))
    for pair in (pair for pair in found if isinstance(pair, tuple)):
        row(" against ".join(pair), "told apart by loss", told_apart(found[pair]))
    row("3 against 4 points off", "by p_win", f"{closer['4'].count('a') / seeds:.1%}")
    row("two that are 3 off", "by p_win", f"{1 - closer['3 again'].count(None) / seeds:.1%}")
    row(
        "error in p_win",
        "covered",
        covered(found["error"], np.mean([e.mean for e in found["error"]])),
    )
    row("a bias that differs by table", "covered", covered(found["bias"], 0.02))
    row("fewest tables in an exam", str(min(found["tables"])))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=1000)
    parser.add_argument("--tables", type=int, default=360)
    main(**vars(parser.parse_args()))
