#!/bin/sh
# Puts a minimal Debian in a folder, from DEBIAN_MIRROR or else this machine's own apt source.
# Usage: bootstrap.sh FOLDER [SUITE]
set -eu
root=$1 suite=${2:-bookworm}
mirror=${DEBIAN_MIRROR:-$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | head -n 1)}
[ -n "$mirror" ] || { echo "This machine has no Debian source. Set DEBIAN_MIRROR." >&2; exit 1; }

# Every suite uses sid's script, and naming it serves those that are newer than debootstrap.
echo "Bootstrapping Debian $suite"
debootstrap --variant=minbase "$suite" "$root" "$mirror" /usr/share/debootstrap/scripts/sid >/dev/null
rm -f "$root"/var/cache/apt/archives/*.deb

# A package cache on this network may need this machine's own authorities to be trusted.
for certificate in /usr/local/share/ca-certificates/*.crt; do
    [ ! -e "$certificate" ] || install -D -m 644 "$certificate" "$root$certificate"
done
