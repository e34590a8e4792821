#!/bin/bash
# Runs the tests of several ranks, and the examples, on 2 and 3 ranks of this machine with Open MPI.
set -u
# shellcheck source=tests/support/expect.sh
. "$(dirname "$0")/../support/expect.sh"
if [ ! -x tests/mpi/nodes_test ]; then
    echo "These tests need Open MPI (libopenmpi-dev, openmpi-bin). Install it and configure again."
    exit 1
fi
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export CK_FORK=no CLDAG_DEVICES=${CLDAG_TEST_DEVICE:-cpu} CLDAG_SPLIT=always
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_btl_tcp_if_include=lo OMPI_MCA_oob_tcp_if_include=lo

# on RANKS COMMAND...
on() {
    timeout 600 mpirun --oversubscribe --bind-to none -n "$@"
}

for ranks in 2 3; do
    for program in nodes failures random; do
        expect 0 "(totals: [1-9][0-9]* passed, 0 failed.*){$ranks}" on "$ranks" "tests/mpi/${program}_test"
    done
done
expect 0 '(totals: 2 passed, 0 failed.*){2}' on 2 tests/mpi/link_test
for program in sweep unlike; do
    expect 0 '(totals: 1 passed, 0 failed.*){2}' on 2 "tests/mpi/${program}_test"
done
expect 7 'the child has exited' on 2 tests/mpi/exits
OMPI_MCA_btl=self,tcp expect 0 '( 0 failed.*){2}' on 2 tests/mpi/failures_test

expect 0 'over 3 devices is 6291456' on 3 examples/mpi_sum
CLDAG_DEVICES=$CLDAG_DEVICES/2 expect 0 'over 4 devices is 6291456' on 2 examples/mpi_sum

# The other examples check their own results, on every rank.
expect 0 '(1048576 of 1048576.*){2}' on 2 tests/mpi/vector_sum
expect 0 '(1048576 of 1048576.*){3}' on 3 tests/mpi/one_call
expect 0 '(at 25.00 degrees.*){3}' on 3 tests/mpi/gauss_seidel
expect 0 '(solved: 3001 unknowns.*){3}' on 3 tests/mpi/conjugate_gradients 3001
expect 0 '(in a 198x198 matrix.*){2}' on 2 tests/mpi/cholesky 6 33

# redblack is one job with one report.
expect 0 "$(all_busy 3)error: .*verified" on 3 examples/redblack --size 129x97 --problem poisson \
    --precision double --omega auto --tolerance 1e-9 --verify --output "$work/poisson.png"
expect 0 '^1$' grep -c '^grid:' <<<"$output"
expect 0 "$(all_busy 2).*verified" on 2 examples/redblack --kernel textbook --size 129x97 --verify
expect 2 'redblack: ' on 2 examples/redblack --size none
expect 0 '^1$' grep -c '^redblack: ' <<<"$output"
expect 0 '(verified: 129 rows of 97 pixels.*){3}' on 3 tests/mpi/edges "$work/poisson.png" "$work/edges.png"

# Each rank reports on its own device, in a file of its own.
CLDAG_STATS=1 CLDAG_TRACE=$work/run.svg CLDAG_DOT=$work/graph.dot \
    expect 0 'cldag on rank 1: ' on 2 examples/redblack --kernel textbook --size 129x97
expect 0 '^device 1$' xmllint --xpath 'string(//*[@class="place"])' "$work/run.rank1.svg"
expect 0 '^true$' xmllint --xpath 'boolean(//*[contains(*, " from device 0 to device 1 ")])' \
    "$work/run.rank1.svg"
expect 0 ' on devices 0, 1' dot -Tplain "$work/graph.rank0.dot"
# The second rank's devices, 40 to 79, pass the number that one process can have.
CLDAG_DEVICES=$CLDAG_DEVICES/40 CLDAG_SPLIT=never CLDAG_TRACE=$work/wide.svg \
    expect 0 'verified' on 2 tests/mpi/edges "$work/poisson.png" "$work/edges.png"
expect 0 "^$(seq -f 'device %g' 40 79)"$'\nhost$' \
    xmllint --xpath '//*[@class="place"]/text()' "$work/wide.rank1.svg"
mkdir "$work/taken.rank1"
CLDAG_DOT=$work/taken expect 1 '(taken.rank1": Is a directory.*){2}' on 2 tests/mpi/vector_sum

print_totals
