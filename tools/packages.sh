# shellcheck shell=sh
# Installs Debian or Ubuntu packages. Each is judged by what it provides and not by dpkg's records,
# so that a copy installed another way counts.

missing=

# Usage: need PACKAGE COMMAND... The package is missing if the command fails.
need() {
    package=$1
    shift
    "$@" >/dev/null 2>&1 || missing="$missing $package"
}

has_header() {
    echo "#include <$1>" | "${CC:-cc}" -E -
}

# The linter reads the benchmark's baselines, which need StarPU's headers.
has_starpu() {
    pkg-config --exists starpu-1.4 || pkg-config --exists starpu-1.3
}

has_fuzzer() {
    echo 'int LLVMFuzzerTestOneInput(void) { return 0; }' |
        clang-22 -x c -fsanitize=fuzzer,address -o /dev/null -
}

install_missing() {
    [ -n "$missing" ] || return 0
    echo "Installing missing packages:$missing"
    as_root=
    [ "$(id -u)" -eq 0 ] || as_root=sudo
    $as_root apt-get -qq update
    # shellcheck disable=SC2086 # The packages are a list.
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends $missing
    missing=
}
