"""The start of the `showdown` command, and of `python -m showdown`."""

import os
import signal
import sys


def main() -> None:
    # Ctrl-C inside an import can surface as any error. Nothing has been written yet, so just leave.
    on_interrupt = signal.signal(signal.SIGINT, lambda *_: os._exit(1))
    from showdown import _cli

    signal.signal(signal.SIGINT, on_interrupt)
    try:
        _cli.main()
    except KeyboardInterrupt:
        sys.exit(1)


if __name__ == "__main__":
    main()
