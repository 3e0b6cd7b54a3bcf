"""Whether two random operators draw from one distribution. A fault's script carries this source too."""

from typing import Any

import numpy as np


def unlike_feature(ours: Any, theirs: Any) -> int | None:
    """The first column in which two sets of independent draws differ, by the Kolmogorov-Smirnov test.

    A sound pair fails a column about once in ten million.
    """
    limit = np.sqrt(-np.log(0.5e-7) / 2 * (1 / len(ours) + 1 / len(theirs)))
    for column, (a, b) in enumerate(zip(np.sort(ours, 0).T, np.sort(theirs, 0).T, strict=True)):
        # Values that are equal but for rounding count as equal.
        lead = [
            np.arange(1, len(one) + 1) / len(one)
            - np.searchsorted(other, one + 1e-4 * np.abs(one) + 1e-5, "right") / len(other)
            for one, other in ((a, b), (b, a))
        ]
        if max(lead[0].max(), lead[1].max()) > limit:
            return column
    return None
