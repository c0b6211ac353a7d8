"""What a loss does with unlimited data: its conditional risk, and where that is least.

For a piecewise-linear loss everything here is exact. A float stands for the simplest
fraction within a relative 1e-12 of it, so ``5 / 12`` means five twelfths.
"""

from msvm_edu.population._calibration import calibration
from msvm_edu.population._counterexample import find_counterexample
from msvm_edu.population._minimizers import Minimizers, Polyhedron, minimizers
from msvm_edu.population._regions import Region, consistent_share, regions
from msvm_edu.population._risk import risk

__all__ = [
    "Minimizers",
    "Polyhedron",
    "Region",
    "calibration",
    "consistent_share",
    "find_counterexample",
    "minimizers",
    "regions",
    "risk",
]
