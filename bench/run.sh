#!/bin/bash
# Usage: run.sh [ROW...], from the build folder; `make bench rows="ROW..."` builds and runs it.
# Measures each row of rows.txt beside its baseline. A ROW is a name there, or the start of one.
# It fails if a program fails or disagrees with its baseline's result, but not on a missed target.
#   REPEATS      runs of the red-black rows, whose median counts (5)
# To try the programs on a lesser machine:
#   BENCH_ROWS   another table than rows.txt
#   BENCH_GPU    the kind of device for the GPU's rows, gpu or cpu (gpu)
#   BENCH_BASIC  the number of CPU devices where a row says 8 (8)
set -eu
export LC_ALL=C
unset CLDAG_DEVICES CLDAG_SPLIT CLDAG_LINK CLDAG_MERGE CLDAG_MEMORY_LIMIT POCL_DEVICES
here=$(dirname "$0")
rows=$(grep '^[a-z]' "${BENCH_ROWS:-$here/rows.txt}")
declare -A reports absences
# shellcheck source=bench/setups.sh
. "$here/setups.sh"

# field NAME REPORT
field() {
    sed -n "s|^$1: *||p" <<<"$2"
}

# measure SETUP[:VARIANT] ARGUMENT... sets $report. Rows share equal measurements. Taking stderr too
# keeps a terminal's progress line out of the timed runs.
measure() {
    local key="$*"
    if ! report=${reports[$key]:-$(launch "$@" 2>&1)}; then
        echo "$report" >&2
        return 1
    fi
    reports[$key]=$report
    if [[ $1 == relay4:* || $1 == basic8:* || $1 == ranks8:* ]] && grep -q '^device [0-9]*:  *0\.0%' <<<"$report"; then
        echo "$1 left a device idle" >&2
        return 1
    fi
}

# figure SIDE REPORT prints "SIDE VALUE UNIT".
figure() {
    local name value unit
    if [[ $1 == *@* ]]; then name=${1#*@}; else name=$(grep -o '^[a-z]*/s' <<<"$2"); fi
    read -r value unit < <(field "$name" "$2" | sed 's/^\([^ ]*\),.*/\1/')
    echo "$1 $value ${unit:-$name}"
    [ -n "$value" ] || ! echo "$1 reports no such figure" >&2
}

# agree REPORT BASELINE: red-black runs must have one residual, and peers as many workers as cldag.
# The other programs check their own results.
agree() {
    local name ours
    for name in residual workers; do
        ours=$(field $name "$1")
        if [ -n "$ours" ] && [ "$ours" != "$(field $name "$2")" ]; then
            echo "the baseline differs in its $name" >&2
            return 1
        fi
    done
}

# compare NAME MEASURED BASELINES TARGET ARGUMENT...
compare() {
    local report measured figures side
    measure "${2%@*}" "${@:5}" && figures=$(figure "$2" "$report") || return 1
    measured=$report
    for side in ${3//[,-]/ }; do
        measure "${side%@*}" "${@:5}" && agree "$measured" "$report" &&
            figures+=$'\n'$(figure "$side" "$report") || return 1
    done
    awk -v name="$1" -v target="$4" -f "$here/judge.awk" <<<"$figures" || return 1
    sed -n 's/^shares:/    &/p' <<<"$measured"
}

# find_lack NEED,NEED... sets $lack to why the first that is absent is so, or to nothing.
find_lack() {
    local need
    for need in ${1//,/ }; do
        lack=${absences[$need]=$(absence "$need")}
        [ -z "$lack" ] || return 0
    done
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

status=0
printf '%-28s %10s %10s  %39s %7s %8s\n' '' measured baseline '' ratio target
while read -r -u 3 -a row; do
    name=${row[0]}
    selected "$name" "$@" || continue
    find_lack "${row[1]}"
    if [ -n "$lack" ]; then
        printf '%-28s not run: %s\n' "$name" "$lack"
    elif ! compare "$name" "${row[@]:2}"; then
        printf '%-28s FAILED\n' "$name"
        status=1
    fi
done 3<<<"$rows"
exit "$status"
