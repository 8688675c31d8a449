# shellcheck shell=bash
# What scripts/bench, scripts/test and .ci/run share. Its own output goes to standard error.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$root/build

# Installs those of the named Debian packages that are missing. Elsewhere, CMake names what it cannot find.
install_packages() {
  command -v dpkg-query >/dev/null || return 0
  local package missing=() as_root=()
  for package in "$@"; do
    dpkg-query --show --showformat '${db:Status-Status}\n' "$package" 2>/dev/null | grep -x installed >/dev/null ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing ${missing[*]}" >&2
  "${as_root[@]}" apt-get update >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends "${missing[@]}" >&2
}

# GCC 16 and CMake 4.4 are not among these. The distribution's own g++ is for nvcc, which takes no GCC so new.
# Mesa's EGL and llvmpipe run the shaders where there is no card.
# shellcheck disable=SC2034
program_packages=(
  g++ ninja-build libbenchmark-dev libboost-dev libcli11-dev libeigen3-dev libfmt-dev libpng-dev
  libtomlplusplus-dev libxtensor-dev nlohmann-json3-dev libegl-dev libopengl-dev libgl-dev libegl-mesa0 libgl1-mesa-dri
  libmuparser-dev)
# For `report` and `view`.
program_packages+=(libjs-chart.js libglfw3-dev)

# Builds the target $1, passing the other arguments to CMake.
build_target() {
  local target=$1 options=("${@:2}")
  local PATH=$PATH:/usr/local/cuda/bin
  [[ -f $build/CMakeCache.txt ]] || options+=(-G Ninja)
  # CMake remembers that it found no nvcc, and would miss one that was installed since.
  if command -v nvcc >/dev/null && grep -qs '^CMAKE_CUDA_COMPILER:.*NOTFOUND' "$build/CMakeCache.txt"; then
    options+=(-U CMAKE_CUDA_COMPILER)
  fi
  cmake -S "$root" -B "$build" "${options[@]}" >&2
  cmake --build "$build" --target "$target" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" >&2
}
