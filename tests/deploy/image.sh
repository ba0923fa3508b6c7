#!/bin/sh
# Builds the image, plays a pickup against it, restarts it on the same volume and finds the item.
#
# It uses Docker if an engine answers. Otherwise it needs root: it bootstraps a base from this
# machine's apt source, or DEBIAN_MIRROR, and builds and runs with buildah in a chroot.
set -eu
cd "$(dirname "$0")/../.."
export LATCH_IMAGE=latch-test
set -- -f deploy/Dockerfile -t "$LATCH_IMAGE" \
    --build-arg "NPM_CONFIG_REGISTRY=$(npm config get registry)"

if docker info >/dev/null 2>&1; then
    docker build "$@" .
    LATCH_ENGINE=docker exec node --test --test-reporter=spec tests/deploy/image.test.mjs
fi

deploy/install-packages.sh image
scratch=$(mktemp -d)
trap 'rm -rf --one-file-system "$scratch"' EXIT
chmod 755 "$scratch"
export BUILDAH_ISOLATION=chroot STORAGE_DRIVER=vfs CONTAINERS_STORAGE_CONF="$scratch/storage.conf"
printf '[storage]\ndriver = "vfs"\ngraphroot = "%s/graph"\nrunroot = "%s/run"\n' \
    "$scratch" "$scratch" > "$CONTAINERS_STORAGE_CONF"

base=$(buildah from scratch)
tests/deploy/bootstrap.sh "$(buildah mount "$base")"
buildah config --env PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin "$base"
buildah commit --quiet --rm "$base" latch-base
buildah bud --format docker --pull-never --build-arg BASE=localhost/latch-base "$@" .
LATCH_ENGINE=buildah node --test --test-reporter=spec tests/deploy/image.test.mjs
