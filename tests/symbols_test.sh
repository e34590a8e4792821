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
# Configure may have left one form out.
libraries=$(sed -nE "s/^(dlname|old_library)='(.*)'$/\2/p" libcldag.la)
expect 0 libcldag echo "$libraries"
for library in $libraries; do
    expect 0 '' compare ".libs/$library"
done
expect 1 '^$' grep -v '^cldag_' "$root/package/symbols.txt"

print_totals
