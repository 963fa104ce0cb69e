"""`python -m showdown`."""

from showdown._cli import main

main()
