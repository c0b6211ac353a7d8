"""Losses and data that many tests share."""

import numpy as np

from msvm_edu import datasets
from msvm_edu.losses import (
    Bounded,
    CrammerSinger,
    LeeLinWahba,
    Logistic,
    Loss,
    Naive,
    Psi,
    Truncated,
    WestonWatkins,
)

A, B, C, D, E = CONVEX = Naive(), LeeLinWahba(), WestonWatkins(), CrammerSinger(), Bounded()
NONCONVEX = Truncated(D, -0.5), Truncated(B, -0.5), Psi()
SOLVERS = "primal", "dual", "interior-point", "coordinate"
MACHINES = [(loss, solver) for loss in CONVEX + NONCONVEX for solver in SOLVERS]
MACHINES.append((Logistic(), "primal"))


def own(formula, **methods):
    """A learner's loss, from a function of (f, y)."""
    return type("Own", (Loss,), {"formula": lambda self, f, y: formula(f, y), **methods})()


def sample(n=30, k=3, seed=0):
    return tuple(datasets.blobs(n, k, spread=0.8, random_state=seed))


def centred(F):
    return F - np.mean(F, axis=-1, keepdims=True)
