#!/usr/bin/env bash
# Gives the action a command: the user's, a release's for a version's tag, or else one built from this source.
set -euo pipefail

if [[ -n $COMMAND ]]; then
  command=$COMMAND
elif [[ $ACTION_REF =~ ^v[0-9]+\.[0-9]+\.[0-9]+$ && $RUNNER_OS-$RUNNER_ARCH == Linux-X64 ]]; then
  cd "$(mktemp -d "$RUNNER_TEMP/lamina-XXXXXX")"
  command=$PWD/lamina-linux-x86_64
  gh release download "$ACTION_REF" --repo "$ACTION_REPOSITORY" --pattern "${command##*/}" --pattern SHA256SUMS
  sha256sum --check --ignore-missing --quiet SHA256SUMS
  chmod +x "$command"
else
  "$GITHUB_ACTION_PATH/dev" build
  command=$GITHUB_ACTION_PATH/build/release/lamina
fi
echo "command=$command" >>"$GITHUB_OUTPUT"
