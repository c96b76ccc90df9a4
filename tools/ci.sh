# shellcheck shell=bash disable=SC2154
# `./dev ci`: every check, in lanes that run side by side, so that no core waits for a download, a link or a
# slow test. Lanes share no build folder.

lanes=()

# start_lane NAME COMMAND... runs it in a process group of its own, with the name before each line.
start_lane() {
  set -m
  ("${@:2}" 2>&1 | sed --unbuffered "s/^/$1: /") </dev/null &
  set +m
  lanes+=($!)
}

# Fails as soon as one lane does.
finish_lanes() {
  local _
  for _ in "${lanes[@]}"; do wait -n; done
  lanes=()
}

stop_lanes() {
  local lane
  for lane in "${lanes[@]}"; do kill -- "-$lane" 2>/dev/null || true; done
}

install_and_lint() {
  need_pypi "${pypi_lint[@]}"
  dev_lint quick
  need_pypi "${pypi_test[@]}"
  need_pypi "${pypi_dist[@]}"
  need_pypi "${pypi_portable[@]}"
  need_conda test "${conda_test[@]}"
  need_conda portable "${conda_portable[@]}"
  need_conda manylinux "${conda_manylinux[@]}"
}

analyse() {
  dev_portable
  dev_lint tidy
}

dev_ci() {
  export CI=true
  trap stop_lanes EXIT
  need_debian "${debian_test[@]}" "${debian_lint[@]}"
  start_lane release timed building compile release "lamina_command lamina_tests" -DLAMINA_TESTS=ON
  start_lane setup timed "all of this" install_and_lint
  finish_lanes
  start_lane release dev_test release conda
  start_lane sanitizers dev_test asan fuzz tsan
  start_lane analysis analyse
  finish_lanes
  say "CI passed in ${SECONDS}s"
}
