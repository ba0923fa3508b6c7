#!/bin/sh
# Runs Godot: the one on PATH, or else Debian's, which is unpacked into a cache with its libraries.
# Debian 12 has only Godot 3, so it comes from a later suite. That needs no root, and installs nothing.
set -eu

# The editor keeps a cache too, which should not be that of the user's own Godot.
export XDG_CACHE_HOME="${XDG_CACHE_HOME:-$HOME/.cache}/latch"

if command -v godot >/dev/null; then
    exec godot "$@"
fi

suite=forky
root=$XDG_CACHE_HOME/godot-$suite

# From the system's sources alone: a fresh image has no package lists.
system_mirror() {
    . /etc/os-release
    [ "$ID" != debian ] || apt-get indextargets --no-release-info --format '$(REPO_URI)' \
        "Release: $VERSION_CODENAME" | head -n 1
}

unpack() {
    mirror=${DEBIAN_MIRROR:-$(system_mirror)}
    [ -n "$mirror" ] || { echo "Put Godot 4.6 on PATH as godot, or set DEBIAN_MIRROR."; exit 1; }
    echo "Unpacking Godot from Debian $suite into $root"
    apt=$root.partial/apt
    rm -rf "$root.partial" && mkdir -p "$apt/lists/partial" "$apt/archives/partial"
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $suite main" \
        >"$apt/sources.list"
    # With a state of its own, apt takes nothing for installed, and leaves the system's alone.
    touch "$apt/status"
    # The system's hooks would refresh or empty the system's caches.
    printf '#clear APT::Update::%s;\n' Pre-Invoke Post-Invoke Post-Invoke-Success >"$apt/apt.conf"
    set -- -qq -c "$apt/apt.conf" -o Dir::Etc::SourceList="$apt/sources.list" -o Dir::Etc::SourceParts=- \
        -o Dir::State="$apt" -o Dir::State::status="$apt/status" -o Dir::Cache="$apt" \
        -o Acquire::Languages=none -o Acquire::Retries=3 -o APT::Sandbox::User="$(id -un)"
    apt-get "$@" update --error-on=any
    apt-get "$@" install --download-only --no-install-recommends godot
    for package in "$apt"/archives/godot_*.deb "$apt"/archives/lib*.deb "$apt"/archives/zlib*.deb; do
        dpkg-deb --extract "$package" "$root.partial"
    done
    rm -rf "$apt"
    mv "$root.partial" "$root"
}

if [ ! -d "$root" ]; then
    mkdir -p "$(dirname "$root")"
    # Whoever comes second waits for the first.
    (
        flock 9
        [ -d "$root" ] || unpack >&2
    ) 9>"$root.lock"
fi

# Its own loader gives it its own C library, with no chroot and no mounts.
libraries=$root/usr/lib/$(uname -m)-linux-gnu
exec "$libraries"/ld-linux*.so.* --library-path "$libraries:$libraries/pulseaudio" \
    "$root/usr/bin/godot" "$@"
