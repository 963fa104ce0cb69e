"""Whatever a model, a user or a game writes stays text."""

import pytest

from report.pages import PHONE, check_figures, loss_by_kind, panel, play, reply_with, report
from showdown import games
from showdown.games import Reply, Usage, _registry

MARKUP = (
    "\"'></pre></title></option></script><!-- <img id=planted src=x onerror=alert(1)>"
    "<script>alert(2)</script> &amp; {{ 7 * 7 }} $\\frac$ " + "w" * 200
)


def assert_only_text(page):
    assert not page.locator("#planted, img, [onerror]").count()
    assert page.locator("script").count() == 1
    page.locator("details").evaluate_all("all => all.forEach(e => e.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_markup_in_replies_names_and_prompts_is_shown_as_written(visit, tmp_path):
    def model(messages):
        messages = [{"content": "action_type"}, messages[-1]]
        text = MARKUP + reply_with(
            messages, rationale=MARKUP + "\u202e\x00\ud800", table_message=MARKUP
        )
        return Reply(text, reasoning=MARKUP, usage=Usage(input_tokens=1, output_tokens=1))

    settings = {"episodes": 1, "system_prompt": f"\n{MARKUP}", "extra_body": {MARKUP: MARKUP}}
    folders = [play(tmp_path / f"<i>{n}", "holdem", model, MARKUP, **settings) for n in "ab"]
    page = visit(report(*folders).file, viewport=PHONE)
    assert_only_text(page)
    name = f"{MARKUP} (<i>a)"
    assert page.locator(".leaderboard a").first.inner_text() == name
    assert page.locator(".model:visible").inner_text() == name
    assert name in page.locator(".cost table").inner_text()
    assert page.locator(".system-prompt pre").first.text_content() == f"\n{MARKUP}"
    card = page.locator(".card").first
    assert card.locator("blockquote bdi").inner_text() == MARKUP + r"\u202e\x00\ud800"
    reply, reasoning, _ = card.locator("pre").all_inner_texts()
    assert reply.startswith(MARKUP)
    assert reasoning == MARKUP


def test_a_script_that_got_into_the_page_would_not_run(browser, holdem, tmp_path):
    file = tmp_path / "planted.html"
    planted = "<script>document.title = 'ran'</script></main>"
    file.write_text(holdem.file.read_text("utf-8").replace("</main>", planted), "utf-8")
    page = browser.new_page(offline=True)
    page.goto(file.as_uri())
    assert page.title() == "model at Showdown Hold'em"
    assert page.get_by_text("Showing 6 of").is_visible()


class Toss(games.Episode):
    def __init__(self, index, game):
        super().__init__(index, game.reply_format)
        asked = {"system_prompt": game.system_prompt, "prompt": f"Toss {index}."}
        self.offer(
            games.Decision(
                id="call",
                stage=MARKUP,
                observation={"coin": MARKUP},
                legal_actions=("heads", "tails"),
                fallback="tails",
                **asked,
            )
        )

    def compute_key(self, decision):
        return games.AnswerKey({"heads": 0.5, "tails": -0.5}, ("heads",))

    def advance(self, decision, action, fields):
        won = (self.index % 4 > 0) == (action == "heads")
        self.settle(games.Outcome(realized={None: 1.0 if won else -1.0}, best_value=0.5))


class BentCoin(games.Game):
    name, unit, sample_name, prompt_version = "bent-coin", "coins", "toss-up", "1"
    options_type, large_mistake = games.Options, 1.0
    reply_format = games.ReplyFormat("call", ("heads", "tails"))
    bots = property(lambda self: {"random": lambda turn: {"call": turn.random_action()}})

    def deal(self, seed, index):
        return Toss(index, self)

    def default_system_prompt(self):
        return "Call the coin."


class MarkupAnalysis(games.Analysis):
    def mistake_kind(self, record):
        return MARKUP

    def panels(self, details):
        series = [
            games.Series(MARKUP, [0, 1], [1, 2], style, [(0, 2), (1, 3)])
            for style in ("line", "points", "reference")
        ]
        return [
            games.Chart(MARKUP, MARKUP, MARKUP, series, MARKUP),
            games.Chart("Nothing yet", "x", "y", [games.Series("none", [], [])]),
            games.Grid(MARKUP, [MARKUP], {MARKUP: [games.Cell(MARKUP, MARKUP)]}, MARKUP),
            games.Replay(MARKUP, {MARKUP: [games.Round(MARKUP, MARKUP, {})]}, caption=MARKUP),
            games.Table(MARKUP, [MARKUP, ""], [[MARKUP, None]], caption=MARKUP),
        ]


@pytest.fixture
def coin_page(visit, tmp_path, monkeypatch):
    monkeypatch.setitem(_registry._registered, BentCoin.name, BentCoin)

    def make():
        made = report(play(tmp_path / "run", BentCoin.name, "bot:random", episodes=20))
        return visit(made.file, viewport=PHONE), made.json

    return make


def test_a_game_with_no_panels_of_its_own_gets_a_whole_page(coin_page):
    page, summary = coin_page()
    assert_only_text(page)
    assert {"ev.mean", "realized.high", "accuracy"} <= check_figures(page, summary)
    assert panel(page, "Coins won beside luck-free ev").locator(".series").count() == 3
    assert loss_by_kind(page) == {
        "tails instead of heads": summary["ev_loss"]["mean"],
        "fallback": 0,
    }
    assert page.locator(".situation").first.inner_text() == f"coin {MARKUP}"


def test_markup_in_a_games_panels_is_shown_as_written(coin_page, monkeypatch):
    situation = games.Situation(MARKUP, cards={MARKUP: [MARKUP, "<h"]})
    monkeypatch.setattr(BentCoin, "situation", lambda game, seen: situation)
    monkeypatch.setattr(BentCoin, "analysis", lambda game: MarkupAnalysis())
    monkeypatch.setattr(BentCoin, "traits", games.Traits(title=MARKUP, part_name=MARKUP))
    page, _ = coin_page()
    for pickable in page.locator(".pickable").all():
        pickable.locator("[title]").focus()
        assert pickable.get_by_role("status").inner_text() == MARKUP
    assert page.locator(".pickable").count() == 2
    page.locator("select[name=kind]").select_option(index=1)
    assert page.locator(".card:visible").count() == 6
    assert_only_text(page)
