"""`showdown play`, through a pseudo-terminal."""

import pexpect
import pytest

from showdown import compare, holdem, report, run
from support.cli import COMMAND, logged


@pytest.fixture
def sit_down(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    monkeypatch.setenv("TERM", "dumb")

    def sit_down(*arguments):
        command = [*COMMAND[1:], "play", *arguments, "--out", "run"]
        return pexpect.spawn(COMMAND[0], command, encoding="utf-8", timeout=90)

    return sit_down


def answer(terminal, line):
    """Type a line at the next prompt, and return what was shown before it."""
    terminal.expect_exact("> ")
    terminal.sendline(line)
    return terminal.before


def finish(terminal, code=0):
    terminal.expect(pexpect.EOF)
    terminal.close()
    assert (terminal.exitstatus, "Traceback" in terminal.before) == (code, False), terminal.before
    return terminal.before


def play_out(terminal, line):
    while terminal.expect_exact(["> ", "Run folder"]) == 0:
        terminal.sendline(line)
    finish(terminal)


def test_a_move_is_graded_a_typo_is_asked_again_and_ctrl_c_keeps_the_rest(sit_down):
    terminal = sit_down("holdem")
    assert "T♠ 9♦" in answer(terminal, "raise")
    assert "'raise' is not one of" in answer(terminal, "fold")
    assert "'fold' is not one of" in answer(terminal, " 4X ")
    graded = answer(terminal, "check")
    for action, value in holdem.ev("Ts9d").items():
        assert f"{value:.4f}" in next(line for line in graded.splitlines() if action in line)
    assert "Dealer" in graded
    terminal.expect_exact("> ")
    terminal.sendintr()
    assert "same command resumes" in finish(terminal, code=1)
    assert [(r["action"], r["faults"]) for r in logged("run")] == [("raise_4x", []), ("check", [])]

    terminal = sit_down("holdem")
    assert "Hand 2, flop" in answer(terminal, "1")
    play_out(terminal, "1")
    comparison = compare("run", run("holdem", "bot:aggressive").folder)
    assert (comparison.a.model, comparison.samples) == ("human:you", 30)
    assert comparison.parts["preflop"] < 0


def test_in_the_count_a_person_picks_the_table_and_can_hand_over_the_seat(sit_down):
    terminal = sit_down("count", "-n", "1", "-a", '{"winners": 3, "losers": 3}')
    assert "contrarian" in answer(terminal, "nonsense")
    answer(terminal, "counter")
    answer(terminal, "bet 1.5")
    assert "p_win is a number from 0 to 1" in answer(terminal, "bet 0.5 5")
    answer(terminal, "auto watcher")
    assert "5 of these moves were made by a bot" in finish(terminal)
    first, *rest = logged("run")
    assert first["fields"] == {"p_win": 0.5, "expected_other_bettors": 5}
    assert (first["action"], len(rest), report("run").complete) == ("bet", 5, True)


def test_a_person_who_always_calls_scores_as_the_bot_that_does(sit_down):
    play_out(sit_down("poker", "-n", "3"), "call")
    comparison = compare("run", run("poker", "bot:call", episodes=3).folder)
    assert (comparison.samples, comparison.difference.mean) == (3, 0)


def test_the_end_of_input_quits(sit_down):
    terminal = sit_down("holdem")
    terminal.expect_exact("> ")
    terminal.sendeof()
    finish(terminal, code=1)
    assert logged("run") == []
