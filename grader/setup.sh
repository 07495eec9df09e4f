# shellcheck shell=bash
# Finds what the grader is built with, and installs what is missing. The launcher sources this.

# Packages from conda-forge go here, where the grader also looks for nvcc.
toolchain=${XDG_DATA_HOME:-$HOME/.local/share}/pmpp/toolchain

# The search for copies among a class's files runs in this environment.
python_tools=${XDG_DATA_HOME:-$HOME/.local/share}/pmpp/python
COPYDETECT=copydetect==0.5.0

APT_BUILD_TOOLS=(g++ binutils cmake ninja-build libcli11-dev libfmt-dev nlohmann-json3-dev doctest-dev
  libtomlplusplus-dev libarchive-dev libseccomp-dev libutf8proc-dev libpugixml-dev libpng-dev pkg-config libcpp-httplib-dev
  libssl-dev libbrotli-dev libjs-codemirror libjs-marked)
CONDA_BUILD_TOOLS=(gxx cmake ninja cli11 fmt nlohmann_json doctest tomlplusplus libarchive libseccomp libutf8proc
  pugixml libpng cpp-httplib nbclassic) # The last is where conda-forge has CodeMirror and marked.
APT_SCRIPTS=(/usr/share/javascript/{codemirror/lib/codemirror.js,marked/marked.js})
CONDA_CUDA=(cuda-nvcc cuda-cudart-dev cuda-cccl cuda-profiler-api)
HEADERS=(CLI/CLI.hpp fmt/format.h nlohmann/json.hpp doctest/doctest.h toml++/toml.h archive.h seccomp.h utf8proc.h
  pugixml.hpp png.h httplib.h)
# The largest files take about 550 MiB to compile.
BYTES_PER_BUILD_JOB=$((600 << 20))

say() { printf 'pmpp: %s\n' "$*" >&2; }

die() {
  say "$@"
  exit 2
}

has() { command -v "$1" >/dev/null; }

is_at_least() { [[ $(printf '%s\n' "$1" "$2" | sort -V | head -n 1) == "$2" ]]; }

# Prints the first nvcc of version 12 or later, in the order in which the grader looks.
find_nvcc() {
  local nvcc
  for nvcc in "${PMPP_NVCC-}" "$(command -v nvcc || true)" "${CUDA_HOME-}/bin/nvcc" "${CUDA_PATH-}/bin/nvcc" \
    /usr/local/cuda/bin/nvcc /opt/cuda/bin/nvcc "$toolchain/bin/nvcc"; do
    if [[ -x $nvcc ]] && is_at_least "$("$nvcc" --version 2>/dev/null | sed -n 's/.*release \([0-9.]*\).*/\1/p')" 12; then
      readlink -f "$nvcc"
      return
    fi
  done
  return 1
}

has_build_tools() {
  ls "${APT_SCRIPTS[@]}" &>/dev/null && has pkg-config && has g++ && has cmake && has ninja && is_at_least "$(g++ -dumpversion)" 11 &&
    is_at_least "$(cmake --version | sed -n 's/^cmake version //p')" 3.22 &&
    printf '#if !__has_include(<%s>)\n#error\n#endif\n' "${HEADERS[@]}" | g++ -x c++ -E - &>/dev/null
}

has_conda_build_tools() {
  local header
  for header in "${HEADERS[@]}"; do [[ -e $toolchain/include/$header ]] || return; done
  [[ -x $toolchain/bin/cmake && -x $toolchain/bin/jupyter-nbclassic ]]
}

# The first argument is "quietly" if no password may be asked for.
apt_install() {
  local as_root=()
  has apt-get || return
  if ((EUID != 0)); then
    has sudo || return
    if [[ $1 == quietly ]]; then sudo -n true 2>/dev/null || return; else [[ -t 2 ]] || return; fi
    as_root=(sudo)
  fi
  say "installing with apt: ${*:2}"
  "${as_root[@]}" apt-get update -qq || true
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${@:2}"
}

conda_install() {
  local conda action=create
  conda=$(command -v micromamba mamba conda | head -n 1 || true)
  [[ -n $conda ]] || return
  [[ -d $toolchain/conda-meta ]] && action=install
  say "installing from conda-forge into $toolchain: $*"
  "$conda" "$action" --yes --quiet --prefix "$toolchain" --override-channels --channel conda-forge "$@"
}

apt_has_cuda_12() {
  has apt-cache && is_at_least "$(apt-cache show nvidia-cuda-toolkit 2>/dev/null | sed -n 's/^Version: //p' | head -n 1)" 12
}

install_what_is_missing() {
  local cuda=()
  find_nvcc >/dev/null || cuda=("${CONDA_CUDA[@]}")
  if ! has_build_tools && ! has_conda_build_tools; then
    { apt_install quietly "${APT_BUILD_TOOLS[@]}" && has_build_tools; } ||
      conda_install "${CONDA_BUILD_TOOLS[@]}" "${cuda[@]}" ||
      { apt_install asking "${APT_BUILD_TOOLS[@]}" && has_build_tools; } ||
      die "building the grader needs g++ 11, CMake 3.22, Ninja and a few libraries. Either run
    sudo apt install ${APT_BUILD_TOOLS[*]}
  or, with no root, install micromamba or conda and start this again. It will then fetch from conda-forge:
    ${CONDA_BUILD_TOOLS[*]}"
  fi
  if ! find_nvcc >/dev/null; then
    conda_install "${CONDA_CUDA[@]}" || { apt_has_cuda_12 && apt_install asking nvidia-cuda-toolkit; } || true
    find_nvcc >/dev/null ||
      die "cannot find nvcc 12 or later, the CUDA compiler. No GPU or driver is needed. Either install NVIDIA's CUDA
  Toolkit and put its bin folder on PATH, or, with no root, install micromamba or conda and start this again.
  It will then fetch from conda-forge: ${CONDA_CUDA[*]}"
  fi
}

# Only an instructor needs it, and no mark depends on it.
install_copydetect() {
  [[ -n ${PMPP_PYTHON-} || -x $python_tools/bin/copydetect ]] && return
  say "installing $COPYDETECT from PyPI into $python_tools, to look for copies"
  python3 -c 'import ensurepip' 2>/dev/null || apt_install quietly python3-venv || true
  python3 -m venv "$python_tools" && "$python_tools/bin/pip" install --quiet --retries 1 "$COPYDETECT"
}

# Prints the memory limit of this process's cgroup and of each one above it. The argument holds proc and sys.
cgroup_memory_limits() {
  local controllers group
  grep -s '' "$1/proc/self/cgroup" | while IFS=: read -r _ controllers group; do
    [[ $group == /..* ]] && continue
    group+=/
    while [[ $group == */* ]]; do
      group=${group%/*}
      grep -shxE '[0-9]+' "$1/sys/fs/cgroup/$controllers$group"/memory.{max,limit_in_bytes} || true
    done
  done || true
}

# Prints how many files to compile at once. A container or a login node may show many cores and allow little memory.
# The argument holds proc and sys.
build_jobs() {
  local jobs bytes
  jobs=$(nproc)
  for bytes in $(awk '/^MemTotal:/ { printf "%.0f", $2 * 1024 }' "$1/proc/meminfo") $(cgroup_memory_limits "$1"); do
    if ((bytes / BYTES_PER_BUILD_JOB < jobs)); then jobs=$((bytes / BYTES_PER_BUILD_JOB)); fi
  done
  echo $((jobs > 1 ? jobs : 1))
}
