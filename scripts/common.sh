# shellcheck shell=bash
# Shared by the scripts: getting the system's packages, the Python environment and nomads itself.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
venv=$root/.venv
wheels=$root/build/dist
logs=$root/build/logs
llvm=22  # the release of Clang that lints, fuzzes and builds the example. CMakePresets.json has it too
export PIP_DISABLE_PIP_VERSION_CHECK=1

say() { printf '==> %s\n' "$*" >&2; }

die() {
    printf 'error: %s\n' "$*" >&2
    exit 1
}

# Runs a command with its output in build/logs/NAME.log, and shows only how far Ninja has come.
# If it fails, shows its first errors, or else its last lines.
logged() {
    local log=$logs/$1.log
    mkdir -p "$logs"
    "${@:2}" 2>&1 | tee "$log" | show_progress && return
    { grep -m 3 -A 3 -E 'error:|^ERROR:|^CMake Error' "$log" || tail -n 20 "$log"; } >&2
    die "$1 failed. Its log is $log"
}

show_progress() {
    local line
    while IFS= read -r line; do
        if [[ $line =~ ^\[([0-9]+)/([0-9]+)\]\ (Building|Linking) ]]; then
            echo "    step ${BASH_REMATCH[1]} of ${BASH_REMATCH[2]}" >&2
        fi
    done
}

has() { command -v "$1" >/dev/null; }

has_header() { "${CXX:-c++}" -x c++ -std=c++20 -E - <<<"#include <$1>" &>/dev/null; }

python_has() { "${PYTHON:-python3}" -c "import os, sys, sysconfig; $1" &>/dev/null; }

# Packages have Debian's names, but count as present however they were installed.
is_present() {
    case $1 in
        g++) has_header concepts ;;
        python3-venv) python_has 'import ensurepip' ;;
        python3-dev) python_has 'os.stat(sysconfig.get_path("include") + "/Python.h")' ;;
        libgmock-dev) has_header gmock/gmock.h ;;
        libbenchmark-dev) has_header benchmark/benchmark.h ;;
        libclang-rt-*) CXX=clang++-$llvm has_header fuzzer/FuzzedDataProvider.h ;;
        libeigen3-dev) has_header eigen3/Eigen/Core ;;
        nlohmann-json3-dev) has_header nlohmann/json_fwd.hpp ;;
        *) has "$1" || dpkg -s "$1" 2>/dev/null | grep '^Status: .* installed' >/dev/null ;;
    esac
}

# Installs with apt whichever of these packages are missing, or else says which they are.
need_packages() {
    local package missing=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
    for package; do is_present "$package" || missing+=("$package"); done
    ((${#missing[@]})) || return 0

    local advice="missing: ${missing[*]}. Install them, or your system's equivalents, and try again"
    has apt-get || die "$advice"
    if ((EUID != 0)); then
        has sudo || die "$advice"
        apt=(sudo "${apt[@]}")
    fi
    say "Installing with apt: ${missing[*]}"
    (
        logged apt "${apt[@]}" update
        logged apt "${apt[@]}" install -y --no-install-recommends "${missing[@]}"
    ) </dev/null || die "$advice"
    for package in "${missing[@]}"; do
        is_present "$package" ||
            die "${CXX:-c++} or ${PYTHON:-python3} does not see $package: set CXX or PYTHON to one that does"
    done
}

# Makes .venv, and puts it first on the PATH.
need_venv() {
    need_packages g++ python3-venv python3-dev
    if ! "$venv/bin/pip" --version &>/dev/null; then
        python_has 'assert sys.version_info >= (3, 11)' ||
            die "nomads needs Python 3.11 or later: set PYTHON to one"
        say "Making $venv"
        "${PYTHON:-python3}" -m venv --clear "$venv"
    fi
    PATH=$venv/bin:$PATH
    if has ccache; then export CMAKE_CXX_COMPILER_LAUNCHER=ccache; fi
}

# Lists dependency groups of pyproject.toml. "backend", "runtime" and "extras" are nomads' own.
requirements_of() {
    python - "$root/pyproject.toml" "$@" <<'PYTHON'
import sys, tomllib
with open(sys.argv[1], "rb") as file:
    toml = tomllib.load(file)
groups = toml["dependency-groups"]
groups["backend"] = toml["build-system"]["requires"]
groups["runtime"] = toml["project"]["dependencies"]
groups["extras"] = sum(toml["project"]["optional-dependencies"].values(), [])
print(*sum((groups[name] for name in sys.argv[2:]), []), sep="\n")
PYTHON
}

# Python compiles the few modules that are imported. Compiling them all would delay the build.
need_requirements() {
    logged "install-$1" pip install --no-compile --requirement <(requirements_of "$@")
}

# All that the tests import. This release of PyTorch goes first, or another package picks one.
need_test_requirements() {
    python -m pip show --quiet torch &>/dev/null ||
        logged install-torch pip install --no-compile torch==2.13.0
    need_requirements runtime extras test
}

need_cpp_tools() {
    need_venv
    need_packages libgmock-dev libeigen3-dev nlohmann-json3-dev
    need_requirements cpp
}

source_digest() (
    cd "$root"
    find CMakeLists.txt pyproject.toml cmake core games search bindings \
        -type f ! -name '*.pyc' ! -name '*.so' -exec cksum {} + | LC_ALL=C sort | cksum
)

# The NOMADS_X86_64_V3 that builds only the copy of the library which the loader would pick here.
v3_for_this_machine() {
    if [[ $(uname -sm) != "Linux x86_64" ]]; then
        echo ON
    elif [[ $(/lib64/ld-linux-x86-64.so.2 --help 2>&1) == *"x86-64-v3 (supported"* ]]; then
        echo ONLY
    else
        echo OFF
    fi
}

# Whether .venv has the present source, built with this NOMADS_X86_64_V3 or with both copies.
is_installed() {
    [[ -x $venv/bin/nomads && $(cat "$venv/source-digest" 2>/dev/null) =~ ^"$(source_digest) "(ON|$1)$ ]]
}

need_build_tools() { need_requirements build backend cpp; }

# Takes a NOMADS_X86_64_V3. Goes by way of the sdist, so that a file left out of it is missed here first.
build_wheel() {
    say "Building nomads, which takes a minute or more"
    rm -rf "$wheels" && mkdir -p "$wheels"
    echo "$(source_digest) $1" >"$wheels/source-digest"
    # The sdist is unpacked under a new name each time. Relative paths let ccache see through that.
    CCACHE_BASEDIR=${TMPDIR:-/tmp} CCACHE_NOHASHDIR=1 logged build \
        python -m build --no-isolation --config-setting build-dir=build \
        --config-setting "cmake.define.NOMADS_X86_64_V3=$1" --outdir "$wheels" "$root"
}

install_wheel() {
    logged install-nomads pip install --force-reinstall --no-deps "$wheels"/*.whl
    cp "$wheels/source-digest" "$venv"
}

# Builds nomads with a NOMADS_X86_64_V3, while a command installs what it needs, and installs it.
build_and_install() {
    need_build_tools
    in_background "${@:2}"
    local requirements=$!
    build_wheel "$1"
    wait $requirements
    install_wheel
}

# Builds nomads with a NOMADS_X86_64_V3 and installs it in .venv, if the source has changed.
need_nomads_with_v3() {
    is_installed "$1" && return
    {
        need_venv
        build_and_install "$1" need_requirements runtime
    } </dev/null >&2  # input and output are left to the command that follows
}

need_nomads() { need_nomads_with_v3 "$(v3_for_this_machine)"; }

# Where the nomads of an environment keeps its files for find_package.
cmake_dir_in() {
    "$1/bin/nomads" info --json |
        "$1/bin/python" -c 'import json, sys; print(json.load(sys.stdin)["cmake_dir"])'
}

# Older sanitizers cannot start where addresses are as random as newer kernels make them.
with_fixed_addresses() {
    if setarch -R true 2>/dev/null; then setarch -R "$@"; else "$@"; fi
}

end_jobs() {
    local job
    for job in $(jobs -p); do kill -- "-$job" 2>/dev/null || true; done
}

# A background job is a process group of its own, which ends with the script.
in_background() {
    trap end_jobs EXIT
    set -m
    "$@" </dev/null &
    set +m
}
