#!/bin/bash -p
# Runs a recipe of this checkout from any folder and with any PATH, installing `just` if there is none.
# Everything that it says goes to stderr, so that a recipe can serve MCP on stdout.
# Usage: run_just.sh [--working-directory PROJECT] RECIPE [ARGUMENT ...]
set -euo pipefail

unset BASH_ENV ENV CDPATH
for name in ${!JUST_@}; do [ "$name" = JUST_UNSTABLE ] || unset "$name"; done
export PATH="${PATH:+$PATH:}/usr/local/bin:/opt/homebrew/bin:/usr/bin:/bin"

scripts=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
source "$scripts/setup.sh"

case "${1:-}" in
  --working-directory | -d) project=${2:?$1 needs a folder}; shift 2 ;;
  --working-directory=*) project=${1#*=}; shift ;;
esac
if [ -n "${project:-}" ]; then
  FOUNDRY_MCP_ROOT=$(cd "$project" && pwd -P) || fail "The project folder $project does not exist."
  export FOUNDRY_MCP_ROOT
fi

find_node
find_just
exec "$just" --justfile "$checkout/justfile" "$@"
