#!/bin/bash
# Usage: redblack.sh [ROW...], from the build folder; `make bench rows="ROW..."` builds and runs it.
# Measures the red-black example beside its baselines, on noise with omega 1. A ROW is a name in the
# table below, or the start of one. Each figure is the median of REPEATS runs (5).
# It fails if a program fails or disagrees with its baseline's result, but not on a missed target.
set -eu
export LC_ALL=C
unset CLDAG_DEVICES CLDAG_SPLIT CLDAG_LINK POCL_DEVICES

# The GPU targets are for an H100. One that ends in G is a speed; the others are ratios.
table='
name                 needs  size       precision iterations measured           baseline        target
gpu-16384            gpu    16384      float     200        gpu:tuned          opencl:textbook 1500G
gpu-16384-double     gpu    16384      double    100        gpu:tuned          opencl:textbook 6
gpu-4096             gpu    4096       float     1000       gpu:tuned          opencl:textbook 4
gpu-5003x9001        gpu    5003x9001  float     500        gpu:tuned          opencl:textbook 4
gpu-1024             gpu    1024       float     10000      gpu:tuned          opencl:textbook 2
gpu-500-double       gpu    500        double    10000      gpu:tuned          opencl:textbook 2
overhead-1024        gpu    1024       float     10000      gpu:textbook       opencl:textbook 0.97
overhead-4096        gpu    4096       float     1000       gpu:textbook       opencl:textbook 0.97
overhead-16384       gpu    16384      float     200        gpu:textbook       opencl:textbook 0.97
relay-tuned          gpu    16384      float     200        relay4:tuned       gpu:tuned       0.9
relay-textbook       gpu    16384      float     200        relay4:textbook    gpu:textbook    0.9
scaling-tuned        basic  8192       float     64         basic8:tuned       basic1:tuned    7
scaling-textbook     basic  8192       float     8          basic8:textbook    basic1:textbook 7
cpu-8192             cpu    8192       float     64         cpu:tuned          openmp:textbook 2'
rows=$(tail -n +3 <<<"$table")

# launch SETUP OPTION...
launch() {
    local setup=$1
    shift
    case $setup in
    gpu | cpu) examples/redblack --devices "$setup:0" "$@" ;;
    relay4) CLDAG_SPLIT=always CLDAG_LINK=relay examples/redblack --devices gpu:0/4 "$@" ;;
    basic1) POCL_DEVICES=basic examples/redblack --devices cpu "$@" ;;
    basic8)
        POCL_DEVICES='basic basic basic basic basic basic basic basic' CLDAG_SPLIT=always \
            examples/redblack --devices cpu "$@"
        ;;
    opencl) bench/redblack_opencl --devices gpu "$@" ;;
    openmp) bench/redblack_openmp "$@" ;;
    esac
}

# field NAME REPORT
field() {
    sed -n "s|^$1: *||p" <<<"$2"
}

# Prints why the hardware is absent, or nothing.
absence() {
    local report setup=${1/basic/basic8}
    if [ "$1" = basic ] && [ "$(nproc)" -lt 8 ]; then
        echo "needs 8 cores"
    elif ! report=$(launch "$setup" --size 3 --iterations 0 --kernel textbook 2>&1); then
        report=${report#redblack: }
        echo "${report%%[$'\n;']*}"
    elif [ "$1" = basic ] && [ "$(grep -c '^device' <<<"$report")" -ne 8 ]; then
        echo "needs PoCL as the only CPU driver"
    fi
}

# measure SETUP:KERNEL SIZE PRECISION ITERATIONS sets $report. Rows share equal measurements.
declare -A reports
measure() {
    local key="$*"
    if [ -z "${reports[$key]:-}" ]; then
        reports[$key]=$(launch "${1%:*}" --kernel "${1#*:}" --size "$2" --precision "$3" \
            --iterations "$4" --problem random --repeats "${REPEATS:-5}") || return 1
    fi
    report=${reports[$key]}
    if grep -q '^device [0-9]*:  *0\.0%' <<<"$report"; then
        echo "$1 left a device idle" >&2
        return 1
    fi
}

# compare NAME SIZE PRECISION ITERATIONS MEASURED BASELINE TARGET
compare() {
    local report baseline
    measure "$6" "$2" "$3" "$4" || return 1
    baseline=$report
    measure "$5" "$2" "$3" "$4" || return 1
    if [ "$(field residual "$report")" != "$(field residual "$baseline")" ]; then
        echo "$5 and $6 give different results" >&2
        return 1
    fi
    awk -v name="$1" -v against="$6" -v target="$7" -v speed="$(field updates/s "$report")" \
        -v base="$(field updates/s "$baseline")" 'BEGIN {
        reached = target ~ /G$/ ? speed / 1e9 : speed / base
        printf "%-18s %9.2f %9.2f  %-16s %7.3f %7s  %s\n", name, speed / 1e9, base / 1e9, against,
            speed / base, target, (reached >= target + 0 ? "met" : "MISSED")
    }'
}

# selected NAME PREFIX...
selected() {
    local name=$1 prefix
    shift
    for prefix in "${@:-}"; do
        [[ $name != "$prefix"* ]] || return 0
    done
    return 1
}

names=$(cut -d ' ' -f 1 <<<"$rows")
for prefix; do
    if [[ $'\n'$names != *$'\n'"$prefix"* ]]; then
        echo "redblack.sh: no row starts with '$prefix'; the rows are ${names//$'\n'/ }" >&2
        exit 2
    fi
done

declare -A absences
status=0
printf '%-18s %9s %9s  %-16s %7s %7s\n' 'G updates/s' measured baseline '' ratio target
while read -r -u 3 name needs size precision iterations measured baseline target; do
    selected "$name" "$@" || continue
    : "${absences[$needs]=$(absence "$needs")}"
    if [ -n "${absences[$needs]}" ]; then
        printf '%-18s not run: %s\n' "$name" "${absences[$needs]}"
    elif ! compare "$name" "$size" "$precision" "$iterations" "$measured" "$baseline" "$target"; then
        printf '%-18s FAILED\n' "$name"
        status=1
    fi
done 3<<<"$rows"
exit "$status"
