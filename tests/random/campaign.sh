#!/bin/sh
# Usage: campaign.sh PROGRAM CASE FIRST COUNT [BATCH]
# Plays COUNT seeds from FIRST on in one case of a random test program, and sums what they did. Each
# BATCH of seeds has a process of its own, so a failure or a hang loses only the rest of that.
set -eu
program=$1 first=$3 end=$(($3 + $4)) batch=${5:-500}
export CK_RUN_CASE="$2"

while [ "$first" -lt "$end" ]; do
    count=$((end - first < batch ? end - first : batch))
    CLDAG_TEST_SEED=$first CLDAG_TEST_SEEDS=$count "$program" 2>&1 || echo "failed: seeds from $first on"
    first=$((first + count))
done | awk -v name="$program, $2" '
    /^tally:/ { cases += $2; plans += $4; refused += $7; runs += $9; next }
    /^failed:/ { failures++ }
    !/^(Running suite|[0-9]+%:|totals:)/ { print; fflush() }
    END {
        printf "%s: %d cases, %d plans verified, %d refused, %d runs, %d batches failed\n",
            name, cases, plans, refused, runs, failures
        exit failures > 0 || cases == 0
    }'
