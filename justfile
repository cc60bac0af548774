set shell := ["bash", "-euo", "pipefail", "-c"]
set positional-arguments

export FOUNDRY_MCP_JUST := just_executable()

mod tools 'scripts/tools.just'

_default:
    @{{ quote(just_executable()) }} --list

_packages $folder=".":
    @source scripts/setup.sh && alone install_packages "$folder"

# Build dist/main.cjs, if a source has changed
build: _packages
    @source scripts/setup.sh && alone build_if_needed

# Run the tests, or those in the given files and folders
test *paths: build
    @node --import tsx --test --test-reporter=spec --test-concurrency=$(getconf _NPROCESSORS_ONLN) $(find "${@:-tests}" -name '*.test.ts' -not -path 'tests/outside/*' -not -path '*/fixtures/*' -not -path '*/node_modules/*' | sort)

# Run the tests on other versions of Node and just, which micromamba installs from conda-forge
test-with node just *paths:
    @[ -d ".tools/node-$1-just-$2" ] || micromamba create --yes --quiet --prefix "$PWD/.tools/node-$1-just-$2" --override-channels --channel conda-forge "nodejs=$1" "just=$2"
    @bin="$PWD/.tools/node-$1-just-$2/bin" && PATH="$bin:$PATH" "$bin/just" test "${@:3}"

# Run the tests that need real clients, compilers and an emulator
test-outside *paths: build (_packages "tests/outside")
    @node --import tsx --test --test-reporter=spec $(find "${@:-tests/outside}" -name '*.test.ts' -not -path '*/node_modules/*' | sort)

# Check every schema against its handler
[group('gate')]
self-test: build
    @node dist/main.cjs --self-test

# Check style and formatting
lint: _packages
    @node_modules/.bin/biome check --error-on-warnings

# Fix what the linter can
format: _packages
    @node_modules/.bin/biome check --write

# Check the types of the source
typecheck: _packages
    @node_modules/.bin/tsc
    @node_modules/.bin/tsc --project src/war-room/page

# Write docs/reference from the definitions of the tools and settings
reference: _packages
    @node_modules/.bin/tsx scripts/reference.ts

# Walk through a first change on a small project, printing each call and reply
tour: build (_packages "tests/outside")
    @node_modules/.bin/tsx scripts/tour/main.ts

# Take docs/war-room.png, of the demo in Chromium
screenshot: build (_packages "tests/outside")
    @node_modules/.bin/tsx scripts/screenshot.ts

# Measure Foundry beside its peers: every area, or the given ones
bench *areas: build (_packages "tests/peers") (_packages "tests/outside")
    @node_modules/.bin/tsx scripts/bench/main.ts "$@"
