"""Installations of the package outside the checkout. PRIMTUNE_TEST_WHEEL names a wheel, in place of building one."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


class Environment:
    """A virtual environment, and a shell in which it is active."""

    def __init__(self, directory, *requirements):
        self.directory = directory
        subprocess.run([sys.executable, "-m", "venv", directory / "venv"], check=True)
        self.shell('pip install --quiet --no-compile "$@"', *requirements)
        (self.packages,) = (directory / "venv/lib").glob("python*/site-packages")

    def shell(self, script, *words, status=0):
        variables = {
            "PATH": f"{self.directory}/venv/bin:{os.environ['PATH']}",
            "XDG_CACHE_HOME": str(self.directory / "cache"),
        }
        ran = subprocess.run(
            ["bash", "-euc", script, "bash", *words],
            cwd=self.directory,
            env=os.environ | variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )
        assert status in (None, ran.returncode), ran.stdout
        return ran.stdout

    def value(self, expression, status=0):
        return self.shell('python -c "import primtune; print($1)"', expression, status=status).strip()


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    if named := os.environ.get("PRIMTUNE_TEST_WHEEL"):
        return Path(named).resolve()
    directory = tmp_path_factory.mktemp("wheel")
    subprocess.run([ROOT / "scripts/build-wheel", directory], check=True)
    (built,) = directory.glob("*.whl")
    return built


@pytest.fixture(scope="session")
def git_url(tmp_path_factory):
    origin = tmp_path_factory.mktemp("origin") / "primtune"
    shutil.copytree(ROOT, origin, ignore=lambda folder, _: ["build", ".git"] if Path(folder) == ROOT else [])
    commit = "git init -q && git add . && git -c user.name=t -c user.email=t@example.invalid commit -qm All"
    subprocess.run(commit, shell=True, cwd=origin, check=True)
    return f"git+{origin.as_uri()}"


@pytest.fixture(scope="session", params=["wheel", "git_url"])
def installed(request, tmp_path_factory):
    return Environment(tmp_path_factory.mktemp("installed"), request.getfixturevalue(request.param))


@pytest.fixture
def install(wheel, tmp_path):
    """Installs the wheel, with extras such as [cu13], beside other packages. Those are large, and do not stay."""
    yield lambda extras="", *others: Environment(tmp_path, f"{wheel}{extras}", *others)
    shutil.rmtree(tmp_path / "venv")
