"""The start of the `showdown` command, and of `python -m showdown`."""

import gc
import os
import signal
import sys


def main() -> None:
    # Ctrl-C inside an import can surface as any error. Nothing has been written yet, so just leave.
    on_interrupt = signal.signal(signal.SIGINT, lambda *_: os._exit(1))
    # Modules last as long as the process, so searching them for garbage only costs time: about a
    # tenth of start-up, and as much again at exit.
    gc.disable()
    if _answer_plain_spot(sys.argv[1:]):
        return
    from showdown import _cli

    _cli.load_commands(sys.argv[1:])
    gc.freeze()
    gc.set_threshold(20_000)  # rows are made in thousands, and are freed without its help
    gc.enable()
    try:
        signal.signal(signal.SIGINT, on_interrupt)
        _cli.main()
    except KeyboardInterrupt:
        sys.exit(1)
    finally:
        gc.freeze()


def _answer_plain_spot(arguments: list[str]) -> bool:
    """Answer `ev HOLE [BOARD] [--json]` without Typer, which is most of that command's time.

    Any other arguments, and any error, are left to the command itself.
    """
    cards = [argument for argument in arguments[1:] if argument != "--json"]
    if arguments[:1] != ["ev"] or len(cards) not in (1, 2) or any(c[:1] == "-" for c in cards):
        return False
    from showdown._errors import InputError
    from showdown.holdem._spot_answer import spot_answer

    try:
        answer = spot_answer(cards[0], "".join(cards[1:]), as_json="--json" in arguments)
        print(answer, flush=True)
    except (InputError, OSError):
        return False
    return True


if __name__ == "__main__":
    main()
