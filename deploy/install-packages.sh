#!/bin/sh
# Installs the Debian packages that are missing for the named purposes, which are listed below.
set -eu

packages_for() {
    case $1 in
    build)
        echo make gcc libc6-dev pkg-config libwebsockets-dev libwebsockets-evlib-uv libuv1-dev \
            libmicrohttpd-dev libsqlite3-dev libcjson-dev libsodium-dev liblua5.4-dev libcsv-dev \
            zlib1g-dev libzstd-dev libexpat1-dev libzip-dev libunistring-dev \
            libcurl4-openssl-dev libssl-dev libpq-dev ca-certificates
        # Node often comes from somewhere other than apt.
        command -v node >/dev/null || echo nodejs
        command -v npm >/dev/null || echo npm
        ;;
    test)
        echo libcmocka-dev libfaketime sqlite3 fonts-dejavu-core curl openssl cmake g++ locales
        echo pgbouncer nftables iproute2
        packages_for cluster
        [ -n "${CHROMIUM:-}" ] || command -v chromium >/dev/null || echo chromium
        ;;
    cluster) echo postgresql haproxy ;;
    lint) echo clang-format clang-tidy libcmocka-dev ;;
    mono) echo mono-devel ;; # No smaller package has netstandard.dll.
    fuzz) echo clang libclang-rt-14-dev ;;
    bench) echo valgrind g++ python3 ;;
    editors) echo tiled libreoffice-calc-nogui ;;
    firefox) echo firefox-esr fonts-dejavu-core ;;
    deb) echo dpkg-dev binutils ;;
    image) echo debootstrap buildah ;;
    chroot) echo debootstrap rsync ;;
    proxy) echo caddy nginx-light haproxy openssl ;;
    *) echo "$0: unknown purpose '$1'" >&2 && exit 2 ;;
    esac
}

wanted=$(for purpose in "$@"; do packages_for "$purpose"; done)

if ! command -v apt-get >/dev/null; then
    echo "This is not Debian or Ubuntu. If the build fails, install your system's equivalents of:"
    echo " " $wanted
    exit 0
fi

missing=
for package in $wanted; do
    dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' ||
        missing="$missing $package"
done
[ -n "$missing" ] || exit 0

echo "Installing:$missing"
[ "$(id -u)" = 0 ] && as_root= || as_root=sudo

# Latch's tests and examples run these servers themselves, from folders of their own. So a package
# that is installed here gets no system-wide database, and its service is not left running.
no_database=/etc/postgresql-common/createcluster.d/latch-install.conf
case "$missing " in *" postgresql "*)
    trap '$as_root rm -f $no_database' EXIT
    echo 'create_main_cluster = false' | $as_root install -D -m 644 /dev/stdin $no_database
    ;;
esac

$as_root apt-get update -qq
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing

[ -d /run/systemd/system ] || exit 0
for package in $missing; do
    case $package in haproxy | pgbouncer) $as_root systemctl disable --now --quiet "$package" ;; esac
done
