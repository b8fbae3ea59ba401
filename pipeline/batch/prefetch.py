"""Downloads in the background, one URL at a time, while the models are busy."""

from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, nullcontext
from contextvars import copy_context

from vidgist.reading import Content
from vidgist.stages.ingest import IngestOptions, ingest


class Prefetcher:
    def __init__(self, options: IngestOptions) -> None:
        self._options = options
        self._thread = ThreadPoolExecutor(1)
        self._downloads: dict[str, tuple[Future[Content], ExitStack]] = {}

    def want(self, urls: Iterable[str]) -> None:
        """Start on these in order, and let go of all others."""
        wanted = dict.fromkeys(urls)
        for url in self._downloads.keys() - wanted.keys():
            future, stack = self._downloads.pop(url)
            future.cancel()
            self._thread.submit(stack.close)
        for url in wanted:
            if url not in self._downloads:
                stack = ExitStack()
                future = self._thread.submit(copy_context().run, self._download, url, stack)
                self._downloads[url] = future, stack

    def open(self, location: str, options: IngestOptions) -> AbstractContextManager[Content]:
        """Stands in for `ingest`."""
        if location in self._downloads:
            return nullcontext(self._downloads[location][0].result())
        return ingest(location, options)

    def close(self) -> None:
        self.want(())
        self._thread.shutdown()

    def _download(self, url: str, stack: ExitStack) -> Content:
        return stack.enter_context(ingest(url, self._options))
