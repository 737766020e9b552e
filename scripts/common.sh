# shellcheck shell=bash
# Sourced by the other scripts. The environment variable PRIMTUNE names a program to use in place of building one.

root=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.." && pwd)
build=$root/build
primtune=${PRIMTUNE:-$build/primtune}

build_packages=(g++ cmake ninja-build libsqlite3-dev nlohmann-json3-dev libcli11-dev libfmt-dev libxxhash-dev
  libeigen3-dev libiberty-dev libmagic-dev diffutils)
python_packages=(python3-pip python3-venv)
test_packages=(libgtest-dev libgmock-dev librapidcheck-dev libbenchmark-dev libboost-context-dev "${python_packages[@]}"
  git file dpkg-dev chromium)
if [[ ! -e ${ROCM_PATH:-/opt/rocm}/bin/hipcc ]]; then
  test_packages+=(libamdhip64-dev hipcc librocprim-dev)
fi
# Before release 22, clang-tidy spends three quarters of its time in the system's headers.
# shellcheck disable=SC2034 # it is for other scripts
lint_packages=(clang-22 clang-format-19 clang-tidy-22 shellcheck "${python_packages[@]}")
# shellcheck disable=SC2034
python_linters=(ruff==0.17.5 mypy==2.4.1)

say() {
  printf '%s: %s\n' "${0##*/}" "$*" >&2
}

# fail STATUS MESSAGE, with the program's own statuses.
fail() {
  say "${@:2}"
  exit "$1"
}

install_packages() {
  if ! command -v apt-get >/dev/null; then
    say "there is no apt-get here, so these are taken to be installed: $*"
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    if [[ $(dpkg-query --show --showformat='${Status}\n' "$package" 2>/dev/null) != *'ok installed'* ]]; then
      missing+=("$package")
    fi
  done
  if ((${#missing[@]} == 0)); then
    return
  fi
  if ((EUID != 0)); then
    command -v sudo >/dev/null || fail 3 "there is no sudo here. As root, run: apt-get install ${missing[*]}"
    as_root=(sudo)
  fi
  say "installing ${missing[*]}"
  # One unreachable source fails the update, though the others may have all that is needed.
  "${as_root[@]}" apt-get update --quiet >&2 || say "apt-get update failed; trying the lists that there are"
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install --quiet --yes --no-install-recommends "${missing[@]}" >&2
}

# use_python_tools NAME REQUIREMENT... installs them in a virtual environment under build/, and puts that on the PATH.
use_python_tools() {
  local tools=$build/python-tools/$1
  if [[ $(cat -- "$tools/requirements" 2>/dev/null) != "${*:2}" ]]; then
    say "installing ${*:2}"
    python3 -m venv --clear "$tools"
    "$tools/bin/python" -m pip install --quiet --disable-pip-version-check "${@:2}" >&2
    echo "${*:2}" >"$tools/requirements"
  fi
  PATH=$tools/bin:$PATH
}

# configure [CMAKE_OPTION...]. An existing build keeps its other settings, so that the scripts do not undo each other.
# shellcheck disable=SC2120 # the options come from other scripts
configure() {
  install_packages "${build_packages[@]}"
  local defaults=()
  if [[ ! -f $build/CMakeCache.txt ]]; then
    defaults=(-G Ninja -DPRIMTUNE_BUILD_TESTS=OFF)
  fi
  cmake -S "$root" -B "$build" --log-level=WARNING "${defaults[@]}" "$@" >&2
}

# Leaves $primtune ready to run.
require_program() {
  if [[ -n ${PRIMTUNE:-} ]]; then
    command -v "$primtune" >/dev/null || fail 2 "PRIMTUNE is $primtune, which is not a program"
    return
  fi
  configure
  cmake --build "$build" --parallel "$(nproc)" --target primtune >&2
}

# Runs a command of the program on db/results/*.json.
with_shipped_results() {
  local file options=()
  for file in "$root"/db/results/*.json; do
    [[ -e $file ]] || fail 2 "there are no results in $root/db/results"
    options+=(--results "$file")
  done
  "$primtune" "$@" "${options[@]}"
}
