#!/bin/bash
# Runs cldag-info. Times vary, so only their form is checked; verdict_test.c has their meaning.
set -u
# shellcheck source=tests/support/expect.sh
. "$(dirname "$0")/../support/expect.sh"
device=${CLDAG_TEST_DEVICE:-cpu}
PATH=$PWD/info:$PATH
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work" || exit
# That keeps the copies and the stencil small.
export CLDAG_MEMORY_LIMIT=4M

number='[0-9]+(\.[0-9]+)?'
line='[^[:cntrl:]]+.'
link="$number GB/s pinned, $number GB/s with malloc, latency $number us."
facts="$line  driver +$line  compute units +[1-9][0-9]*.  usable memory +4.0 MiB."
facts+="  nearby cores +[0-9][-,0-9]*.  upload +$link  download +${link%.}"

expect 0 "^$device:0  $facts\$" cldag-info "$device:0"
expect 0 "^$device:0/2 part 1  $facts..$device:0/2 part 2  $facts\$" cldag-info "$device:0/2"
export POCL_DEVICES='basic pthread'
expect 0 "cpu:0  $facts..cpu:1  $facts.*choose others, programs use [cg]pu:0" cldag-info
CLDAG_DEVICES=cpu:1 expect 0 'cpu:0  .*With CLDAG_DEVICES=cpu:1, programs use cpu:1\.$' cldag-info
CLDAG_DEVICES=abacus expect 1 'cpu:0  .*CLDAG_DEVICES: no device matches' cldag-info
CLDAG_MEMORY_LIMIT=8 expect 1 'cpu:0  .*no room.*cpu:1  .*no room' cldag-info cpu
unset POCL_DEVICES

times="( +$number ms  $device:0/2 part [12] alone.){2} +$number ms  2 devices at once"
CLDAG_DEVICES=$device:0/2 CLDAG_SPLIT=never CLDAG_LINK=relay expect 0 \
    "each device:.$times.* rows of 4096 cells, each checked:.$times..Verdict: .*is ideal" \
    cldag-info --overlap
# A driver that computes wrongly gets no verdict.
POCL_EXTRA_BUILD_FLAGS=-Dget_global_id=get_local_id expect 1 'stencil is WRONG at row 0.*which$' \
    cldag-info --overlap cpu:0/2
expect 2 "only $device:0 .*--overlap $device:0/2" cldag-info --overlap "$device:0"

for option in '' --overlap; do
    # shellcheck disable=SC2086 # An empty option is none.
    OCL_ICD_VENDORS=$work OCL_ICD_FILENAMES='' expect 1 \
        'no OpenCL device.*nvidia-opencl-icd.*pocl-opencl-icd' cldag-info $option
    # shellcheck disable=SC2086
    expect 1 'no device matches "abacus".*all:0  [^-]' cldag-info $option abacus
done
expect 0 '^Usage: cldag-info' cldag-info --help
expect 0 '^cldag-info [0-9]+\.[0-9]+\.[0-9]+$' cldag-info --version
expect 2 "unknown option '--overlaps'" cldag-info --overlaps
expect 2 'as in gpu,cpu' cldag-info gpu cpu
expect 1 'cannot write' sh -c 'cldag-info --help >/dev/full'

print_totals
