"""Compile every loop that a fit may need: python -m msvm_edu._estimators.compile"""

from msvm_edu import datasets
from msvm_edu._estimators import MulticategorySVC
from msvm_edu._kernels.gram import WHOLE

if __name__ == "__main__":
    # These take each way of keeping the scores, and Newton's step on a face.
    for kernel, n, k in ("linear", 30, 3), ("rbf", 300, 3), ("rbf", 2 * WHOLE, 12):
        model = MulticategorySVC(C=100, kernel=kernel, solver="coordinate")
        model.fit(*datasets.blobs(n, k))
