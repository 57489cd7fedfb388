"""How StarTrack compiles its hot loops."""

from typing import Any

import numba
from numpy.typing import NDArray

Array = NDArray[Any]

_njit: Any = numba.njit  # its stubs lack the options that skip unused wrappers, and so shorten compiling

kernel = _njit(cache=True, nogil=True, error_model="numpy", no_cfunc_wrapper=True)
"""For loops that Python calls. They release the GIL, so plain threads run them side by side."""

in_place_kernel = _njit(cache=True, nogil=True, error_model="numpy", no_cfunc_wrapper=True, _nrt=False)
"""For kernels that allocate nothing. Without Numba's reference counting, a branching loop runs up to thrice as fast."""

step = _njit(error_model="numpy", _nrt=False, forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True)
"""For the small functions that only kernels call."""
