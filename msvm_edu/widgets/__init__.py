"""One explorer for each lesson. Call it as the last line of a notebook cell."""

from msvm_edu.widgets._binary import bounds, kernels, margins, multipliers
from msvm_edu.widgets._costs import costs
from msvm_edu.widgets._dca import dca
from msvm_edu.widgets._lab import lab
from msvm_edu.widgets._machines import machines
from msvm_edu.widgets._population import risk_surface, simplex, truncation
from msvm_edu.widgets._practice import import_points, sample_size
from msvm_edu.widgets._scores import binary_risk, scores

__all__ = [
    "binary_risk",
    "bounds",
    "costs",
    "dca",
    "import_points",
    "kernels",
    "lab",
    "machines",
    "margins",
    "multipliers",
    "risk_surface",
    "sample_size",
    "scores",
    "simplex",
    "truncation",
]
