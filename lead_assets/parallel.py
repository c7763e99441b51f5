"""Running single-threaded jobs side by side.

Polars, numpy and the model libraries release the interpreter's lock. The models' own threads
would spin while another run holds the cores, and would make the results depend on the machine.
"""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import polars as pl
from threadpoolctl import threadpool_limits

Job = TypeVar("Job")
Result = TypeVar("Result")

# Each job holds its own matrix, so memory grows with the workers.
MAX_WORKERS = 4


def side_by_side(work: Callable[[Job], Result], jobs: Iterable[Job]) -> list[Result]:
    jobs = list(jobs)
    if len(jobs) == 1:
        return [work(jobs[0])]
    # Polars has already counted the cores that a container really allows.
    with ThreadPoolExecutor(min(MAX_WORKERS, pl.thread_pool_size())) as pool:
        return list(pool.map(work, jobs))


def one_thread_each() -> threadpool_limits:
    """While this is entered, linear algebra uses no threads of its own."""
    import scipy.linalg  # noqa: F401  Only a library that is already loaded can be limited.

    return threadpool_limits(1, "blas")
