"""A fit stops at `tol`, unless there are ties to resolve."""

import numpy as np
import pytest
from common import B, C, D
from scipy import sparse
from sklearn.datasets import load_digits, load_iris
from sklearn.exceptions import ConvergenceWarning

from msvm_edu import MulticategorySVC, datasets
from msvm_edu._kernels.matrices import dense
from msvm_edu._solvers.backends.coordinate import face


@pytest.mark.parametrize("solver", ["auto", "coordinate", "interior-point"])
@pytest.mark.parametrize("tol", [1e-2, 1e-3, 1e-4, 1e-6])
@pytest.mark.parametrize("kernel", ["rbf", "linear"])
@pytest.mark.parametrize(("loss", "tied"), [(C, 2), (D, 3)])
def test_ties_show_at_any_tolerance(loss, tied, kernel, tol, solver):
    X, y = datasets.sites(3000)
    model = MulticategorySVC(loss, kernel=kernel, tol=tol, solver=solver).fit(X, y)
    assert (model.top_classes(X).sum(axis=1) == tied).all()


@pytest.mark.parametrize("tol", [1e-3, 1e-6])
@pytest.mark.parametrize("seed", range(4))
def test_so_they_do_where_only_some_points_tie(seed, tol):
    rng = np.random.default_rng(seed)
    X, y = np.repeat(np.eye(40), 4, axis=0), np.tile(range(4), 40)
    w = 200 * rng.dirichlet([2] * 4, 40).ravel()
    rough, exact = (
        MulticategorySVC(C, kernel="linear", **settings).fit(X, y, w).top_classes(np.eye(40))
        for settings in ({"tol": tol}, {"solver": "dual"})
    )
    assert 45 < exact.sum() < 100 and (rough == exact).all()


@pytest.mark.parametrize("tol", [1e-3, 1e-6])
def test_the_default_loss_ties_where_the_counts_do(tol):
    X, y = np.repeat(np.eye(60), 3, axis=0), np.tile(range(3), 60)
    w = np.tile([40, 40, 20], 60) * np.repeat(np.arange(1, 61), 3) / 30
    top = MulticategorySVC(tol=tol).fit(X, y, w).top_classes(np.eye(60))
    assert (top == [True, True, False]).all()


def test_a_fit_that_was_stopped_says_that_it_cannot_tell():
    X, y = datasets.sites(3000)
    with pytest.warns(ConvergenceWarning, match="raise max_iter"):
        model = MulticategorySVC(C, solver="interior-point", max_iter=4).fit(X, y)
    with pytest.warns(ConvergenceWarning, match="too rough to tell ties"):
        model.top_classes(X)
    model.top_classes(X, tol=0.1)


@pytest.mark.parametrize("loss", [MulticategorySVC().loss, C])
def test_no_digits_are_spent_where_nothing_ties(loss):
    X, y = load_digits(return_X_y=True)
    model = MulticategorySVC(loss, tol=1e-5).fit(X, y)
    assert model.top_classes(X).sum() == len(X) and 1e-7 < model.gap_ <= 1e-5


def test_newtons_step_ends_the_crawl_along_a_ridge(monkeypatch):
    X, y = load_iris(return_X_y=True)
    model = MulticategorySVC(B, C=100, solver="coordinate", max_iter=40)
    assert model.fit(X, y).gap_ <= 1e-6
    monkeypatch.setattr(face, "_MAX_SIZE", 0)
    with pytest.warns(ConvergenceWarning):
        assert model.fit(X, y).gap_ > 1e-5


@pytest.mark.parametrize("loss", [B, C, D])
def test_a_face_too_small_to_fix_the_intercept_does_not_throw_it(loss):
    X, y = datasets.blobs(2100, spread=0.8)
    model = MulticategorySVC(loss, C=0.02, gamma=0.1, solver="coordinate", max_iter=150)
    assert model.fit(X, y).gap_ <= 1e-6


def test_newtons_steps_leave_room_for_the_coordinate_steps():
    """Here a step on the face costs less than a survey, and cannot finish alone."""
    text = datasets.next_letter(context=2)
    context = np.unique(dense(text.X), axis=0, return_inverse=True)[1].ravel()
    X = sparse.eye_array(context.max() + 1, format="csr")[context]
    model = MulticategorySVC(D, C=1e-5, kernel="linear", fit_intercept=False, max_iter=40)
    assert model.fit(X, text.y, text.sample_weight).gap_ <= 1e-6
