"""Public data sets, which are downloaded into the user's cache on first use."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any, NamedTuple

from semgauge.errors import SemgaugeError

HOST = "https://raw.githubusercontent.com"


class RemoteFile(NamedTuple):
    repository: str  # with the commit
    path: str  # in the repository
    cached_as: str
    sha256: str | None
    lines: int | None = None  # what is checked where the sum is not known


def canonical_name(name: str) -> str:
    """Names match without regard to case, `-` or `_`."""
    return name.lower().replace("-", "").replace("_", "")


def cache_folder() -> Path:
    if folder := os.environ.get("SEMGAUGE_DATA"):
        return Path(folder).expanduser()
    from platformdirs import user_cache_path

    return user_cache_path("semgauge")


def fetch(file: RemoteFile) -> Path:
    """A file that is in the cache is used as it is. A download gets there only once verified."""
    path = cache_folder() / file.cached_as
    if path.exists():
        return path
    import pooch

    def download(address: str, draft: str, _: Any) -> None:
        # A streamed response would keep its socket open after an HTTP error.
        pooch.HTTPDownloader(timeout=30, stream=False)(address, draft, None)
        _give_usual_permissions(Path(draft))
        if (
            file.lines is not None
            and (found := Path(draft).read_bytes().count(b"\n")) != file.lines
        ):
            raise ValueError(f"it has {found:,} lines, and should have {file.lines:,}")

    address = f"{HOST}/{file.repository}/{file.path}"
    cache = pooch.Pooch(path.parent, "", {path.name: file.sha256}, {path.name: address})
    try:
        cache.fetch(path.name, downloader=download)
    except (OSError, ValueError) as error:
        raise SemgaugeError(
            f"cannot download {address}: {error}\nFetch it yourself, and save it as {path}"
        ) from None
    return path


def _give_usual_permissions(draft: Path) -> None:
    """A temporary file is private, but a cache may be shared. A new one obeys the umask."""
    data = draft.read_bytes()
    draft.unlink()
    draft.write_bytes(data)
