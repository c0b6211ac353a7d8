"""Compiled loops over the rows of a kernel matrix."""

import math

import numpy as np

from msvm_edu._solvers.coordinate.compiled import compiled

_TAYLOR = np.array([math.log(2) ** n / math.factorial(n) for n in range(12, -1, -1)])  # of 2ˣ


@compiled
def exp_in_place(K: np.ndarray) -> np.ndarray:
    """eˣ for x ≤ 0, to within 1e-15.

    NumPy's is vectorised only on some processors, and elsewhere takes most of a fit's time.
    """
    v = K.reshape(-1)
    for l in range(len(v)):
        x = max(v[l] * math.log2(math.e), -200.0)  # smaller values would end up subnormal
        whole, series = np.rint(x), 0.0
        for n in range(len(_TAYLOR)):
            series = series * (x - whole) + _TAYLOR[n]
        # A whole power of 2 is written straight into a float's exponent.
        v[l] = series * np.int64((np.int64(np.int32(whole)) + 1023) << 52).view(np.float64)
    return K


@compiled
def centred_block(
    K: np.ndarray, rows: np.ndarray, columns: np.ndarray, m: np.ndarray
) -> np.ndarray:
    """K[rows[p], columns[l]] − m_p − m_l."""
    block = np.empty((len(m), len(m)))
    for p in range(len(m)):
        row = K[rows[p]]
        for l in range(len(m)):
            block[p, l] = row[np.uint64(columns[l])] - m[p] - m[l]
    return block


@compiled
def add_rows(H: np.ndarray, K: np.ndarray, slots: np.ndarray, dU: np.ndarray) -> None:
    """H += ΔUᵀ K[slots], skipping the zeros, which are most of ΔU."""
    k, n = H.shape
    for start in range(0, n, 1024):  # so that this part of H stays in the processor's cache
        for p in range(len(slots)):
            row = K[slots[p], start : start + 1024]
            for j in range(k):
                change = dU[p, j]
                if change != 0:
                    h = H[j, start : start + 1024]
                    for l in range(len(row)):
                        h[l] += change * row[l]
