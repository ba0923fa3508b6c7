#!/bin/sh
# Runs promtool: the one on PATH, or else Debian's. Installing that would start a Prometheus
# service, so it is only taken out of its package, into a cache.
set -eu

! command -v promtool >/dev/null || exec promtool "$@"

cache=${XDG_CACHE_HOME:-$HOME/.cache}/latch
if [ ! -x "$cache/promtool" ]; then
    mkdir -p "$cache"
    work=$(mktemp -d "$cache/unpacking.XXXXXX")
    trap 'rm -rf "$work"' EXIT
    if ! apt-cache show prometheus >/dev/null 2>&1; then
        [ "$(id -u)" = 0 ] && as_root= || as_root=sudo
        $as_root apt-get update -qq >&2
    fi
    # Later releases give it a package of its own.
    apt-cache show promtool 2>/dev/null | grep -q '^Version' && package=promtool || package=prometheus
    (cd "$work" && apt-get download -qq "$package" >&2)
    dpkg-deb --fsys-tarfile "$work"/*.deb | tar -x -C "$work" ./usr/bin/promtool
    mv "$work/usr/bin/promtool" "$cache/promtool"
fi
"$cache/promtool" "$@"
