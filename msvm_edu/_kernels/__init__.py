"""Kernels, and the Gram matrix of a training set."""

from msvm_edu._kernels.gram import Gram, check_symmetric
from msvm_edu._kernels.kernel import KERNELS, Kernel

__all__ = ["KERNELS", "Gram", "Kernel", "check_symmetric"]
