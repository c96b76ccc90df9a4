# shellcheck shell=bash disable=SC2154
# `./dev dist`: what a release offers, in build/dist.

# manylinux_wheel PYTHON. The library's objects come from the release build, through ccache.
manylinux_wheel() {
  rm -rf build/wheels
  "$1" -m pip wheel --quiet --no-deps --no-build-isolation --wheel-dir build/wheels \
    --config-settings=cmake.define.LAMINA_MANYLINUX_LINKER="$root/build/conda/manylinux/bin/x86_64-conda-linux-gnu-g++" \
    --config-settings='build-dir=build/manylinux-{wheel_tag}' .
  auditwheel repair --plat manylinux_2_28_x86_64 --only-plat --wheel-dir build/dist build/wheels/*.whl 2>build/wheels/log ||
    { cat build/wheels/log >&2 && return 1; }
}

dev_dist() {
  need_debian "${debian_dist[@]}"
  need_pypi "${pypi_dist[@]}"
  need_conda manylinux "${conda_manylinux[@]}"
  compile release "lamina_command lamina_man_page"
  rm -rf build/dist
  mkdir build/dist
  strip -o build/dist/lamina-linux-x86_64 build/release/lamina
  (cd build/release && cpack -B ../dist >/dev/null && rm -r ../dist/_CPack_Packages)
  python -m build --sdist --no-isolation --outdir build/dist . >/dev/null
  (($#)) || manylinux_wheel python
  local version
  for version; do
    need_conda "python-$version" "python=$version" pip
    "build/conda/python-$version/bin/python" -m pip install --quiet --root-user-action=ignore \
      --constraint tools/constraints.txt "${pypi_module[@]}"
    manylinux_wheel "build/conda/python-$version/bin/python"
  done
  (cd build/dist && sha256sum -- * >../SHA256SUMS && mv ../SHA256SUMS .)
  say "build/dist holds: $(cd build/dist && echo *)"
}
