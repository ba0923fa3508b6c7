#!/bin/sh
# Runs the .NET SDK: the one on PATH, or else conda-forge's, which micromamba installs into a cache.
set -eu

export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 DOTNET_GENERATE_ASPNET_CERTIFICATE=false \
    DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1

if command -v dotnet >/dev/null && [ -n "$(dotnet --list-sdks)" ]; then
    exec dotnet "$@"
fi

prefix=${XDG_CACHE_HOME:-$HOME/.cache}/latch/dotnet-8
if [ ! -e "$prefix/installed" ]; then
    if ! command -v micromamba >/dev/null; then
        echo "The C# client's tests need the .NET 8 SDK. Put dotnet on PATH, or micromamba," >&2
        echo "with which it is installed from conda-forge." >&2
        exit 1
    fi
    echo "Installing the .NET SDK into $prefix" >&2
    micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge \
        dotnet-sdk=8 dotnet-runtime=8 >&2
    touch "$prefix/installed"
fi

# So that it needs no ICU from the system.
export DOTNET_ROOT="$prefix/lib/dotnet" DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1
exec "$DOTNET_ROOT/dotnet" "$@"
