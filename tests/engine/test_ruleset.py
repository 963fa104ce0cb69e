import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from showdown import InputError, holdem
from showdown.holdem import Ruleset

DEFAULT_FILE = Path(__file__).with_name("default_ruleset.json")
DEFAULT_KEYS = json.loads(DEFAULT_FILE.read_text())
ROYAL_200 = {"blind_paytable": {"royal_flush": "200:1"}}


def test_the_default_is_antearenas_ruleset():
    assert Ruleset.load(DEFAULT_FILE) == Ruleset()
    assert Ruleset().to_dict() == DEFAULT_KEYS


def test_keys_left_out_keep_their_defaults_and_the_blind_follows_the_ante():
    rules = Ruleset(ante=20, **ROYAL_200)
    assert rules.to_dict()["blind"] == 20
    payouts = [rules.blind_payout(name) for name in ("royal_flush", "flush", "pair")]
    assert payouts == [4000, 30, 0]
    assert Ruleset.from_dict(rules.to_dict()) == rules


def test_raises_name_the_actions_and_the_descriptions_stay_true():
    keys = DEFAULT_KEYS | {"raise_multiples_of_ante": {"preflop": [2, 5], "river": [1, 3]}}
    rules = Ruleset.from_dict(keys | {"tie": "the house wins"})
    assert list(holdem.ev("AhKd", ruleset=rules)) == ["raise_5x", "raise_2x", "check"]
    assert rules.actions("river") == ("raise_3x", "raise_1x", "fold")
    written = rules.to_dict()
    assert "raise_5x, raise_2x or check" in written["decision_points"]["preflop"]
    assert "any ace" not in written["reference"]["preflop"]
    assert written["tie"] == DEFAULT_KEYS["tie"]


def test_every_form_of_the_ruleset_argument():
    Path("rules.json").write_text(json.dumps(ROYAL_200))
    for rules in (Ruleset(**ROYAL_200), ROYAL_200, "rules.json", Path("rules.json")):
        # A royal flush wins the play bet and the blind, and the ante if the dealer qualifies.
        assert 201 < holdem.ev("AsKs", "QsJsTs2c3d", ruleset=rules)["raise_1x"] < 202


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_files_as_editors_save_them(encoding, line_end):
    text = f"\n{json.dumps(ROYAL_200, indent=4)}\n\n".replace("\n", line_end)
    Path("rules.json").write_bytes(text.encode(encoding))
    assert Ruleset.load("rules.json") == Ruleset(**ROYAL_200)


def test_values_as_people_and_programs_write_them():
    paytable = {"royal_flush": " 400 : 2", "straight": "Push"}
    Path("rules.json").write_text(json.dumps({"ante": 20.0, "blind_paytable": paytable}))
    expected = Ruleset(ante=20, blind_paytable={"royal_flush": "200:1", "straight": "push"})
    assert Ruleset.load("rules.json") == expected


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("", "as JSON"),
        ('{"ante": 10,}', "line 1 column 1[23]"),
        ("[" * 100_000, "as JSON"),
        (" " * 1_000_001, "over the limit of 1,000,000 bytes"),
        ("[]", "must be an object"),
        ('{"ante": 10, "ante": 20}', "'ante' appears twice"),
        ('{"Ante": 20}', "unknown key 'Ante'; did you mean 'ante'"),
        ('{"ante": "20"}', "ante: must be a whole number"),
        ('{"ante": 20.5}', "ante: must be a whole number"),
        ('{"ante": true}', "ante: must be a whole number"),
        ('{"ante": NaN}', "ante: must be a whole number"),
        ('{"ante": 5}', "flush pays 3:2, not a whole number of chips on an ante of 5"),
        ('{"ante": 20, "blind": 10}', "blind must equal the ante, 20"),
        ('{"trips_bet": true}', "trips_bet can only be false"),
        ('{"players": true}', "players can only be 1"),
        ('{"chat": {"delivery": "all"}}', "chat.delivery: Input should be 'none'"),
        ('{"blind_paytable": {"pair": "1:1"}}', "blind_paytable: unknown key 'pair'"),
        ('{"blind_paytable": {"flush": 1.5}}', "blind_paytable.flush: must be odds"),
        ('{"blind_paytable": {"flush": "1:0"}}', "blind_paytable.flush: must be odds"),
        ('{"raise_multiples_of_ante": {"flop": []}}', "flop: must be a list of 1 to 7"),
        ('{"raise_multiples_of_ante": {"flop": [2, 2]}}', "flop: 2 appears twice"),
        ('{"raise_multiples_of_ante": {"flop": [101]}}', "each of 1 to 100 antes, not .101."),
        ('{"removed_ranks": "27Q"}', "removed_ranks: must be a list of ranks"),
        ('{"removed_ranks": ["2", "Ah"]}', "removed_ranks: must be a list of ranks.*'Ah'"),
        ('{"removed_ranks": ["T", 10]}', "removed_ranks: 'T' appears twice"),
        (json.dumps({"removed_ranks": [*"23456789TJQ"]}), "leaves 8 cards, and a hand takes 9"),
        ('{"ante": 1000002}', "from 1 to 1,000,000"),
        ('{"ante": 200002}', "royal_flush pays 100,001,000 chips, over the limit of 100,000,000"),
    ],
    ids=lambda text: text[:40],
)
def test_a_bad_file_is_refused_by_name(text, named):
    Path("rules.json").write_text(text)
    with pytest.raises(InputError, match=f"rules.json.*{named}"):
        Ruleset.load("rules.json")


@pytest.mark.parametrize("path", ["missing.json", "."])
def test_a_file_that_cannot_be_read_is_named(path):
    with pytest.raises(InputError, match=f"cannot read the ruleset {path}"):
        holdem.ev("AhKd", ruleset=path)


def test_the_largest_stakes_are_solved_exactly():
    def largest(ante):
        return Ruleset(
            ante=ante,
            blind_paytable=dict.fromkeys(DEFAULT_KEYS["blind_paytable"], "100:1"),
            raise_multiples_of_ante={"preflop": [100], "flop": [100], "river": [100]},
        )

    assert largest(1_000_000).blind_payout("pair") == 100_000_000
    chips, counts = holdem.solve(largest(1_000_000)).chips["AA"], holdem.outcomes("AhAd")
    # With aces the player beats every dealer who does not qualify.
    antes = counts.wins - (counts.deals - counts.dealer_qualifies) - counts.losses
    expected = antes + 200 * counts.wins - 101 * counts.losses
    assert chips["raise_100x"] == 1_000_000 * expected > 2**61
    assert holdem.chip_sums("AhAd", ruleset=largest(1)).chips["raise_100x"] == expected


NAMES = st.sampled_from(
    [*DEFAULT_KEYS, *DEFAULT_KEYS["blind_paytable"], "flop", "river", "max_chars", "self"]
)
VALUES = st.recursive(
    st.one_of(
        st.integers(), st.floats(), st.text(), st.from_regex(r"\d+:\d+", fullmatch=True), st.none()
    ),
    lambda values: st.lists(values) | st.dictionaries(NAMES, values),
    max_leaves=5,
)


@given(st.dictionaries(NAMES, VALUES, max_size=2))
def test_any_object_is_refused_or_gives_a_ruleset_that_works(keys):
    try:
        rules = Ruleset.from_dict(keys)
    except InputError:
        return
    assert Ruleset.from_dict(json.loads(json.dumps(rules.to_dict()))) == rules
    assert tuple(holdem.ev("AhKd", "2c3c4c", ruleset=rules)) == rules.actions("flop")
