# shellcheck shell=bash
# For test scripts that run programs from the build folder.
unset CLDAG_DEVICES CLDAG_SPLIT CLDAG_LINK
passed=0 failed=0

# expect STATUS PATTERN COMMAND... checks the exit status, and that the output, which it leaves in
# $output, matches the pattern.
expect() {
    local status=$1 pattern=$2
    shift 2
    output=$("$@" 2>&1)
    if [ $? -eq "$status" ] && [[ $output =~ $pattern ]]; then
        passed=$((passed + 1))
    else
        failed=$((failed + 1))
        printf 'FAILED: %s%s\nwanted status %s and /%s/, got:\n%s\n' \
            "$(env | grep '^CLDAG_' | tr '\n' ' ')" "$*" "$status" "$pattern" "$output"
    fi
}

# The pattern of a report in which each of N devices has a share.
all_busy() {
    echo "(device [0-9]: +[1-9][^%]*%[^%]*){$1}"
}

print_totals() {
    echo "totals: $passed passed, $failed failed"
    [ "$failed" -eq 0 ]
}
