#!/bin/sh
# Runs a command in a copy of this source tree, inside another release of Debian. It needs root.
# Usage: in-debian.sh SUITE COMMAND...      such as: in-debian.sh trixie make test
#
# The system and its build folder are kept in ~/.cache/latch/SUITE. Remove that to start afresh.
set -eu
cd "$(dirname "$0")/../.."
suite=$1 && shift
root=${XDG_CACHE_HOME:-$HOME/.cache}/latch/$suite
[ "$(id -u)" = 0 ] || { echo "$0: debootstrap and chroot need root." >&2; exit 1; }
deploy/install-packages.sh chroot

# The mounts and processes belong to these namespaces, and so end with the command, however it ends.
isolated() { unshare --mount --pid --fork --kill-child "$@"; }

if [ ! -d "$root" ]; then
    rm -rf --one-file-system "$root.partial" && mkdir -p "$root.partial"
    isolated --mount-proc tests/deploy/bootstrap.sh "$root.partial" "$suite"
    mv "$root.partial" "$root"
fi

# By checksum and without times, so that make rebuilds just what differs from the last run.
rsync --recursive --links --perms --checksum --delete --exclude .git --exclude-from .gitignore \
    ./ "$root/src"
cp /etc/resolv.conf /etc/hosts "$root/etc"

isolated sh -ec 'mount -t proc proc "$0/proc"; mount --rbind /dev "$0/dev"; exec chroot "$0" "$@"' \
    "$root" env --ignore-environment --chdir=/src HOME=/root LANG=C.UTF-8 \
    PATH=/usr/sbin:/usr/bin NPM_CONFIG_REGISTRY="$(npm config get registry)" \
    NODE_EXTRA_CA_CERTS=/etc/ssl/certs/ca-certificates.crt "$@"
