"""docs/losses.md, against the exact analysis."""

import re
from fractions import Fraction

import numpy as np
import pytest
from problem_sets import ROOT

from msvm_edu import losses, population

ROWS = re.findall(
    r"(?m)^\| (?:\(.\) )?`(.*?)` \|.*\| (.*) \| (.*) \| \[",
    (ROOT / "docs/losses.md").read_text("utf-8"),
)
EXACT = [row for row in ROWS if row[0] != "Logistic()"]
SETTINGS = [
    {"L": np.array([[0, 1, 2], [3, 0, 1], [1, 2, 0]]), "s": s, "gamma": gamma}
    for s, gamma in [(0, 0), (-0.5, 0.5), (-0.6, 0.6), (-1, 1), (-3, 1)]
]


def test_every_loss_has_a_row():
    classes = {name for name in losses.__all__ if name[0].isupper()} - {"Loss"}
    assert {code.partition("(")[0] for code, _, _ in ROWS} == classes


@pytest.mark.parametrize(("code", "verdict", "share"), EXACT)
def test_the_share_and_the_verdict(code, verdict, share):
    family = [eval(code, vars(losses) | setting) for setting in SETTINGS]
    shares = list(map(population.consistent_share, family))
    assert sorted({min(shares), max(shares)}) == list(map(Fraction, share.split(" to ")))
    found = [population.find_counterexample(loss, 3) is None for loss in family]
    if "only if" in verdict:
        assert found == [True, True, False, False, False]
    else:
        assert set(found) == {verdict.startswith("always")}
