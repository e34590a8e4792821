#!/bin/bash
# Runs examples/redblack, from the build folder, against its serial loop and on bad command lines.
set -u
# shellcheck source=tests/support/expect.sh
. "$(dirname "$0")/support/expect.sh"
device=${CLDAG_TEST_DEVICE:-cpu}
PATH=$PWD/examples:$PATH
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# verify PARTS PATTERN OPTION... solves noise on that many devices, unless the options say otherwise.
verify() {
    local devices=$device pattern=$2
    [ "$1" -eq 1 ] || devices=$device/$1
    shift 2
    CLDAG_SPLIT=always expect 0 "$pattern.*updates/s: [0-9]+.verified" redblack \
        --devices "$devices" --problem random --verify "$@"
}

# converge PARTS STATUS PATTERN OPTION... solves the Poisson problem, and verifies it.
converge() {
    CLDAG_SPLIT=always expect "$2" "$3.*error: .*verified" redblack --devices "$device/$1" \
        --problem poisson --verify "${@:4}"
}

# For a binary, PoCL would compile each of these large kernels once more.
export CLDAG_CACHE=0

kernels=(--kernel=textbook)
if [[ $(redblack --devices "$device" --size 3 2>&1) == *'cpu form'* ]]; then
    kernels+=(--form=cpu)
    # On a CPU, the GPU form compiles to the portable one, and each build of that takes seconds.
    # So only `make campaign` tries them all.
    verify 1 'gpu form' --form=gpu --size 17x31 --iterations 7 --precision double --omega 1.7
    verify 2 "portable form.*$(all_busy 2)" --form=portable --size 513x511 --iterations 67
    [ -z "${CLDAG_TEST_EVERY_FORM:-}" ] || kernels+=(--form=portable)
else
    kernels+=(--form=portable --form=gpu)
    expect 1 'CPUs only' redblack --devices "$device" --form cpu
fi

for kernel in "${kernels[@]}"; do
    # Every build of the kernel. The GPU forms have one depth for small grids and one for large.
    for precision in float double; do
        for omega in 1 1.7; do
            options=("$kernel" --precision "$precision" --omega "$omega")
            verify 1 '' "${options[@]}" --size 17x31 --iterations 7
            verify 1 '' "${options[@]}" --size 1061x2113 --iterations 21
        done
    done

    for size in 3x3 3x1025 1025x3 4x32 33x33; do
        verify 1 '' "$kernel" --size "$size" --iterations 5
    done
    for iterations in 0 1 16 32 33; do
        verify 1 '' "$kernel" --size 67x130 --iterations "$iterations"
    done
    # The front that spreads from the edges passes through subnormal numbers.
    verify 1 '' "$kernel" --size 500 --iterations 99 --problem laplace

    # The count at which a solve stops depends on neither the kernel nor the devices.
    best=("$kernel" --size 131x190 --precision double --omega auto)
    converge 1 0 ' 672 iterations, omega 1.95937' "${best[@]}" --tolerance 1e-9
    converge 3 0 " 672 iterations.*$(all_busy 3)" "${best[@]}" --tolerance 1e-9
    converge 1 0 ' 21 iterations' "${best[@]}" --size 1061x2113 --iterations 21
    converge 1 3 ' 141 iterations' "$kernel" --size 1061x2113 --omega auto --tolerance 1e-9 \
        --iterations 141
    CLDAG_LINK=relay expect 3 ' 237 iterations.*verified.*not reached' env CLDAG_SPLIT=always \
        redblack --devices "$device/2" "$kernel" --size 67x130 --problem random --verify \
        --tolerance 1e-9 --iterations 237

    for parts in 2 3; do
        for link in auto relay; do
            export CLDAG_LINK=$link
            verify "$parts" '' "$kernel" --size 3x3 --iterations 3
            verify "$parts" "$(all_busy "$parts")" "$kernel" --size 17x31 --iterations 35
            verify "$parts" "$(all_busy "$parts")" "$kernel" --size 513x511 --iterations 67
            verify "$parts" "$(all_busy "$parts")" "$kernel" --size 500x500 --iterations 49 \
                --precision double --omega 1.7
            unset CLDAG_LINK
        done
    done
done

verify 1 'residual: -?nan' --size 40 --omega 50 --iterations 101
verify 1 '' --size 40 --omega -0.5 --iterations 9 --repeats 3
# The SciPy cookbook's problem, at the point where one more iteration changes it by 0.227721747135.
verify 1 'residual: 0.16132771248835' --size 500 --precision double --problem laplace --iterations 99

for limit in 0 1 95 96 97 192; do
    converge 1 3 " $limit iterations" --size 65 --precision double --tolerance 1e-9 --iterations "$limit"
done
converge 1 0 ' 0 iterations' --size 65 --precision double --tolerance 1
# It converges in what is left of the limit after the loop, or before it.
converge 1 0 ' 150 iterations' --size 33 --precision double --omega auto --tolerance 1e-10 --iterations 150
converge 1 0 ' 192 iterations' --size 33 --precision double --omega auto --tolerance 1e-10 --iterations 250
for size in 3x3 3x1025 1025x3 34x5 35x6 33x32; do
    converge 1 0 '' --size "$size" --precision double --omega auto --tolerance 1e-12
done
expect 3 'diverges' redblack --devices "$device" --size 40 --omega 2.5 --tolerance 1e-3

# The edges of the Laplace problem are x^2 - y^2, and the centre is their mean.
save=(redblack --devices "$device" --size 3 --iterations 1 --output)
expect 0 '' "${save[@]}" "$work/grid.npy"
expect 0 "^\{'descr': '<f4', 'fortran_order': False, 'shape': \(3, 3\)\} +$" \
    dd if="$work/grid.npy" bs=1 skip=10 count=118 status=none
expect 0 '^ +0 +0.25 +1 +-0.25 +0 +0.75 +-1 +-0.75 +0$' od -A n -j 128 -t f4 -w64 "$work/grid.npy"
expect 0 '' "${save[@]}" "$work/grid.PNG" --size 5x8193
expect 0 '^ +0 +0 +10 +171 +0 +0 +0 +2$' od -A n -j 16 -N 8 -t u1 "$work/grid.PNG"
expect 1 '^redblack: cannot write' "${save[@]}" "$work/absent/grid.png"

# script(1) gives the program a terminal.
short="redblack --devices $device --size 40 --iterations 9"
expect 0 '100% of 9 iterations' script -qec "$short" /dev/null
expect 0 '^grid:' sh -c "$short"

expect 0 '^Usage: redblack' redblack --help
for size in 2 2x9 9x2 9x x9 9x9x9 -9 9.5 '' ' 9' 1000000001 99999999999999999999999; do
    expect 2 "--size takes N or RxC.*'$size'" redblack --size "$size"
done
for iterations in -1 1e3 many '' 1000000001; do
    expect 2 '--iterations takes a whole number' redblack --iterations "$iterations"
done
for omega in nan inf 1e39 1,7 ''; do
    expect 2 '--omega takes a finite number' redblack --omega "$omega"
done
for tolerance in 0 -1 nan inf auto ''; do
    expect 2 '--tolerance takes a number above 0' redblack --tolerance "$tolerance"
done
for name in grid.jpg png ''; do
    expect 2 '--output takes a name that ends in' redblack --output "$name"
done
expect 2 '--repeats takes a whole number from 1' redblack --repeats 0
expect 2 '--precision takes float or double' redblack --precision half
expect 2 '--problem takes laplace, random or poisson' redblack --problem heat
expect 2 '--kernel takes tuned or textbook' redblack --kernel fast
expect 2 '--form takes auto, gpu, portable or cpu' redblack --form fpga
expect 2 '--form is for the tuned kernel' redblack --kernel textbook --form cpu
expect 2 '--size needs a value' redblack --size
expect 2 "unknown option '--colour'" redblack --verify --colour red
expect 2 "unexpected argument '500'" redblack 500
expect 1 'no-such-device' redblack --devices no-such-device
expect 1 'lacks the memory' redblack --size 1000000000

print_totals
