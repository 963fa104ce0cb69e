import re
from contextlib import nullcontext

import pytest

from support.pages import ROOT, examples, run_page

# The pages of docs/frameworks/ need their frameworks, so tests/frameworks/ runs them.
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda p: p.name)
def test_the_examples_run(page, tmp_path):
    run_page(page, tmp_path)


@pytest.mark.parametrize(
    ("block", "is_right"),
    [
        ("python\n>>> third * 2\n0.66...", True),
        ("python\n>>> third * 2\n0.67...", False),
        ("console\n$ echo a \\\n  b c\na ... c\n$ echo error: no >&2; false\nerror: no", True),
        ("console\n$ echo a\na\n$ echo b\nc", False),
        ("console\n$ echo a; false\na", False),
    ],
)
def test_a_shown_output_is_checked(block, is_right, tmp_path):
    page = tmp_path / "page.md"
    page.write_text(f"```python\nthird = 1 / 3\n```\n```{block}\n```\n")
    with nullcontext() if is_right else pytest.raises(AssertionError, match="page shows"):
        run_page(page, tmp_path)


def test_links_lead_to_files_and_headings():
    for page in [*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md")]:
        text = re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.S)
        for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", text):
            path, _, anchor = link.partition("#")
            target = page.parent / path if path else page
            assert target.exists(), f"{page.name} links to {link}"
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
                anchors = [re.sub(r"[^\w\- ]", "", h.lower()).replace(" ", "-") for h in headings]
                assert anchor in anchors, f"{page.name} links to {link}"
