"""Stop SymPy when it takes too long. Unlike a signal, this works in any thread, on any system."""

import ctypes
import threading
from collections.abc import Callable
from typing import TypeVar

Result = TypeVar("Result")


def within(seconds: float, work: Callable[[], Result]) -> Result:
    """The result of `work`, or TimeoutError."""

    class Expired(BaseException):  # not an Exception, which SymPy might catch and ignore
        pass

    thread, lock, running = ctypes.c_ulong(threading.get_ident()), threading.Lock(), True

    def interrupt() -> None:
        with lock:
            if running:
                ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(Expired))

    timer = threading.Timer(seconds, interrupt)
    try:
        try:
            timer.start()
            return work()
        finally:
            with lock:
                running = False
            timer.cancel()
    except Expired:
        raise TimeoutError from None
