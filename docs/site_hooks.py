"""MkDocs hooks: the pages of the site that are made from elsewhere, and so cannot drift."""

import re
import subprocess
import sys
from pathlib import Path

from mkdocs.structure.files import File

from semgauge.cli import COMMANDS

ROOT = Path(__file__).parent.parent


def on_files(files, config):
    pages = {"index.md": _moved("README.md"), "changelog.md": _moved("CHANGELOG.md")}
    for name, content in (pages | {"flags.md": _flags()}).items():
        files.append(File.generated(config, name, content=content))
    return files


def _moved(name):
    text = (ROOT / name).read_text("utf-8").replace("(CHANGELOG.md", "(changelog.md")
    text = text.replace("[CITATION.cff](CITATION.cff)", "`CITATION.cff`")
    return re.sub(r'(?<=[("])docs/', "", text)


def _flags():
    sections = ["# Commands and flags\n\nThis is what `--help` prints for each command.\n"]
    for command in COMMANDS:
        arguments = sys.executable, "-m", "semgauge", command, "--help"
        text = subprocess.check_output(arguments, text=True)
        sections.append(f"## semgauge {command}\n\n```text\n{text}```\n")
    return "\n".join(sections)
