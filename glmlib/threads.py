"""Share out the rows among the cores.

BLAS splits a product by its columns, which for a tall X is often slower than one thread. Worse,
NumPy and SciPy each bring their own BLAS, and the idle threads of one hold up the other. So during
a fit BLAS gets one thread, and as many threads as it had each take a share of the rows.
"""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from contextvars import ContextVar
from functools import cache, partial
from threading import Lock
from typing import Any, TypeVar

import numpy as np
from threadpoolctl import ThreadpoolController

from glmlib.arrays import Matrix
from glmlib.linalg import row_blocks

Item = TypeVar("Item")
Result = TypeVar("Result")

MOST_THREADS = 8  # they take turns at the interpreter's lock between NumPy calls
_map: ContextVar[Callable[..., Iterator[Any]]] = ContextVar("map", default=map)
_taken = Lock()  # BLAS has one setting for the whole process, so only one fit may change it


def shares(rows: int, width: int) -> list[slice]:
    """Larger than cache-sized blocks, so that threads seldom wait for the interpreter's lock."""
    return row_blocks(rows, max(width, 8), size=2**19)


def each(work: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    """The results in order, so that their sum does not depend on the number of threads."""
    return _map.get()(work, items) if len(items) > 1 else map(work, items)


def working_on(X: Matrix) -> AbstractContextManager[object]:
    """Within this, `each` may use threads."""
    is_wide = X.shape[1] > max(len(X), 2000)  # then the work is in factorising, which BLAS shares
    return nullcontext() if X.size <= 10_000 or is_wide else _with_threads(X)


@contextmanager
def _with_threads(X: Matrix) -> Iterator[None]:
    with ExitStack() as stack:
        if _taken.acquire(blocking=False):
            stack.callback(_taken.release)
            count = min((blas.num_threads or 1 for blas in _blas().lib_controllers), default=1)
            count = min(count, MOST_THREADS)
            stack.enter_context(_blas().limit(limits=1))
            if count > 1 and X.size * (1 + X.shape[1] / 50) > 3e6:  # else waking them takes longer
                settings = partial(np.seterr, **np.geterr())  # each thread has its own
                pool = stack.enter_context(ThreadPoolExecutor(count, "glmlib", settings))
                stack.callback(_map.reset, _map.set(partial(_in_order, pool, 2 * count)))
        yield


def _in_order(
    pool: Executor, most: int, work: Callable[[Item], Result], items: Sequence[Item]
) -> Iterator[Result]:
    """Like `pool.map`, but with at `most` so many results waiting, for each may be a Hessian."""
    waiting: deque[Future[Result]] = deque()
    for item in items:
        waiting.append(pool.submit(work, item))
        if len(waiting) == most:
            yield waiting.popleft().result()
    while waiting:
        yield waiting.popleft().result()


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")
