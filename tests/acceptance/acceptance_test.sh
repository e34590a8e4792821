#!/bin/sh
# Runs the programs that fix the API on every way of cutting and linking the test device.
set -u
device=${CLDAG_TEST_DEVICE:-cpu}
passed=0 failed=0

# Usage: run_programs DEVICES LINK SPLIT
run_programs() {
    for program in vector_sum group_ids laplace; do
        if output=$(CLDAG_DEVICES=$1 CLDAG_LINK=$2 CLDAG_SPLIT=$3 \
            timeout 300 "tests/acceptance/$program" 2>&1); then
            passed=$((passed + 1))
        else
            echo "CLDAG_DEVICES=$1 CLDAG_LINK=$2 CLDAG_SPLIT=$3 $program: status $?: $output"
            failed=$((failed + 1))
        fi
    done
}

for link in auto relay shared; do
    for devices in "$device" "$device/2" "$device/3" "$device/5" all; do
        run_programs "$devices" "$link" always
    done
done
run_programs "$device/2" auto auto
run_programs "$device/2" auto never

echo "totals: $passed passed, $failed failed"
[ "$failed" -eq 0 ]
