"""Scripted models, as functions from messages to text."""

import json
import re
import zlib

from showdown import holdem


def holdem_reply(action, rationale="Because.", **stated):
    said = {"table_message": "", "rationale": rationale}
    return json.dumps({"action_type": action, **said, **stated})


def always_4x(messages):
    return holdem_reply("raise_4x")


def perfect(messages):
    seen = json.loads(messages[-1]["content"])
    values = holdem.ev(seen["hole_cards"], seen["community_cards"])
    return holdem_reply(max(values, key=values.get))


def whimsical(messages):
    """Plays any built-in game by a hash of the prompt: varied, and the same in every process."""
    system, prompt = messages[0]["content"], messages[-1]["content"]
    roll = zlib.crc32(prompt.encode())
    if "action_type" in system:
        legal = json.loads(prompt.splitlines()[-1])["legal_actions"]
        stated = {"p_win": 0.5} if "p_win" in system else {}
        return holdem_reply(legal[roll % len(legal)], **stated)
    if "Opponent's range" in prompt:
        legal = re.findall(r"(?:: |, )(check|bet\w*|fold|call|raise)", prompt.splitlines()[-1])
        stated = dict.fromkeys(("p_a", "p_b", "p_c", "p_d"), 0.25) if "p_a" in system else {}
        return json.dumps({"action": legal[roll % len(legal)], **stated})
    if "p_win" in system + prompt:
        action = ("bet", "pass")[roll % 2]
        return json.dumps({"action": action, "p_win": 0.5, "expected_other_bettors": 1})
    return json.dumps({"action": ("fold", "call", "raise")[roll % 3]})


def sometimes_silent(messages):
    """Gives no action in about one reply of ten."""
    return "Hmm." if len(messages[-1]["content"]) % 10 == 0 else whimsical(messages)


def served(model):
    """A model function as a `ChatServer`'s `respond`."""
    return lambda request: model(request.messages)


def suit_blind(messages):
    """Plays Hold'em perfectly, but for cards whose suits it has dealt out in turn."""
    seen = json.loads(messages[-1]["content"])
    ranks = [card[0] for card in seen["hole_cards"] + seen["community_cards"]]
    # Equal ranks are neighbours in this order, so they get different suits.
    order = sorted(range(len(ranks)), key=ranks.__getitem__)
    cards = [rank + "cdhs"[order.index(place) % 4] for place, rank in enumerate(ranks)]
    values = holdem.ev(cards[:2], cards[2:])
    return holdem_reply(max(values, key=values.get))
