#!/bin/bash
# Usage: run.sh [ROW...], from the build folder; `make bench rows="ROW..."` builds and runs it.
# Measures each row of rows.txt beside its baseline. A ROW is a name there, or the start of one.
# Each figure is a median; REPEATS (5) sets the number of runs for the red-black rows.
# It fails if a program fails or disagrees with its baseline's result, but not on a missed target.
set -eu
export LC_ALL=C
unset CLDAG_DEVICES CLDAG_SPLIT CLDAG_LINK POCL_DEVICES
rows=$(grep '^[a-z]' "$(dirname "$0")/rows.txt")

# redblack SETUP OPTION...
redblack() {
    local setup=$1
    shift
    case $setup in
    gpu | cpu) examples/redblack --devices "$setup:0" "$@" ;;
    # No solve gets this far, so it runs to its limit, and says so with status 3.
    tolerance) redblack gpu --tolerance 1e-15 "$@" || [ $? -eq 3 ] ;;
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

# launch SETUP:VARIANT ARGUMENT... prints a report with one line "UNIT/s: SPEED".
launch() {
    local setup=${1%:*} variant=${1#*:}
    shift
    case $setup:$variant in
    reduce:*) CLDAG_DEVICES=gpu:0 bench/reduce "$variant" "$@" ;;
    read:*) CLDAG_DEVICES=gpu bench/read_opencl "$variant" "$@" ;;
    cg:cldag) CLDAG_DEVICES=gpu:0 examples/conjugate_gradients "$@" ;;
    cg:opencl) CLDAG_DEVICES=gpu bench/conjugate_gradients_opencl "$@" ;;
    *)
        redblack "$setup" --kernel "$variant" --size "$1" --precision "$2" --iterations "$3" \
            --problem random --repeats "${REPEATS:-5}"
        ;;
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
    elif ! report=$(redblack "$setup" --size 3 --iterations 0 --kernel textbook 2>&1); then
        report=${report#redblack: }
        echo "${report%%[$'\n;']*}"
    elif [ "$1" = basic ] && [ "$(grep -c '^device' <<<"$report")" -ne 8 ]; then
        echo "needs PoCL as the only CPU driver"
    fi
}

# measure SETUP:VARIANT ARGUMENT... sets $report. Rows share equal measurements. Taking stderr too
# keeps a terminal's progress line out of the timed runs.
declare -A reports
measure() {
    local key="$*"
    if ! report=${reports[$key]:-$(launch "$@" 2>&1)}; then
        echo "$report" >&2
        return 1
    fi
    reports[$key]=$report
    if grep -q '^device [0-9]*:  *0\.0%' <<<"$report"; then
        echo "$1 left a device idle" >&2
        return 1
    fi
}

# compare NAME MEASURED BASELINE TARGET ARGUMENT...
# Red-black runs must agree on their residual. The other programs check their own results.
compare() {
    local report baseline unit
    measure "$3" "${@:5}" || return 1
    baseline=$report
    measure "$2" "${@:5}" || return 1
    if [ "$(field residual "$report")" != "$(field residual "$baseline")" ]; then
        echo "$2 and $3 give different results" >&2
        return 1
    fi
    unit=$(grep -o '^[a-z]*/s' <<<"$report") || return 1
    awk -v name="$1" -v against="$3" -v target="$4" -v unit="$unit" \
        -v speed="$(field "$unit" "$report")" -v base="$(field "$unit" "$baseline")" 'BEGIN {
        reached = target ~ /G$/ ? speed / 1e9 : speed / base
        scale = base < 1e7 ? 1 : 1e9
        printf "%-18s %9.2f %9.2f  %-12s  %-16s %7.3f %7s  %s\n", name, speed / scale, base / scale,
            (scale == 1 ? "" : "G ") unit, against, speed / base, target,
            (target == "-" ? "" : reached >= target + 0 ? "met" : "MISSED")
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
        echo "run.sh: no row starts with '$prefix'; the rows are ${names//$'\n'/ }" >&2
        exit 2
    fi
done

declare -A absences
status=0
printf '%-18s %9s %9s  %-12s  %-16s %7s %7s\n' '' measured baseline '' '' ratio target
while read -r -u 3 -a row; do
    name=${row[0]} needs=${row[1]}
    selected "$name" "$@" || continue
    : "${absences[$needs]=$(absence "$needs")}"
    if [ -n "${absences[$needs]}" ]; then
        printf '%-18s not run: %s\n' "$name" "${absences[$needs]}"
    elif ! compare "$name" "${row[@]:2}"; then
        printf '%-18s FAILED\n' "$name"
        status=1
    fi
done 3<<<"$rows"
exit "$status"
