# shellcheck shell=bash disable=SC2154
# `./dev portable`: compiles the sources with the compilers and for the systems that no test runs on.

toolchains=(gcc libcxx macos musl)

# compile_only NAME CMAKE_OPTION... compiles each of lamina's own objects, and links nothing.
compile_only() {
  local folder=build/portable-$1 objects
  PYTHONPATH=$(python -c 'import site; print(site.getsitepackages()[0])') \
    cmake -S . -B "$folder" -G Ninja --log-level=WARNING -DCMAKE_BUILD_TYPE=Release \
    -DCMAKE_CXX_FLAGS_RELEASE=-O0 -DCMAKE_CXX_COMPILER_LAUNCHER= -DCMAKE_PREFIX_PATH="$conda" \
    -DPython_EXECUTABLE="$conda/bin/python" -DLAMINA_PYTHON=ON -DLAMINA_WERROR=ON "${@:2}" >/dev/null
  mapfile -t objects < <(ninja -C "$folder" -t targets all | grep -v nanobind | sed -n 's/\.o: .*/.o/p')
  ninja -C "$folder" --quiet -k 0 -j "$cores" "${objects[@]}"
}

# Code generation would double their time.
check_syntax() {
  compile_only "$@" -DLAMINA_TESTS=ON -DLAMINA_FUZZ=ON '-DCMAKE_CXX_FLAGS_RELEASE=-fsyntax-only'
}

# cross_compile NAME SYSTEM TARGET
cross_compile() {
  local -x ZIG_TARGET=$3 ZIG_GLOBAL_CACHE_DIR=$root/build/zig-cache ZIG
  ZIG=$(python -c 'import ziglang; print(ziglang.__path__[0])')/zig
  compile_only "$1" -DCMAKE_SYSTEM_NAME="$2" -DCMAKE_CXX_COMPILER="$root/tools/zig-compile" \
    -DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY
}

portable_gcc() { check_syntax gcc -DCMAKE_CXX_COMPILER="$conda/bin/x86_64-conda-linux-gnu-g++"; }

portable_libcxx() {
  check_syntax libcxx -DCMAKE_CXX_COMPILER="$conda/bin/clang++" '-DCMAKE_CXX_FLAGS=-stdlib=libc++ -Qunused-arguments'
}

portable_macos() {
  cross_compile macos Darwin aarch64-macos
  local commands
  commands=$(ninja -C build/portable-macos -t commands lamina_command lamina_python)
  if grep -oE -e ' (-Wl,|-Xlinker )--[^ ]*| -static ' <<<"$commands"; then
    say "Apple's linker lacks those options"
    return 1
  fi
}

portable_musl() { cross_compile musl Linux x86_64-linux-musl; }

dev_portable() {
  (($#)) || set -- "${toolchains[@]}"
  require_functions portable_ toolchain "$@"
  need_debian "${debian_portable[@]}"
  need_pypi "${pypi_portable[@]}"
  need_conda portable "${conda_portable[@]}"
  local conda=$root/build/conda/portable toolchain
  for toolchain; do timed "compiling for $toolchain" "portable_$toolchain"; done
}
