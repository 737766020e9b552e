"""Where primtune's headers, results and CMake package are, and the flags that make a build use them."""

import json
import os
import subprocess
from pathlib import Path

__all__ = ["get_cmake_dir", "get_flags", "get_include", "get_results_dir"]


def _installed(relative: str) -> str:
    """The package's directory is an ordinary CMake install prefix."""
    path = Path(__file__).resolve().parent / relative
    if not path.exists():
        raise FileNotFoundError(f"{path} is missing. Install primtune with pip, and not in editable mode.")
    return str(path)


def get_include() -> str:
    """The directory of the shipped headers. It must come ahead of any other include directory that holds CUB."""
    return _installed("share/primtune/generated")


def get_results_dir() -> str:
    """The directory of the shipped results, such as sm_90.json, which `--results` and `primtune import` take."""
    return _installed("share/primtune/results")


def get_cmake_dir() -> str:
    """The value of primtune_DIR with which CMake's find_package(primtune) finds this installation."""
    return _installed("share/cmake/primtune")


def get_flags(*, native: bool = False, headers: str | os.PathLike[str] | None = None) -> list[str]:
    """The flags that `primtune flags` prints, which make nvcc use the headers wherever they stand in its command.

    `native` adds primtune's own kernels. `headers` is a directory that primtune wrote, in place of the shipped one.
    Raises ValueError if that holds no headers.
    """
    command = [_installed("bin/primtune"), "flags", "--json"]
    if native:
        command.append("--native")
    if headers is not None:
        command += ["--out", os.fspath(headers)]
    ran = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", check=False)
    if ran.returncode != 0:
        is_bad_input = ran.returncode == 2
        raise (ValueError if is_bad_input else RuntimeError)(ran.stderr.strip())
    flags: list[str] = json.loads(ran.stdout)["flags"]
    return flags
