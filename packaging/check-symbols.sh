#!/usr/bin/env bash
# check-symbols.sh MODULE fails if the module needs a symbol that neither the linker's glibc nor Python has.
# The linker lets those pass in a module, and auditwheel sees only symbols that have a version.
set -euo pipefail

missing=$(nm --dynamic --undefined-only "$1" | awk '$1 == "U" && $2 !~ /@|^_?Py/ { print $2 }')
[[ -z $missing ]] || { echo "glibc 2.28 lacks: $missing" >&2 && exit 1; }
