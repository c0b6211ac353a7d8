from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from msvm_edu import MulticategorySVC, datasets
from msvm_edu.losses import CrammerSinger, WestonWatkins

GENERATORS = [
    datasets.two_clouds,
    partial(datasets.two_clouds, spread=1.5, flip=0.2),
    partial(datasets.rings, spread=0.3),
    datasets.blobs,
    partial(datasets.blobs, k=5, flip=0.3),
    datasets.sites,
    partial(datasets.sites, p=[0.1, 0.5, 0.3, 0.1], radius=0.7),
    datasets.sectors,
]


@pytest.mark.parametrize("generate", GENERATORS)
def test_p_and_the_bayes_error_match_a_large_sample(generate):
    data = generate(120_000)
    p, seen = data.p(data.X), data.y[:, None] == data.classes
    assert p.sum(axis=1) == pytest.approx(1)
    # Calibrated against each of these functions of x, to four standard errors.
    for weight in np.ones_like(p), p, p**3, data.X[:, :1] > 0, data.X[:, 1:] > 0.3:
        residual = weight * (seen - p)
        assert (abs(residual.mean(axis=0)) <= 4 * residual.std(axis=0) / len(p) ** 0.5).all()
    wrong = data.classes[p.argmax(axis=1)] != data.y
    assert abs(wrong.mean() - data.bayes_error) < 4 * wrong.std() / len(p) ** 0.5


@pytest.mark.parametrize("generate", GENERATORS)
def test_seeds(generate):
    first, again, other = (np.c_[tuple(generate(random_state=seed))] for seed in (1, 1, 2))
    assert (first == again).all() and (first != other).any()


def test_true_errors_count_a_tie_as_a_guess():
    data = datasets.sites(3000)
    assert data.error(MulticategorySVC().fit(*data)) == pytest.approx(0.53)
    assert data.error(MulticategorySVC(WestonWatkins()).fit(*data)) == pytest.approx(0.575)
    assert data.error(MulticategorySVC(CrammerSinger()).fit(*data)) == pytest.approx(2 / 3)
    assert data.error(DummyClassifier().fit(*data)) == pytest.approx(2 / 3)
    with pytest.raises(ValueError, match="same generator"):
        data.error(DummyClassifier().fit(data.X, data.y + 5))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: datasets.blobs(0), "n must"),
        (lambda: datasets.blobs(k=1), "k must"),
        (lambda: datasets.rings(spread=0), "spread"),
        (lambda: datasets.two_clouds(flip=0.5), "flip"),
        (lambda: datasets.sites(p=[8, 7, 5]), "counts"),
        (lambda: datasets.sectors(p=[1.5, -0.5]), "≥ 0"),
        (lambda: datasets.sites(radius=1), "touch"),
        (lambda: datasets.blobs().p([0, 0]), "one point"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_a_tie_counts_as_a_guess_inside_a_pipeline_and_a_search():
    data = datasets.sites(3000)
    pipeline = make_pipeline(StandardScaler(), MulticategorySVC(CrammerSinger()))
    search = GridSearchCV(pipeline, {"multicategorysvc__C": [1]}, cv=2)
    named = pd.DataFrame(data.X, columns=["a", "b"])
    for model in pipeline, search:
        assert data.error(model.fit(named, data.y)) == pytest.approx(2 / 3, abs=0.005)
