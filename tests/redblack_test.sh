#!/bin/bash
# Runs examples/redblack, from the build folder, against its serial loop and on bad command lines.
set -u
unset CLDAG_DEVICES CLDAG_SPLIT CLDAG_LINK
device=${CLDAG_TEST_DEVICE:-cpu}
passed=0 failed=0

# expect STATUS PATTERN OPTION... checks the exit status, and that the output matches the pattern.
expect() {
    local status=$1 pattern=$2 output
    shift 2
    output=$(examples/redblack "$@" 2>&1)
    if [ $? -eq "$status" ] && [[ $output =~ $pattern ]]; then
        passed=$((passed + 1))
    else
        failed=$((failed + 1))
        printf 'FAILED: CLDAG_SPLIT=%s CLDAG_LINK=%s redblack %s\nwanted status %s and /%s/, got:\n%s\n' \
            "${CLDAG_SPLIT:-}" "${CLDAG_LINK:-}" "$*" "$status" "$pattern" "$output"
    fi
}

# verify PARTS PATTERN OPTION... solves noise on that many devices, unless the options say otherwise.
verify() {
    local devices=$device pattern=$2
    [ "$1" -eq 1 ] || devices=$device/$1
    shift 2
    CLDAG_SPLIT=always expect 0 "$pattern.*updates/s: [0-9]+.verified" \
        --devices "$devices" --problem random --verify "$@"
}

# The pattern of a report in which each of N devices has a share.
all_busy() {
    echo "(device [0-9]: +[1-9][^%]*%[^%]*){$1}"
}

kernels=(--kernel=textbook --form=gpu --form=portable)
if [[ $(examples/redblack --devices "$device" --size 3 2>&1) == *'cpu form'* ]]; then
    kernels+=(--form=cpu)
else
    expect 1 'CPUs only' --devices "$device" --form cpu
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

expect 0 '^Usage: redblack' --help
for size in 2 2x9 9x2 9x x9 9x9x9 -9 9.5 '' ' 9' 1000000001 99999999999999999999999; do
    expect 2 "--size takes N or RxC.*'$size'" --size "$size"
done
for iterations in -1 1e3 many '' 1000000001; do
    expect 2 '--iterations takes a whole number' --iterations "$iterations"
done
for omega in nan inf 1e39 1,7 ''; do
    expect 2 '--omega takes a finite number' --omega "$omega"
done
expect 2 '--repeats takes a whole number from 1' --repeats 0
expect 2 '--precision takes float or double' --precision half
expect 2 '--problem takes laplace or random' --problem poisson
expect 2 '--kernel takes tuned or textbook' --kernel fast
expect 2 '--form takes auto, gpu, portable or cpu' --form fpga
expect 2 '--form is for the tuned kernel' --kernel textbook --form cpu
expect 2 '--size needs a value' --size
expect 2 "unknown option '--colour'" --verify --colour red
expect 2 "unexpected argument '500'" 500
expect 1 'no-such-device' --devices no-such-device
expect 1 'lacks the memory' --size 1000000000

echo "totals: $passed passed, $failed failed"
[ "$failed" -eq 0 ]
