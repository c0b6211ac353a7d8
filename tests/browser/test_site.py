"""The site, built as `python run.py site` builds it, and opened with the network off."""

import runpy
import subprocess
import sys
from functools import cache
from pathlib import Path
from urllib.parse import urljoin, urlparse
from urllib.request import url2pathname

import pytest
from bs4 import BeautifulSoup
from chromium import broken_formulas, new_page
from problem_sets import ROOT

import msvm_edu

pytest.importorskip("myst_nb", reason="needs the docs extra")

CLIPPED = (
    "boxes => boxes.filter(b => b.scrollWidth > b.clientWidth + 2).map(b => b.textContent)"
)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site") / "site"
    command = [sys.executable, "-m", *runpy.run_path(ROOT / "run.py")["SPHINX"], folder]
    build = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert build.returncode == 0, build.stderr
    return folder


@cache
def soup(path):
    return BeautifulSoup(path.read_bytes(), "html.parser")


def leads_somewhere(page, link):
    address = urlparse(urljoin(page.as_uri(), link))
    if address.scheme != "file":
        return address.scheme == "https"
    path = Path(url2pathname(address.path))
    return path.is_file() and (not address.fragment or address.fragment in anchors(path))


@cache
def anchors(path):
    return {tag["id"] for tag in soup(path).select("[id]")}


def test_every_link_and_picture_leads_somewhere(site):
    links = [
        (page, tag.get("href") or tag["src"])
        for page in site.rglob("*.html")
        for tag in soup(page).select("[href], [src]")
    ]
    assert len(links) > 1000
    assert [link for link in links if not leads_somewhere(*link)] == []


def test_each_lesson_has_all_its_figures_with_alt_text(site):
    for lesson in ROOT.glob("notebooks/*.ipynb"):
        figures = soup(site / f"notebooks/{lesson.stem}.html").select(".cell_output img")
        assert len(figures) == lesson.read_text("utf-8").count('"image/png": "')
        assert not [figure for figure in figures if figure["alt"].endswith(".png")]
    readouts = soup(site / "notebooks/explorers.html").select(".text_html")
    assert len(readouts) == len(msvm_edu.widgets.__all__)


def test_the_reference_has_every_public_name(site):
    names = []
    for name in msvm_edu.__all__:
        inner = getattr(getattr(msvm_edu, name), "__all__", None)
        names += [f"{name}.{each}" for each in inner] if inner else [name]
    assert {f"msvm_edu.{name}" for name in names} <= anchors(site / "docs/site/api.html")


def test_the_formulas_render_and_a_reader_can_find_lesson_00(site):
    pages = [page for page in sorted(site.rglob("*.html")) if soup(page).select_one(".math")]
    assert len(pages) > 30
    with new_page() as page:
        for path in pages:
            page.goto(path.as_uri())
            assert broken_formulas(page, "article") == [], path.name
            assert page.locator("mjx-container").count() >= page.locator(".math").count()
            assert page.locator(".math-wrapper").evaluate_all(CLIPPED) == [], path.name
        page.goto((site / "index.html").as_uri())
        page.locator("article").get_by_role("link", name="lesson 00").click()
        assert page.url.endswith("00_start_here.html")
