"""A callable kernel reads points that are not rows of numbers, as it does in `SVC`."""

import pickle
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import cross_val_score
from sklearn.svm import SVC

from msvm_edu import BinarySVC, ImportVectorSVC, MulticategorySVC

rng = np.random.default_rng(0)
y = np.arange(30) % 3
WORDS = ["".join(rng.choice([*"012", *str(j) * 3], rng.integers(4, 12))) for j in y]


def counts(words):
    return np.array([[Counter(word)[letter] for letter in "012"] for word in words], float)


def spectrum(A, B):
    return counts(A) @ counts(B).T


CONTAINERS = {
    "list": list,
    "tuple": tuple,
    "array": np.array,
    "series": lambda words: pd.Series(words, index=range(len(words), 0, -1)),
    "ragged lists": lambda words: [list(word) for word in words],
    "dictionaries": lambda words: [Counter(word) for word in words],
}


@pytest.mark.parametrize("name", CONTAINERS)
def test_it_is_the_fit_to_the_kernels_features(name):
    container, w = CONTAINERS[name], np.arange(30) % 4
    model = MulticategorySVC(kernel=spectrum).fit(container(WORDS), y, w)
    linear = MulticategorySVC(kernel="linear").fit(counts(WORDS), y, w)
    assert model.objective_ == pytest.approx(linear.objective_, rel=1e-6)
    model, new = pickle.loads(pickle.dumps(model)), ["0001", "2212", "11"]
    assert model.class_scores(container(new)) == pytest.approx(
        linear.class_scores(counts(new)), abs=1e-3
    )
    assert counts(model.support_vectors_).tolist() == counts(WORDS)[model.support_].tolist()


def test_two_classes_agree_with_svc():
    ours = BinarySVC(kernel=spectrum).fit(WORDS, y == 0)
    theirs = SVC(kernel=spectrum, tol=1e-9).fit(WORDS, y == 0)
    assert ours.decision_function(WORDS) == pytest.approx(
        theirs.decision_function(WORDS), abs=1e-4
    )


def test_other_machines_and_tools():
    assert cross_val_score(MulticategorySVC(kernel=spectrum), WORDS, y, cv=3).mean() > 0.7
    assert ImportVectorSVC(kernel=spectrum, max_support=3).fit(WORDS, y).score(WORDS, y) > 0.7
    model = MulticategorySVC(kernel=spectrum, warm_start=True).fit(WORDS, y)
    assert model.fit(WORDS * 40, np.tile(y, 40)).score(WORDS, y) > 0.7  # past one working set


def test_mistakes():
    model = MulticategorySVC(kernel=spectrum).fit(WORDS, y)
    with pytest.raises(ValueError, match=r"For one point, write \[x\]"):
        model.predict("0012")
    with pytest.raises(ValueError, match="inconsistent numbers of samples"):
        model.fit(WORDS[1:], y)


def test_a_table_of_words_must_keep_its_columns():
    table = pd.DataFrame({"word": WORDS, "other": "1"})
    model = MulticategorySVC(kernel=lambda A, B: spectrum(A.iloc[:, 0], B.iloc[:, 0]))
    assert model.fit(table, y).score(table, y) > 0.7
    with pytest.raises(ValueError, match="feature names"):
        model.predict(table[["other", "word"]])
