"""How the loops of this package are compiled."""

from numba import njit

# Sums may be reordered, which lets the processor vectorise them. Infinities keep their meaning.
_FLAGS = {"fastmath": {"reassoc", "contract", "nsz"}, "error_model": "numpy"}

compiled = njit(cache=True, **_FLAGS)

# For helpers that allocate nothing. Counting references to their arrays would cost more than
# all their arithmetic.
inlined = njit(forceinline=True, _nrt=False, **_FLAGS)
