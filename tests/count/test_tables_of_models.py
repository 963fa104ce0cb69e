"""Several models at one table, through the real command and a real server."""

import json
import threading
import zlib

from support.cli import logged, scores, showdown, showdown_json, start_showdown, wait_until
from support.count import count_reply

MODELS = ["m1", "m2", "m3", "m4", "m5"]


def own_way(request):
    """Each model plays differently, and what it writes down steers its later moves."""
    roll = zlib.crc32((request.body["model"] + request.prompt).encode())
    return count_reply(("bet", "pass")[roll % 2], roll % 11 / 10, roll % 6, note=f"{roll:x}")


def arguments(server, out, shoes):
    options = json.dumps({"table": MODELS, "memory": "notes", "winners": 3, "losers": 3})
    model = ["--model", "m0", "--base-url", server.url]
    return ["run", "count", *model, "-n", shoes, "-a", options, "--out", out]


def test_the_seats_of_a_round_are_asked_at_once(serve):
    all_six = threading.Barrier(6, timeout=60)

    def respond(request):
        all_six.wait()
        return own_way(request)

    printed = showdown(*arguments(serve(respond), "run", 1), "--max-retries", 0).stdout
    assert len(logged("run")) == 36
    for words in ("reading the cards", "reading the room", "estimates", *MODELS):
        assert words in printed


def test_a_table_killed_in_mid_round_resumes_to_the_same_result(serve):
    unbroken = showdown_json(*arguments(serve(own_way), "unbroken", 2))
    killed = threading.Event()

    def stall_two_seats(request):
        if request.body["model"] in ("m2", "m5") and json.loads(request.prompt)["round"] == 3:
            killed.wait(120)
        return own_way(request)

    server = serve(stall_two_seats)
    answered = 2 * (2 * 6 + 4)  # in each shoe, two rounds and four seats of the third
    with start_showdown(*arguments(server, "broken", 2)) as process:
        try:
            wait_until(lambda: len(logged("broken")) == answered and len(server.requests) == 36)
        finally:
            process.kill()
            process.wait()
            killed.set()
    assert showdown_json("report", "broken")["complete"] is False

    server.requests.clear()
    resumed = showdown_json(*arguments(server, "broken", 2))
    assert len(server.requests) == 2 * 36 - answered
    assert scores(resumed) == scores(unbroken) == scores(showdown_json("report", "broken"))
    assert list(resumed["others"]) == MODELS
