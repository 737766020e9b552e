"""What a user does with the package, as far as that goes without a GPU."""

import json
import re
import signal
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).resolve().parents[2] / "docs/examples"
ROW_MARK = b"8primtune"  # in the mangled name of every kernel that was compiled with a row
COMPILE = "primtune compile --only rle.i8.i32 --limit 1 --jobs 1 --json"


def statuses(printed):
    after_progress = printed[printed.index("{") :]
    return {variant["status"] for variant in json.loads(after_progress)["variants"]}


def test_the_program_remakes_its_headers_from_its_results(installed):
    results, include = installed.value("primtune.get_results_dir()"), installed.value("primtune.get_include()")
    assert Path(include).is_relative_to(installed.packages.resolve())
    installed.shell('primtune generate --results "$1/sm_90.json" --out own && diff -r own "$2"', results, include)
    assert installed.value("primtune.get_flags(headers='own')[0]") == f"-I{installed.directory.resolve()}/own"


def test_the_program_compiles_variants(installed):
    assert statuses(installed.shell(f"{COMPILE} --arch sm_90")) == {"compiled"}


def test_the_flags_select_the_native_rows(installed):
    assert installed.value("*primtune.get_flags(native=True)") == installed.shell("primtune flags --native").strip()
    printed = installed.shell("primtune verify --no-gpu --only rle.i8.i32 -- $(primtune flags --native --arch sm_90)")
    assert re.search(r"native_rle.i8.i32 +offset32 +sm_90 +yes", printed)


def test_cmake_finds_the_package(installed):
    installed.shell(
        'cmake -G Ninja -S "$1" -B consumer -Dprimtune_DIR="$2" && cmake --build consumer',
        EXAMPLES / "consumer",
        installed.value("primtune.get_cmake_dir()"),
    )
    assert ROW_MARK in (installed.directory / "consumer/running_total").read_bytes()


def test_the_commands_keep_the_programs_statuses(installed):
    version = installed.shell("python -c 'import importlib.metadata as m; print(m.version(\"primtune\"))'")
    assert installed.shell("python -m primtune --version") == f"primtune {version}"
    assert "did you mean generate" in installed.shell("primtune genrate", status=2)
    assert "did you mean --seed" in installed.shell("primtune-slurm --shards 2 -- --seeed 1", status=2)
    assert "ValueError: primtune:" in installed.value("primtune.get_flags(headers='absent')", status=1)
    # It writes to a pipe that nothing reads, and must end as any program does.
    closed = 'exec 3> >(:); wait $!; primtune flags >&3 || echo "$?"'
    assert installed.shell(closed).strip() == str(128 + signal.SIGPIPE)


def test_the_wheel_brings_its_libraries_and_libmagics_database(install):
    environment = install()
    libraries = environment.shell('ldd "$1"', environment.packages / "primtune/bin/primtune")
    for name in ("libfmt", "libmagic", "libsqlite3"):
        assert re.search(rf"{name}\S* => \S*/primtune.libs/", libraries)
    (environment.directory / "w.json").write_text('{"workloads": {"name": "rle.i32.i32", "keys": "keys"}}')
    printed = environment.shell("seq 999 | gzip >keys; MAGIC=absent primtune list --workloads w.json", status=2)
    assert "compressed with gzip" in printed


def test_cuda_13_from_wheels_compiles_and_links(install):
    environment = install("[cu13]", "cuda-toolkit==13.0.*")
    wheels = environment.packages / "nvidia"
    findings = environment.shell('CUDA_HOME="$1" primtune doctor', wheels, status=None)
    for finding in ("CCCL", "NVRTC", "nvcc", "Recording"):
        assert re.search(rf"{finding} +ok .*{re.escape(str(wheels))}", findings)
    verify = "primtune verify --no-gpu --only rle.i8.i32 -- $(primtune flags --arch sm_90)"
    environment.shell(f'export CUDA_HOME="$1"; unset LIBRARY_PATH; {verify}', wheels)

    # The command itself says where the wheels are: this toolkit has no CUPTI.
    toolkit = 'mkdir -p bare/lib; ln -s "$1/include" bare; ln -s "$1"/lib/libnvrtc* bare/lib'
    findings = environment.shell(f"{toolkit}; CUDA_HOME=bare primtune doctor", wheels / "cu13", status=3)
    assert f"with CUPTI in {wheels}/cu13/lib" in findings


@pytest.mark.parametrize(("extras", "toolkit", "arch"), [("[cu12]", "12.9", "sm_90"), ("[cu13]", "13.4", "sm_107")])
def test_nvrtc_from_wheels_compiles_for_what_it_knows(install, extras, toolkit, arch):
    environment = install(extras, f"cuda-toolkit=={toolkit}.*")
    printed = environment.shell(f'CUDA_HOME="$1" {COMPILE} --arch {arch}', environment.packages / "nvidia")
    assert statuses(printed) == {"compiled"}


def test_the_pytorch_example_builds_stock_and_tuned(install):
    environment = install("", "torch==2.11.0", "ninja", "numpy")
    environment.shell('TORCH_EXTENSIONS_DIR=$PWD/built python "$1" --build-only', EXAMPLES / "pytorch/compare.py")
    built = {path.stem: path.read_bytes() for path in environment.directory.glob("built/*/*.so")}
    assert ROW_MARK not in built["cub_stock"]
    assert ROW_MARK in built["cub_tuned"]
    assert ROW_MARK + b"6native" not in built["cub_tuned"]
    assert ROW_MARK + b"6native" in built["cub_native"]
