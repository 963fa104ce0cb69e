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
    from showdown import _cli

    _cli.load_commands(sys.argv[1:])
    gc.freeze()
    gc.enable()
    try:
        signal.signal(signal.SIGINT, on_interrupt)
        _cli.main()
    except KeyboardInterrupt:
        sys.exit(1)
    finally:
        gc.freeze()


if __name__ == "__main__":
    main()
