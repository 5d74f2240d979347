"""Background work where there are no threads."""

from collections.abc import Coroutine
from concurrent.futures import Future
from typing import Any

from tickwright.routines.workers import Workers


class BrowserWorkers(Workers):
    """Does work on the spot, but for coroutines: Pyodide runs those in the browser's own event loop."""

    def run_coroutine(self, coroutine: Coroutine[Any, Any, Any]) -> Future[Any]:
        import asyncio

        return asyncio.run_coroutine_threadsafe(coroutine, asyncio.get_event_loop())
