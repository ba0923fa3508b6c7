#!/bin/sh
# conda-prefix.sh NAME PACKAGE...
# Installs conda-forge's packages into a cache, the first time, and prints where they are.
set -eu

name=$1 && shift
prefix=${XDG_CACHE_HOME:-$HOME/.cache}/latch/$name
if [ ! -e "$prefix/installed" ]; then
    if ! command -v micromamba >/dev/null; then
        echo "This needs $name on PATH, or else micromamba, to install it from conda-forge." >&2
        exit 1
    fi
    echo "Installing $name into $prefix" >&2
    micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge \
        "$@" >&2
    touch "$prefix/installed"
fi
echo "$prefix"
