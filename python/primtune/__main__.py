"""The commands that pip puts on the PATH. Each tells the real program where NVIDIA's wheels are, and becomes it."""

import os
import signal
import sys
from pathlib import Path
from typing import NoReturn

from primtune import _installed


def _become(name: str) -> NoReturn:
    program = _installed(f"bin/{name}")
    folders = (Path(entry).absolute() / "nvidia" for entry in sys.path)
    os.environ.setdefault("PRIMTUNE_WHEELS", os.pathsep.join(str(folder) for folder in folders if folder.is_dir()))
    # Python ignores these, which would pass to the program and to any that it records.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(program, [program, *sys.argv[1:]])


def main() -> NoReturn:
    _become("primtune")


def slurm() -> NoReturn:
    _become("primtune-slurm")


if __name__ == "__main__":
    main()
