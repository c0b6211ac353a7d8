"""A user's program, written against release 0.1."""

import pickle
import tempfile
from fractions import Fraction
from pathlib import Path

import numpy as np
from sklearn.model_selection import GridSearchCV

from msvm_edu import (
    BinarySVC,
    ImportVectorSVC,
    MulticategorySVC,
    check,
    datasets,
    experiments,
    losses,
    plots,
    population,
    widgets,
)


class Wide(losses.Loss):
    width: float = 2

    def formula(self, f, y):
        return sum(losses.hinge(self.width + f[j]) for j in range(len(f)) if j != y)


p, d = [0.4, 0.35, 0.25], losses.CrammerSinger()
best = population.minimizers(Wide(width=3), p)
assert best.exact and best.consistent and best.contains([6, -3, -3])
assert best.risk == Fraction(27, 5) and not best.pieces[0].rays
assert population.risk(d, p, [0, 0, 0]) == d([0, 0, 0], 1) == 1
assert population.consistent_share(d) == Fraction(3, 4)
assert {region.bayes_class for region in population.regions(d)} == {0, 1, 2}
assert population.calibration(d, 3, 0.1) == 0
assert population.find_counterexample(losses.Truncated(d, s=-0.5), k=3) is None

X, y = data = datasets.blobs(60, random_state=1)
model = pickle.loads(pickle.dumps(MulticategorySVC(Wide(), kernel="linear").fit(X, y)))
F = X @ X[model.support_].T @ model.dual_coef_.T + model.intercept_
assert np.allclose(model.class_scores(X), F) and model.coef_.shape == (3, 2)
assert model.gap_ <= 1e-6 and model.objective_ == model.history_[-1] and model.n_iter_
assert model.top_classes(X).shape == data.p(X).shape and model.solver_
assert data.bayes_error <= data.error(model) < 0.15
search = GridSearchCV(MulticategorySVC(losses.Truncated(d, 0)), {"loss__s": [0, -0.5]}, cv=2)
assert search.fit(X, y).score(X, y) > 0.8
assert len(ImportVectorSVC(max_support=5).fit(X, y).support_) == 5
assert BinarySVC("psi").fit(X, y == 0).decision_function(X).shape == (60,)

with tempfile.TemporaryDirectory() as folder:
    np.savetxt(path := Path(folder, "data.csv"), np.c_[y, X], header="y a b", comments="")
    path.write_text(path.read_text().replace(" ", ","))
    file = datasets.read_csv(path, target="y")
assert list(file.feature_names) == ["a", "b"]
table = experiments.compare([d], file.X, file.y, cv=2, C=1, progress=False)
assert {"machine", "fold", "C", "error", "tie_error", "tied", "problem"} <= set(table)
assert set(table["machine"]) == {"(d) Crammer–Singer"}

plots.comparison(table)
plots.decision_regions(model, X, y, support=True)
plots.simplex_map(d, p)
widgets.lab(Wide())
check("08.1", ([-2 / 3, 1 / 3, 1 / 3], 1.6), counts=[4, 9, 7])
