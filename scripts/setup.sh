# Finds or installs what this checkout needs. Sourced by run_just.sh and by the recipes that need a build.

checkout=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)
tools="$checkout/.tools"

fail() {
  echo "foundry-mcp: $*" >&2
  exit 127
}

# Several clients may start at once in a fresh checkout. Stdin and stdout belong to the protocol.
alone() {
  local holder
  mkdir -p "$tools"
  until ln -s $$ "$tools/lock" 2>/dev/null; do
    [ -w "$tools" ] || fail "Cannot write to $tools."
    # Only the waiter that marks a dead holder removes its lock.
    holder=$(readlink "$tools/lock") && ! kill -0 "$holder" 2>/dev/null &&
      [ "$holder" = "$(readlink "$tools/lock")" ] && mkdir "$tools/broken-$holder" 2>/dev/null && rm "$tools/lock"
    sleep 0.2
  done
  local status=0
  "$@" </dev/null >&2 || status=$?
  rm -f "$tools/lock"
  return $status
}

# A client started from a desktop lacks the PATH of a version manager, so the last Node used is remembered.
find_node() {
  local home=${HOME:-/} node
  for node in "$(command -v node)" "$(readlink "$tools/node")" "$home"/.volta/bin/node \
    "$home"/.nvm/versions/node/v[2-9]*/bin/node "$home"/.local/share/{mise/shims,fnm/aliases/default/bin}/node; do
    [ -x "$node" ] && [[ $("$node" --version) =~ ^v[2-9][0-9] ]] || continue

    [ "$node" = "$(command -v node)" ] || PATH="$(dirname "$node"):$PATH"
    [ "$node" = "$(readlink "$tools/node")" ] || { mkdir -p "$tools" && ln -sfn "$node" "$tools/node"; } 2>/dev/null || true
    return
  done
  fail "Node 20 or later is not installed, or not on PATH."
}

# The JavaScript wrapper in rust-just alters arguments, so only the binary is taken.
install_just() {
  [ -x "$tools/just/bin/just" ] && return
  echo "foundry-mcp: installing just into $tools"

  local conda package
  conda=$(command -v micromamba || command -v conda) &&
    "$conda" create --yes --quiet --prefix "$tools/just" --override-channels --channel conda-forge 'just>=1.40' &&
    return

  rm -rf "$tools/just" && mkdir -p "$tools/just" &&
    package=$(cd "$tools" && npm pack --silent "rust-just-$(node -p 'process.platform + "-" + process.arch')@1.57.0") &&
    tar -xzf "$tools/$package" -C "$tools/just" --strip-components 1 &&
    rm "$tools/$package" && chmod +x "$tools/just/bin/just"
}

find_just() {
  local home=${HOME:-/}
  just=${FOUNDRY_MCP_JUST:-}
  [ -z "$just" ] || { [ -x "$just" ] && return; } || fail "FOUNDRY_MCP_JUST names $just, which is not a program."

  for just in "$(command -v just)" "$home"/.local/bin/just "$home"/.cargo/bin/just "$tools/just/bin/just"; do
    [ -x "$just" ] && [[ $("$just" --version) =~ \ (1\.([4-9][0-9]|[0-9]{3})|[2-9])\. ]] && return
  done
  alone install_just || fail "Could not install just. Install 1.40 or later: https://just.systems"
}

# Usage: install_packages FOLDER
install_packages() {
  [ "$1/node_modules/.package-lock.json" -nt "$1/package-lock.json" ] ||
    (cd "$1" && npm ci --include=dev --ignore-scripts --no-audit --no-fund)
}

is_built() {
  [ -f "$checkout/dist/main.cjs" ] || return 1
  # An installed package has no sources.
  [ -d "$checkout/src" ] || return 0
  [ -z "$(find "$checkout"/{src,package.json,scripts/build.ts} -newer "$checkout/dist/main.cjs" -print -quit)" ]
}

build_if_needed() {
  is_built || { install_packages "$checkout" && (cd "$checkout" && npm run --silent build); }
}
