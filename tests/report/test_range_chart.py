"""The page of `showdown solve endgame --html`, in a real browser."""

import json

from support.cli import showdown_json

GAME = {"board": "Ks7s2h4h", "first_range": "AA,QJs", "second_range": "KQ,77", "pot": 100}
GAME |= {"stack": 250, "bets": ["50%"]}


def test_the_chart_shows_each_hand_and_steps_through_the_street(visit, tmp_path):
    data = showdown_json("solve", "endgame", "-a", json.dumps(GAME), "--html", "chart.html")
    page = visit(tmp_path / "chart.html")
    assert page.locator("#chart button").count() == 169
    assert page.locator("#chart button:enabled").all_inner_texts() == ["AA", "QJs"]
    page.get_by_role("button", name="QJs").click()
    bets = data["turns"][0]["hands"]["QsJs"]["strategy"][1]
    assert f"{bets:.1%}" in page.locator("#hands tr", has_text="Q♠ J♠").inner_text()
    page.locator("#actions button", has_text="bet 50").click()
    assert page.locator("#who").inner_text() == "Second player, pot 150, 250 behind"
    assert page.locator("#chart button:enabled").all_inner_texts() == ["KQs", "KQo", "77"]
    page.get_by_role("button", name="start").click()
    assert page.locator("#who").inner_text().startswith("First player, pot 100")
