"""From the arguments of a public function to its results: opens, pairs and runs."""

from __future__ import annotations

from collections.abc import Generator, Mapping, Sequence
from contextlib import ExitStack, closing
from typing import Any, NamedTuple

from semgauge.errors import InputError
from semgauge.io.inputs import FilePath, source_name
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
from semgauge.run.parallel import Workers
from semgauge.smatch import files, pairing
from semgauge.smatch.job import BYTE_SECONDS, Job
from semgauge.smatch.records import Records
from semgauge.smatch.result import SmatchResult
from semgauge.smatch.settings import Settings, settings_of

_COUNTS_ADVICE = (
    "If graphs are missing, --pair-by id pairs the others by their ids. "
    "If each line is one graph, blank or not, give --format lines"
)


def score_parts(options: Mapping[str, Any], test: Part, gold: Part) -> SmatchResult:
    """`options` are the arguments of `score`."""
    settings = settings_of(options)
    run = _Run.of(options, settings, [test.source, gold.source], len(gold))
    if _needs_all_at_once(settings):
        return run.whole(pairing.paired([Records.of(test), Records.of(gold)], settings))[0]
    return run.whole([test, gold])[0]


def score_paths(options: Mapping[str, Any], paths: Sequence[FilePath]) -> list[SmatchResult]:
    """`options` are the arguments of `score_files`. The last path is the gold one."""
    sources = list(map(source_name, paths))
    settings = settings_of({**options, "format": options["format"] or files.format_of(paths[-1])})
    run = _Run.of(options, settings, sources, None)
    inputs = files.inputs_of(paths, settings, options["prediction_key"], options["gold_key"])
    try:
        return run.files(inputs)
    except InputError:
        if (cut_otherwise := files.with_some_headers(inputs)) == inputs:
            raise
    return run.files(cut_otherwise)


class _Run(NamedTuple):
    job: Job
    workers: Workers
    explained: Any
    keep_input: bool

    @classmethod
    def of(
        cls, options: Mapping[str, Any], settings: Settings, sources: list[str], size: int | None
    ) -> _Run:
        """`size` is the number of items in a list, or None for files."""
        fields = options["fields"]
        if fields != ():
            names = [fields] if isinstance(fields, str) else fields
            fields = tuple([name.removeprefix("::") for name in names])
        return cls(
            Job(
                settings,
                fields,
                sources,
                size is None,
                settings.pair_by is None and (size != 1 or settings.format.notation == "umr"),
            ),
            Workers(options["n_jobs"], options["executor"], options["progress"]),
            selection(options["explain"]),
            options["keep_input"],
        )

    def files(self, inputs: list[files.Input]) -> list[SmatchResult]:
        settings = self.job.settings
        if files.are_folders(inputs):
            return self.whole(pairing.paired(files.folder_records(inputs, settings), settings))
        with ExitStack() as stack:
            opened = [stack.enter_context(files.opened(given, settings)) for given in inputs]
            streams = [stream for stream in opened if isinstance(stream, Stream)]
            if len(streams) < len(inputs) or _needs_all_at_once(settings):
                return self.whole(pairing.paired(list(map(files.loaded, opened)), settings))
            chunks = stack.enter_context(closing(self._chunks(streams)))
            gil_share = 0.9 if self.explained and isinstance(self.explained, range) else 0.05
            return run_job(
                self.job, chunks, self.workers, self.explained, self.keep_input, gil_share
            )

    def whole(self, parts: Sequence[Part]) -> list[SmatchResult]:
        chunk = whole_chunk(_by_role(parts), "graphs", MIN_CHUNK_SECONDS)
        chunk = self.job.costed(chunk) if chunk.size > 1 else chunk
        chunks = chunk if len(parts) == 2 else chunk.divided()
        return run_job(self.job, chunks, self.workers, self.explained, self.keep_input)

    def _chunks(self, streams: list[Stream]) -> Generator[Chunk, None, None]:
        chunks = file_chunks(_by_role(streams), "graphs", BYTE_SECONDS, files.BLOCK_SCALE)
        try:
            with closing(chunks):
                for chunk in chunks:
                    yield from self.job.costed(chunk).divided()
        except InputError as error:
            if error.source or self.job.settings.format.notation != "penman":
                raise
            # Only unequal counts are no one file's fault.
            raise InputError(f"{error.cause}. {_COUNTS_ADVICE}") from None


def _needs_all_at_once(settings: Settings) -> bool:
    return settings.pair_by == "id" or settings.format.sentences is not None


def _by_role(inputs: Sequence[Any]) -> dict[str, Any]:
    *tests, gold = inputs
    return {f"{SYSTEM} {number}": test for number, test in enumerate(tests)} | {"gold": gold}
