"""Seconds that commands take on large population files, start-up included."""

import subprocess
import tempfile
from functools import partial
from pathlib import Path

import hayek
from benchmarks.populations import EXAMPLES, repeated
from benchmarks.startup import HAYEK, timed
from hayek.cli.output import print_table

COMMANDS = ("check", "fmt", "show", "simplify")


def main() -> None:
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        for language in "sexpr", "post", "production":
            for count in 3000, 30_000:
                path = Path(scratch, f"{language}-{count}.hayek")
                hayek.save(repeated(hayek.load(EXAMPLES / f"{language}.hayek"), count), path)
                runs = [
                    partial(subprocess.run, [*HAYEK, name, path], capture_output=True, check=True)
                    for name in COMMANDS
                ]
                seconds = [f"{timed(run, times=3 if count == 3000 else 1):.2f}" for run in runs]
                rows.append([language, count, f"{path.stat().st_size / 1e6:.1f}", *seconds])
    print_table(["language", "agents", "MB", *COMMANDS], rows, left=["language"])


if __name__ == "__main__":
    main()
