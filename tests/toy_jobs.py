"""Jobs for the tests of prepared files. The preparing process imports them by name."""

from pathlib import Path


def broken(folder):
    (folder / "half.txt").write_text("half")
    raise ValueError("no good\nsecond line")


def copy(folder, source, log):
    (folder / "copy").write_bytes(source.read_bytes())
    with Path(log).open("a") as file:
        file.write(".")
