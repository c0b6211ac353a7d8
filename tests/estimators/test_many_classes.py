import tracemalloc

import numpy as np
import pytest
from common import SMOOTH, B, own

from msvm_edu import MulticategorySVC
from msvm_edu._estimators.multicategory import MAX_CLASSES
from msvm_edu._solvers.model.hinge_form import _convex_tables
from msvm_edu.losses._base import trace


@pytest.mark.parametrize("loss", [own(B.formula), SMOOTH["squared (c)"]])
def test_the_tables_grow_with_the_hinges_and_no_faster(loss):
    def bytes_for_each_hinge(k):
        tracemalloc.start()
        try:
            _convex_tables(trace(loss, k))
            return tracemalloc.get_traced_memory()[1] / (k * (k - 1))
        finally:
            tracemalloc.stop()

    assert bytes_for_each_hinge(80) < 1.2 * bytes_for_each_hinge(20)


def test_a_hundred_classes():
    rng, y = np.random.default_rng(0), np.arange(400) % 100
    centres = 2 * rng.normal(size=(100, 10))
    model = MulticategorySVC().fit(centres[y] + rng.normal(size=(400, 10)) / 2, y)
    assert model.gap_ <= 1e-6 and (model.predict_proba(centres).argmax(axis=1) == y[:100]).all()


def test_too_many_classes_are_refused_before_the_formula_is_read():
    y = np.arange(3 * (MAX_CLASSES + 1)) // 3
    with pytest.raises(ValueError, match="1,001 classes, and the limit is 1,000"):
        MulticategorySVC(own(lambda f, y: pytest.fail("read"))).fit(y[:, None], y)
