#!/bin/bash
# Both libraries export the listed symbols and no others. `make symbols` renews the list.
set -u
# shellcheck source=tests/support/expect.sh
. "$(dirname "$0")/support/expect.sh"
root=$(dirname "$0")/..

compare() {
    "$root/tools/list-symbols" "$1" | diff "$root/package/symbols.txt" - ||
        ! echo "If the API has changed, run: make symbols"
}
expect 0 '' compare .libs/libcldag.so
expect 0 '' compare libcldag.a
expect 1 '^$' grep -v '^cldag_' "$root/package/symbols.txt"

print_totals
