"""A program written against a release keeps working, and nothing becomes public by accident."""

from support.public_names import listed_names, public_names


def test_no_public_name_is_removed():
    assert sorted(listed_names() - public_names()) == []


def test_every_public_name_is_listed():
    unlisted = sorted(public_names() - listed_names())
    assert unlisted == [], "if these are meant to be public: python tests/support/public_names.py"
