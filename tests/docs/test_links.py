"""The links between the pages, and the pages that the source names."""

import re

import pytest

from tests.support import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
PACKAGES = ("codeeval", "graders", "store", "toolchains", "tui")


def prose_of(page):
    return re.sub(r"(?ms)^```.*?^```$", "", page.read_text())


def links_of(page):
    links = re.findall(r"\]\(([^)\s]+)\)", prose_of(page))
    return [link for link in links if not link.startswith("https://")]


def anchors_of(page):
    """Returns the anchors that GitHub makes of the headings."""
    headings = re.findall(r"(?m)^#+ (.*)", prose_of(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def resolves(link, page):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors_of(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_resolves(page):
    assert [link for link in links_of(page) if not resolves(link, page)] == []


def test_the_readme_leads_to_every_page():
    linked = {ROOT / link.partition("#")[0] for link in links_of(ROOT / "README.md")}
    assert set(PAGES) - linked == {ROOT / "README.md"}


def test_the_source_names_only_pages_that_exist():
    files = [
        file
        for package in PACKAGES
        for file in (ROOT / package).rglob("*")
        if file.suffix in (".py", ".toml", ".sql", ".scm")
    ]
    named = {
        (file, page) for file in files for page in re.findall(r"(?<![./])docs/[\w-]+\.md", file.read_text())
    }
    assert {(file, page) for file, page in named if not (ROOT / page).exists()} == set()
