# shellcheck shell=bash disable=SC2034
# What each of ./dev's commands needs, and how it is installed.

debian_libraries=(libyaml-dev libpcre2-dev libarchive-dev zlib1g-dev rapidjson-dev libfmt-dev libcli11-dev)
debian_build=(g++ cmake ninja-build "${debian_libraries[@]}")
debian_python=(python3 python3-venv python3-dev)
debian_clang=(clang mold libclang-rt-dev libgtest-dev)
debian_format=("${debian_python[@]}" git clang-format)
debian_lint=("${debian_build[@]}" "${debian_format[@]}" "${debian_clang[@]}" clang-tidy shellcheck)
debian_fuzz=("${debian_build[@]}" "${debian_clang[@]}")
debian_dist=("${debian_build[@]}" "${debian_python[@]}" git ccache)
debian_portable=(cmake ninja-build "${debian_python[@]}")
debian_bench=("${debian_build[@]}" "${debian_python[@]}" git ccache hyperfine time puppet-agent)
debian_test=("${debian_fuzz[@]}" "${debian_python[@]}" git ccache puppet-agent ruby borgbackup
  groff-base zsh strace acl jq openssh-client)

# Their versions are pinned in tools/constraints.txt.
pypi_module=(nanobind scikit-build-core)
pypi_format=(ruff)
pypi_lint=("${pypi_format[@]}" mypy types-PyYAML Jinja2 nanobind reclass-rs jsonschema-rs orjson ruamel.yaml)
pypi_dist=("${pypi_module[@]}" build auditwheel patchelf)
pypi_portable=(nanobind ziglang)
pypi_bench=("${pypi_module[@]}" PyYAML borgmatic reclass-rs jsonschema-rs orjson ansible-core salt pytest)
pypi_test=("${pypi_module[@]}" pytest pytest-xdist pre-commit PyYAML ruamel.yaml jsonschema markdown-it-py mypy borgmatic salt ansible-core)

say() { printf 'dev: %s\n' "$*" >&2; }

conda_helm=kubernetes-helm=4.2.0

# From conda-forge, for the tests in tests/conda/. One on a line, with its version.
conda_test=(
  age=1.3.1
  go-sops=3.13.1
  actionlint
  "$conda_helm"
)

conda_manylinux=(gxx_impl_linux-64=16.2.0 sysroot_linux-64=2.28)
# Current compilers, with current versions of the libraries, whose headers are here apart from a C library's.
conda_portable=("${conda_manylinux[@]}" clangxx=22.1.0 libcxx-devel=22.1.2 python=3.14 cli11=2.7.2 fmt=12.2.0
  gtest=1.18.0 rapidjson=1.1.0.post20250205 yaml=0.2.5 pcre2=10.47 libarchive=3.8.9 zlib=1.3.2)

need_debian() {
  if ! command -v apt-get >/dev/null; then
    say "this is not Debian; you need what it packages as: $*"
    return
  fi
  local package missing=() as_root=()
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  say "installing Debian packages: ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}"
}

# Installs into build/venv. A stamp for each list spares pip's start-up until the list or a pin changes.
need_pypi() {
  local stamp
  stamp=build/venv/installed-$(cat tools/constraints.txt - <<<"$*" | cksum | cut -d ' ' -f 1)
  [[ ! -e $stamp ]] || return 0
  say "installing Python packages in build/venv: $*"
  [[ -x build/venv/bin/pip ]] || python3 -m venv build/venv
  build/venv/bin/pip install --quiet --constraint tools/constraints.txt "$@"
  touch "$stamp"
}

# need_conda NAME PACKAGE... installs from conda-forge into build/conda/NAME.
need_conda() {
  local prefix=$PWD/build/conda/$1 stamp
  stamp=$prefix/installed-$(cksum <<<"$*" | cut -d ' ' -f 1)
  [[ ! -e $stamp ]] || return 0
  command -v micromamba >/dev/null || { say "this needs micromamba, to install: ${*:2}" && return 1; }
  say "installing conda-forge's packages in build/conda/$1: ${*:2}"
  rm -rf "$prefix"
  micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "${@:2}"
  touch "$stamp"
}

# Debian's yq is another program.
need_yq() {
  export YQ=${YQ:-$PWD/build/yq/bin/yq}
  if [[ ! -x $YQ ]] && command -v micromamba >/dev/null; then
    say "installing mikefarah's yq in build/yq"
    micromamba create --quiet --yes --prefix "$PWD/build/yq" --channel conda-forge go-yq=4.53.2
  fi
}

need_helm() {
  if [[ -z ${HELM:-} ]] && command -v micromamba >/dev/null; then
    need_conda helm "$conda_helm"
    export HELM=$PWD/build/conda/helm/bin/helm
  fi
}
