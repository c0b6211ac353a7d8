"""Time the exact verdicts, each from nothing, and print the table of docs/performance.md."""

import time
from fractions import Fraction

import numpy as np
from harness import print_table

from msvm_edu import losses, population
from msvm_edu.population import _cells, _envelope

HINGE_LOSSES = {
    "(a)": losses.Naive(),
    "(b)": losses.LeeLinWahba(),
    "(c)": losses.WestonWatkins(),
    "(d)": losses.CrammerSinger(),
}
CLASSES = 3, 4, 5, 6, 7, 10


def with_costs(k: int) -> losses.Loss:
    return losses.LeeLinWahba(np.random.default_rng(0).integers(1, 6, (k, k)) * (1 - np.eye(k)))


def cell(loss: losses.Loss, k: int) -> str:
    """Seconds for find_counterexample / for calibration at eps = 1/10."""
    times = []
    for function, *eps in [population.find_counterexample], [population.calibration, 0.1]:
        _cells.cut_into_cells.cache_clear()
        _envelope._envelopes.cache_clear()
        start = time.perf_counter()
        try:
            function(loss, k, *eps)
        except ValueError:
            return "refused"
        times.append(time.perf_counter() - start)
    return " / ".join(f"{seconds:.2g}" for seconds in times)


def main() -> None:
    table = {**HINGE_LOSSES, "(e)": losses.Bounded()}
    for name, base in HINGE_LOSSES.items():
        table[f"truncated {name}"] = losses.Truncated(base, Fraction(-2, 5))
    table |= {"ψ": losses.Psi(), "reinforced, γ = ½": losses.Reinforced(0.5)}
    table["adversarial"] = losses.Adversarial()
    makers = {name: lambda k, loss=loss: loss for name, loss in table.items()}
    makers["(b) with costs"] = with_costs
    makers["that, truncated"] = lambda k: losses.Truncated(with_costs(k), Fraction(-2, 5))
    rows = ((name, *(cell(make(k), k) for k in CLASSES)) for name, make in makers.items())
    print_table(str(cell.__doc__), ("loss", *(f"k = {k}" for k in CLASSES)), rows)


if __name__ == "__main__":
    main()
