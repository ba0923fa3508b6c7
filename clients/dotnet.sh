#!/bin/sh
# Runs the .NET SDK: the one on PATH, or else conda-forge's, which micromamba installs into a cache.
set -eu

export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 DOTNET_GENERATE_ASPNET_CERTIFICATE=false \
    DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1

if command -v dotnet >/dev/null && [ -n "$(dotnet --list-sdks)" ]; then
    exec dotnet "$@"
fi

prefix=$("$(dirname "$0")/../deploy/conda-prefix.sh" dotnet-8 dotnet-sdk=8 dotnet-runtime=8)

# So that it needs no ICU from the system.
export DOTNET_ROOT="$prefix/lib/dotnet" DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1
exec "$DOTNET_ROOT/dotnet" "$@"
