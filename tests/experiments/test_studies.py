from functools import partial

import numpy as np
import pandas as pd
import pytest
from common import A, B, C, D, own, sample
from sklearn.datasets import load_wine
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, StratifiedKFold, cross_val_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from msvm_edu import BinarySVC, MulticategorySVC, datasets, experiments, plots
from msvm_edu.experiments._running import seeds
from msvm_edu.losses import Logistic

X, y = sample(45)
BROKEN = own(lambda f, y: max(f))
STUDIES = {
    "learning_curves": ((datasets.blobs, [15, 30]), {"repeats": 2}, plots.learning_curves),
    "label_noise": ((datasets.blobs, [0, 0.2]), {"repeats": 2, "n": 30}, plots.label_noise),
    "compare": ((X, y), {"cv": 3}, plots.comparison),
    "stability": ((X, y), {"repeats": 3}, plots.stability),
    "variable_selection": ((X, y, 1), {"repeats": 3}, plots.variable_selection),
}
each_study = pytest.mark.parametrize("name", STUDIES)


def study(name, machines, **settings):
    args, own_settings, _ = STUDIES[name]
    settings = {"C": 1, "progress": False, **own_settings, **settings}
    return getattr(experiments, name)(machines, *args, **settings)


@each_study
def test_machines_share_their_samples_and_a_seed_repeats_them(name):
    twins = study(name, {"one": D, "two": D}).set_index("machine")
    assert (twins.loc["one"].to_numpy() == twins.loc["two"].to_numpy()).all()
    assert study(name, [D]).equals(study(name, D, n_jobs=2))
    assert not study(name, [D]).equals(study(name, [D], random_state=1))


@each_study
def test_a_failed_fit_is_reported_in_its_row_and_the_rest_are_kept(name):
    hasty = MulticategorySVC(kernel="linear", max_iter=1)
    table = study(name, {"$a_$": B, "broken": BROKEN, "hasty": hasty})
    good, broken, warned = (rows for _, rows in table.groupby("machine", sort=False))
    assert (good["problem"] == "").all() and good.notna().all(axis=None)
    assert broken["problem"].str.contains("TypeError.*Write maximum").all()
    assert broken.iloc[:, -2].isna().all() and len(broken) == len(good)
    assert warned["problem"].str.startswith("ConvergenceWarning").all()
    assert warned.notna().all(axis=None)
    STUDIES[name][2](table).figure.canvas.draw()


@each_study
def test_progress_is_shown_unless_it_is_turned_off(name, capsys):
    study(name, [D])
    assert capsys.readouterr().err == ""
    study(name, [D], progress=True)
    assert "fit" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("model", "C_name"),
    [(SVC(), "svc__C"), (OneVsRestClassifier(SVC()), "onevsrestclassifier__estimator__C")],
)
def test_compare_is_scikit_learns_nested_cross_validation(model, C_name):
    Z, labels = load_wine(return_X_y=True)
    Z, (seed,) = Z[:, [1, 4, 12]], seeds(3, 1, "")
    inner, outer = (StratifiedKFold(n, shuffle=True, random_state=seed) for n in (3, 5))
    search = GridSearchCV(
        make_pipeline(StandardScaler(), model), {C_name: [0.01, 1, 1e4]}, cv=inner
    )
    table = experiments.compare(
        [model], Z, labels, C=[1e4, 0.01, 1], random_state=3, progress=False
    )
    assert table["error"].tolist() == pytest.approx(
        1 - cross_val_score(search, Z, labels, cv=outer)
    )


def test_the_errors_at_three_sites():
    table = experiments.learning_curves(
        [A, B, C, D], datasets.sites, [30_000], repeats=1, C=1, progress=False
    )
    assert table["tie_error"].tolist() == pytest.approx([0.575, 0.53, 0.575, 2 / 3])
    assert table["tied"].tolist() == [1, 0, 1, 1] and set(table["bayes_error"]) == {0.53}


def test_each_machine_gets_its_own_c():
    grid = [5 / 30_000, 1]
    table = experiments.learning_curves(
        [B, C], datasets.sites, [30_000], repeats=1, C=[1e-9, *grid], progress=False
    )
    assert table["C"][1] == grid[0] and table["tie_error"][1] == pytest.approx(0.53)
    assert table["C"][0] == 1


def test_true_errors_agree_with_the_data_sets_own():
    (seed,) = seeds(0, 1, "")
    for generator in datasets.rings, datasets.sectors:
        data = generator(40, random_state=seed)
        row = experiments.learning_curves(
            D, generator, 40, repeats=1, C=2, progress=False
        ).iloc[0]
        model = MulticategorySVC(D, C=2).fit(*data)
        assert row["tie_error"] == pytest.approx(data.error(model))
        assert row["loose_tie_error"] == pytest.approx(data.error(model, tol=1e-3))


def test_noise_spoils_the_training_set_alone():
    noise = partial(
        experiments.label_noise,
        BinarySVC(kernel="linear"),
        datasets.two_clouds,
        C=1,
        progress=False,
    )
    clean, reversed_ = noise([0, 1]).groupby("rate")["error"].mean()
    assert clean < 0.1 and reversed_ == pytest.approx(1 - clean, abs=0.005)  # 24,000 points
    assert noise([0.2], distance=8)["error"].mean() > noise([0.2])["error"].mean() + 0.1


def test_stability_lies_between_a_constant_and_noise():
    rng = np.random.default_rng(0)
    machines = {"constant": DummyClassifier(), "fit": D}
    table = experiments.stability(machines, rng.normal(size=(45, 8)), y, progress=False)
    constant, fit = table.groupby("machine")["disagreement"].mean()
    assert constant == 0 and fit > 0.3
    assert (table["error"] >= table["disagreement"] / 2 - 1e-12).all()


def test_selection_finds_the_features_that_matter():
    rng = np.random.default_rng(0)
    Z = pd.DataFrame(
        np.c_[rng.normal(size=(45, 3)), datasets.blobs(45).X * 1e-3], columns=[*"abcde"]
    )
    table = experiments.variable_selection(D, Z, y, keep=2, repeats=10, progress=False)
    assert table.groupby("feature")["selected"].mean().gt(0.7).tolist() == [0, 0, 0, 1, 1]
    assert (table.groupby("repeat")["selected"].sum() == 2).all()


def test_a_rare_class_and_text_labels():
    labels = np.r_[["rare"], np.array(["a", "b", "c"])[y[1:]]]
    with pytest.warns(UserWarning, match="'rare' has 1"):
        table = experiments.compare([D], X, labels, C=[1, 10], progress=False)
    assert (table["problem"] == "").all() and table["error"].mean() < 0.5


def test_the_plots_show_the_tables_numbers():
    table = study("learning_curves", [B], repeats=4)
    line, _, (bars,) = plots.learning_curves(table).containers[0]
    errors = table.groupby("n")["tie_error"]
    assert list(line.get_ydata()) == list(errors.mean())
    assert [np.ptp(bar[:, 1]) for bar in bars.get_segments()] == pytest.approx(
        list(2 * errors.std())
    )
    assert line.get_color() == plots.loss_style(B)["color"]
    table = study("compare", [B])
    assert list(plots.comparison(table).lines[0].get_xdata()) == list(table["tie_error"])
    with pytest.raises(ValueError, match="no column 'n'"):
        plots.learning_curves(table)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: study("compare", []), "no machines"),
        (lambda: study("compare", [B, B]), "same name"),
        (lambda: study("compare", [type(B)]), "with its brackets"),
        (lambda: study("compare", [B], C=[1, -1]), "C must be"),
        (lambda: study("compare", [B], cv=1), "cv must be"),
        (lambda: study("compare", [B], cv=20), "too few for 20 folds"),
        (lambda: study("stability", [B], C=[1, 2]), "takes one C"),
        (lambda: study("stability", [B], repeats=0), "repeats must be"),
        (lambda: study("label_noise", [B], distance=0), "distance > 0"),
        (lambda: experiments.compare([B], X, X[:, 0]), "look like measurements"),
        (lambda: experiments.compare([B], X, 0 * y), "at least two classes"),
        (lambda: experiments.learning_curves([B], datasets.blobs()), "no brackets"),
        (lambda: experiments.learning_curves([B], datasets.blobs, []), "sizes is empty"),
        (lambda: experiments.variable_selection([B], X, y, 3), "at most the 2 features"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_a_classifiers_own_c_is_never_replaced_in_silence():
    with pytest.warns(UserWarning, match="replaces the C of mine"):
        experiments.compare({"mine": SVC(C=5)}, X, y, cv=2, progress=False)
    search = GridSearchCV(SVC(), {"C": [0.001]}, cv=2)
    searched = experiments.compare([search], X, y, cv=2, progress=False)
    fixed = experiments.compare([SVC()], X, y, cv=2, C=0.001, progress=False)
    assert searched["C"].isna().all() and searched["error"].equals(fixed["error"])


@pytest.mark.parametrize(
    ("settings", "message"),
    [({"kernel": "precomputed"}, "as a function"), ({"random_state": 0.5}, "whole number")],
)
def test_settings_that_a_study_cannot_use(settings, message):
    with pytest.raises(ValueError, match=message):
        experiments.compare([B], X, y, **settings)


def test_logistic_regression_takes_the_studys_c_in_any_version_of_scikit_learn():
    machines = {"theirs": LogisticRegression(), "ours": Logistic()}
    for price in 0.01, 10:
        table = experiments.variable_selection(
            machines, X, y, 1, repeats=1, C=price, progress=False
        )
        theirs, ours = table["weight"].to_numpy().reshape(2, -1)
        assert set(table["problem"]) == {""} and theirs == pytest.approx(ours, rel=0.01)
