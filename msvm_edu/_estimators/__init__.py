"""The scikit-learn classifiers."""

from msvm_edu._estimators.binary import BinarySVC
from msvm_edu._estimators.import_vector import ImportVectorSVC
from msvm_edu._estimators.multicategory import MulticategorySVC

__all__ = ["BinarySVC", "ImportVectorSVC", "MulticategorySVC"]
