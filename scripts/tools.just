# Serve MCP on stdio, for the project that holds the current folder
[no-cd]
[positional-arguments]
mcp_server *flags:
    #!/bin/bash -p
    set -e
    source {{ quote(source_directory() / "setup.sh") }}
    is_built || alone build_if_needed
    FOUNDRY_MCP_JUST={{ quote(just_executable()) }} exec node "$checkout/dist/main.cjs" "$@"
