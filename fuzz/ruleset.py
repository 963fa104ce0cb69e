"""Any ruleset file is refused with an InputError, or gives a ruleset that the engine can use.

pip install atheris && python fuzz/ruleset.py -max_total_time=60
"""

import json
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["showdown"]):
    from showdown import InputError, holdem

DEFAULT = holdem.Ruleset().to_dict()
# Bytes alone seldom spell a key, so most inputs are given as the value of one.
TEMPLATES = [
    b"%s",
    *(b'{"%s": %%s}' % key.encode() for key in DEFAULT),
    *(
        b'{"%s": {"%s": %s}}' % (key.encode(), inner.encode(), value)
        for key in ("blind_paytable", "raise_multiples_of_ante", "chat")
        for inner in DEFAULT[key]
        for value in (b"%s", b'"%s"', b'"%s:1"', b'"7:%s"', b"[%s]")
    ),
]


def check(path: Path, data: bytes) -> None:
    path.write_bytes(TEMPLATES[sum(data[:1]) % len(TEMPLATES)] % data[1:])
    try:
        rules = holdem.Ruleset.load(path)
    except InputError as error:
        str(error).encode()
        return
    assert holdem.Ruleset.from_dict(json.loads(json.dumps(rules.to_dict()))) == rules
    assert tuple(holdem.ev("AhKh", "QhJh2c", ruleset=rules)) == rules.actions("flop")


with tempfile.TemporaryDirectory() as folder:
    atheris.Setup(sys.argv, lambda data: check(Path(folder, "rules.json"), data))
    atheris.Fuzz()
