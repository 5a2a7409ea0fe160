"""Turns the arguments of a public function into results: it opens, pairs and scores the inputs."""

from __future__ import annotations

from collections.abc import Generator, Mapping, Sequence
from contextlib import ExitStack, closing
from functools import partial
from typing import TYPE_CHECKING, Any

from semgauge.errors import InputError
from semgauge.io.inputs import FilePath
from semgauge.options import selection
from semgauge.run.chunks import (
    MIN_CHUNK_SECONDS,
    SYSTEM,
    Chunk,
    Part,
    Stream,
    file_chunks,
    whole_chunk,
)
from semgauge.run.driver import run_job
from semgauge.run.parallel import SplitByOffset, Workers
from semgauge.smatch.files import BLOCK_SCALE, Input, format_of, inputs_of, is_folder
from semgauge.smatch.job import BYTE_SECONDS, Job
from semgauge.smatch.result import SmatchResult
from semgauge.smatch.settings import Settings, settings_of

if TYPE_CHECKING:
    from semgauge.smatch.loading import Keys

    Chunks = Generator[Chunk, None, None]

_COUNTS_ADVICE = (
    "If graphs are missing, --pair-by id pairs the others by their ids. "
    "If each line is one graph, blank or not, give --format lines"
)


def score_parts(options: Mapping[str, Any], test: Part, gold: Part) -> SmatchResult:
    """`options` are the arguments of `score`."""
    settings = settings_of(options)
    if _needs_loading(settings):
        from semgauge.smatch.pairing import paired

        test, gold = paired([test, gold], settings)
    run = _Run(options, settings, [test.source, gold.source], len(gold))
    return run.whole({SYSTEM: test, "gold": gold})[0]


def score_paths(options: Mapping[str, Any], paths: Sequence[FilePath]) -> list[SmatchResult]:
    """`options` are the arguments of `score_files`. The last path is the gold one."""
    settings = settings_of({**options, "format": format_of(paths[-1], options["format"])})
    inputs = inputs_of(paths, settings)
    run = _Run(options, settings, [given.source for given in inputs], None)
    keys = options["prediction_key"], options["gold_key"]
    if any(map(is_folder, paths)):
        from semgauge.smatch.loading import loaded_folders

        return run.unpaired(loaded_folders([given.source for given in inputs], settings, keys))
    try:
        return run.files(inputs, keys)
    except InputError:
        from semgauge.smatch.recutting import recut

        if (
            settings.format.notation != "penman"
            or settings.convention.any_graph
            or not recut(inputs)
        ):
            raise
    return run.files(inputs, keys)


class _Run:
    """One call's job and workers. Its methods take the inputs in the form that they have."""

    def __init__(
        self, options: Mapping[str, Any], settings: Settings, sources: list[str], size: int | None
    ) -> None:
        """`size` is the number of items in a list, or None for files."""
        fields = options["fields"]
        if fields != ():
            names = [fields] if isinstance(fields, str) else fields
            fields = tuple([name.removeprefix("::") for name in names])
        checks_positions = settings.pair_by is None and size != 1
        self._job = Job(settings, fields, sources, size is None, checks_positions)
        self._workers = Workers(options["n_jobs"], options["executor"], options["progress"])
        self._explained, self._keep_input = selection(options["explain"]), options["keep_input"]
        self._gil_share = 0.0 if size else 0.9 if options["explain"] is True else 0.05

    def files(self, inputs: list[Input], keys: Keys) -> list[SmatchResult]:
        with ExitStack() as stack:
            streams = [stack.enter_context(given.opened()) for given in inputs]
            if not (_needs_loading(self._job.settings) or any(x.is_json for x in inputs)):
                chunks = stack.enter_context(closing(self._chunks(streams)))
                return self._results(chunks, partial(self._surveyed, inputs))
            from semgauge.smatch.loading import loaded

            parts = loaded(inputs, streams, keys)
        return self.unpaired(parts)

    def unpaired(self, parts: Sequence[Part]) -> list[SmatchResult]:
        from semgauge.smatch.pairing import paired

        return self.whole(_by_role(paired(parts, self._job.settings)))

    def whole(self, parts: Mapping[str, Part]) -> list[SmatchResult]:
        try:
            chunk = whole_chunk(parts, "graphs", MIN_CHUNK_SECONDS)
        except InputError as error:
            raise self._advised(error) from None
        if len(parts) > 2:
            return self._results(self._job.costed(chunk).divided())
        return self._results(self._job.costed(chunk) if chunk.size > 1 else chunk)

    def _results(
        self, chunks: Chunk | Chunks, split: SplitByOffset | None = None
    ) -> list[SmatchResult]:
        return run_job(
            self._job,
            chunks,
            self._workers,
            self._explained,
            self._keep_input,
            self._gil_share,
            split,
        )

    def _surveyed(self, inputs: list[Input], executor: Any) -> Chunks | None:
        from semgauge.run.record_spans import surveyed_streams

        streams = surveyed_streams([(given.path, given.split) for given in inputs], executor)
        return self._chunks(streams) if streams else None

    def _chunks(self, streams: list[Stream]) -> Chunks:
        chunks = file_chunks(_by_role(streams), "graphs", BYTE_SECONDS, BLOCK_SCALE)
        try:
            with closing(chunks):
                for chunk in chunks:
                    yield from self._job.costed(chunk).divided()
        except InputError as error:
            raise self._advised(error) from None

    def _advised(self, error: InputError) -> InputError:
        """Unequal counts, the one fault that has no single source, get advice."""
        job = self._job
        if error.source or not job.reads_files or job.settings.format.notation != "penman":
            return error
        return InputError(f"{error.cause}. {_COUNTS_ADVICE}")


def _needs_loading(settings: Settings) -> bool:
    return settings.pair_by == "id" or settings.format.notation == "umr"


def _by_role(inputs: Sequence[Any]) -> dict[str, Any]:
    *tests, gold = inputs
    return {f"{SYSTEM} {number}": test for number, test in enumerate(tests)} | {"gold": gold}
