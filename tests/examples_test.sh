#!/bin/bash
# Runs each example on one device and on three, and on bad input, from another folder than theirs.
# They check their own results. redblack_test.sh has more on the red-black solver.
set -u
# shellcheck source=tests/support/expect.sh
. "$(dirname "$0")/support/expect.sh"
# shellcheck source=tests/support/png.sh
. "$(dirname "$0")/support/png.sh"
device=${CLDAG_TEST_DEVICE:-cpu}
PATH=$PWD/examples:$PATH
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work" || exit

# disc COLUMNS ROWS INSIDE OUTSIDE gives PNG rows with those two pixels. The disc is off centre.
disc() {
    local x y
    for ((y = 0; y < $2; y++)); do
        printf 00
        for ((x = 0; x < $1; x++)); do
            if (((x - 15) ** 2 + (y - 9) ** 2 < 130)); then printf %s "$3"; else printf %s "$4"; fi
        done
    done
}

png 38 23 8 0 "$(disc 38 23 00 ff)" >grey.png
png 1 1 8 0 0080 >dot.png
png 1 23 8 0 "$(disc 1 23 00 ff)" >column.png
png 38 1 8 0 "$(disc 38 1 00 ff)" >row.png

run_all() {
    local parts=$1 size
    expect 0 '1048576 of 1048576' vector_sum
    expect 0 '1048576 of 1048576' one_call
    expect 0 'at 25.00 degrees' gauss_seidel
    expect 0 "$(all_busy "$parts")solved: 3001 unknowns" conjugate_gradients 3001
    # The result does not depend on the number of devices.
    : "${cg_result:=$(grep '^true residual' <<<"$output")}"
    expect 0 '' grep -qF "$cg_result" <<<"$output"
    for size in 1 2; do
        expect 0 "solved: $size unknowns" conjugate_gradients "$size"
    done
    expect 0 "(device [0-9]: [1-9][0-9]* products.*){$parts}in a 198x198 matrix" cholesky 6 33
    expect 0 "counted: $parts.verified: 23 rows of 38 pixels" edges grey.png grey-edges.png
    expect 0 'verified: 1 rows of 1 pixels' edges dot.png out.png
    expect 0 "$(all_busy "$parts")error: .*verified" redblack --size 129x97 --problem poisson \
        --precision double --omega auto --tolerance 1e-9 --verify --output poisson.png
}

export CLDAG_DEVICES=$device/3 CLDAG_SPLIT=always
for link in auto relay; do
    CLDAG_LINK=$link run_all 3
done
expect 0 'counted: 3.verified: 129 rows of 97 pixels' edges poisson.png out.png
export CLDAG_DEVICES=$device/1
unset CLDAG_SPLIT
run_all 1
expect 0 'in a 1x1 matrix' cholesky 1 1

# same_edges NAME BITS COLOUR_TYPE BLACK WHITE [CHUNKS] draws the disc in another kind of PNG.
same_edges() {
    png 38 23 "$2" "$3" "$(disc 38 23 "$4" "$5")" "${6:-}" >"$1.png"
    expect 0 verified edges "$1.png" "$1-edges.png"
    expect 0 '' cmp grey-edges.png "$1-edges.png"
}
same_edges grey16 16 0 0000 ffff
same_edges colour 8 2 000000 ffffff
same_edges palette 4 3 1 0 "$(chunk PLTE ffffff000000)"
# What is transparent counts as white, whatever its colour.
same_edges grey-alpha 8 4 00ff 0000
same_edges colour-alpha16 16 6 000000000000ffff 1234000056780000
same_edges palette-alpha 8 3 01 00 "$(chunk PLTE 000000000000)$(chunk tRNS 00ff)"
same_edges colour-key 8 2 000000 010000 "$(chunk tRNS 000100000000)"
# Levels that 8 bits cannot tell apart.
png 38 23 16 0 "$(disc 38 23 8000 80f0)" >faint.png
expect 0 'white at a slope of [1-9][0-9]' edges faint.png out.png
expect 0 '23 rows of 1 pixels' edges column.png out.png
expect 0 '1 rows of 38 pixels' edges row.png row.png
expect 0 '1 rows of 38 pixels' edges row.png out.png

head -c 300 grey.png >cut.png
echo 'plain text' >text.png
: >empty.png
for name in cut text empty; do
    expect 1 "$name.png is not a PNG" edges "$name.png" out.png
done
png 20000 20000 8 0 00 >huge.png
expect 1 'has over 250000000 pixels' edges huge.png out.png
expect 1 'cannot read absent.png' edges absent.png out.png
expect 1 'cannot write absent/out.png' edges grey.png absent/out.png
expect 2 '^Usage: edges' edges grey.png
for size in 0 -1 1e4 '' 100000001; do
    expect 2 "UNKNOWNS takes a whole number.*'$size'.Usage" conjugate_gradients "$size"
done
expect 2 'REPEATS takes' conjugate_gradients 10 0
expect 2 '^Usage' conjugate_gradients 10 1 1
expect 2 'TILES takes a whole number from 1 to 64' cholesky 65
expect 2 'TILE_SIZE takes' cholesky 2 0
export CLDAG_DEVICES=no-such-device
for program in vector_sum one_call gauss_seidel conjugate_gradients cholesky; do
    expect 1 no-such-device "$program"
done
expect 1 no-such-device edges grey.png out.png

print_totals
