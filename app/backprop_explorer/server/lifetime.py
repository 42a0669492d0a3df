"""When the server's processes end."""

import asyncio
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from types import FrameType


def end_with_parent() -> None:
    """A parent that is killed cannot stop its children, so each one watches for that itself."""
    if parent := multiprocessing.parent_process():

        def watch() -> None:
            parent.join()
            os._exit(0)

        threading.Thread(target=watch, daemon=True).start()


def on_exit_signal(callback: Callable[[], None]) -> None:
    """uvicorn tells an application of its shutdown only after waiting for the open requests. This
    tells it at the signal. uvicorn puts the original handlers back when it ends."""
    if threading.current_thread() is not threading.main_thread():
        return
    loop = asyncio.get_running_loop()
    handlers = {int(number): signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}

    def handle(number: int, frame: FrameType | None) -> None:
        loop.call_soon_threadsafe(callback)
        if callable(handler := handlers[number]):
            handler(number, frame)

    for number, handler in handlers.items():
        if callable(handler):
            signal.signal(number, handle)
