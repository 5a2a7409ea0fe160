import os

import pytest
from hypothesis import HealthCheck, settings

from semgauge import cli
from tests.places import DATA

settings.register_profile(
    "quick", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile(
    "thorough", settings.get_profile("quick"), derandomize=False, max_examples=5000
)
settings.load_profile("quick")


def pytest_runtest_setup(item):
    if item.get_closest_marker("data") and not DATA.is_dir():
        pytest.skip("the reference data is not here; set SEMGAUGE_SHARED to its folder")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    """Where the reference data is, none of its tests may be skipped, for whatever reason."""
    report = yield
    if report.skipped and item.get_closest_marker("data") and DATA.is_dir():
        report.outcome = "failed"
    return report


@pytest.fixture(autouse=True)
def no_downloads(monkeypatch, tmp_path):
    """No test uses the user's cache, or an address that could be reached."""
    monkeypatch.setenv("SEMGAUGE_DATA", str(tmp_path / "cache"))
    monkeypatch.setattr("semgauge.io.datasets.HOST", "no-such-scheme:")


@pytest.fixture
def run(capsys):
    """Runs a command in this process, and gives (exit status, standard output, standard error)."""

    def run_command(*arguments):
        try:
            status = cli.main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        return status, *(text.replace(os.linesep, "\n") for text in capsys.readouterr())

    return run_command


@pytest.fixture
def write(tmp_path):
    def write_file(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write_file


@pytest.fixture
def tiny_blocks(monkeypatch):
    """Makes items straddle the blocks in which files are read."""
    monkeypatch.setattr("semgauge.io.blocks.BLOCK_BYTES", 16)
    monkeypatch.setattr("semgauge.io.blocks._WORTH_REOPENING", 0)
