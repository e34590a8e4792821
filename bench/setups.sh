# shellcheck shell=bash
# For run.sh: what each SETUP:VARIANT of rows.txt runs, and what the rows need.
gpu=${BENCH_GPU:-gpu}
basic_count=${BENCH_BASIC:-8}

# on PLACE COMMAND...
on() {
    local place=$1
    shift
    case $place in
    gpu) CLDAG_DEVICES=$gpu:0 "$@" ;;
    cpu) CLDAG_DEVICES=cpu:0 "$@" ;;
    both) CLDAG_DEVICES=$gpu:0,cpu "$@" ;;
    cpu8) CLDAG_DEVICES=cpu:0/$basic_count "$@" ;;
    relay4) CLDAG_DEVICES=$gpu:0/4 CLDAG_SPLIT=always CLDAG_LINK=relay "$@" ;;
    basic[124]) on_basic "${place#basic}" "$@" ;;
    basic8) on_basic "$basic_count" "$@" ;;
    esac
}

# on_basic COUNT COMMAND...
on_basic() {
    CLDAG_DEVICES=cpu POCL_DEVICES=$(yes basic | head -n "$1" | xargs) "${@:2}"
}

# on_ranks COUNT COMMAND... Each rank has one core, and messages go through shared memory.
on_ranks() {
    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader \
        on_basic 1 mpirun --oversubscribe --bind-to none -n "${1/8/$basic_count}" "${@:2}" </dev/null
}

# starpu MACHINE COMMAND... StarPU keeps its measurements of each machine apart.
starpu() {
    STARPU_HOME=$PWD/bench/starpu-home STARPU_HOSTNAME=$1 "${@:2}"
}

# redblack SETUP OPTION...
redblack() {
    local setup=$1
    shift
    case $setup in
    # No solve gets this far, so it runs to its limit, and says so with status 3.
    tolerance) redblack gpu --tolerance 1e-15 "$@" || [ $? -eq 3 ] ;;
    basic8) CLDAG_SPLIT=always on basic8 examples/redblack "$@" ;;
    opencl) on gpu bench/redblack_opencl "$@" ;;
    ranks[18]) on_ranks "${setup#ranks}" examples/redblack "$@" ;;
    byhand8) on_ranks 8 bench/redblack_mpi "$@" ;;
    openmp) bench/redblack_openmp "$@" ;;
    *) on "$setup" examples/redblack "$@" ;;
    esac
}

# example REPEATS NAME ARGUMENT...
example() {
    local repeats=$1 name=$2
    shift 2
    case $name in
    tuned | textbook)
        examples/redblack --kernel "$name" --size "$1" --iterations "$2" --problem random \
            --repeats "$repeats"
        ;;
    *) "examples/$name" "$@" "$repeats" ;;
    esac
}

# mixed PLACE WORKLOAD ARGUMENT... An example's last argument is its repeats. It does not warm up,
# so a first process lets cldag learn the costs.
mixed() {
    local place=$1 workload=$2
    case $workload in
    sum) on "$place" bench/vector_sum alone "$3" ;;
    edges) on "$place" bench/edges "$3" ;;
    *)
        local -a work=("${@:2:$#-2}")
        if [ "$place" = both ]; then
            on both example 12 "${work[@]}" >/dev/null || return 1
        fi
        on "$place" example "${!#}" "${work[@]}"
        ;;
    esac
}

# launch SETUP[:VARIANT] ARGUMENT... prints a report.
launch() {
    local setup=${1%:*} variant=${1#*:}
    shift
    case $setup:$variant in
    reduce:*) on gpu bench/reduce "$variant" "$@" ;;
    read:*) on gpu bench/read_opencl "$variant" "$@" ;;
    cg:cldag) on gpu examples/conjugate_gradients "$@" ;;
    cg:opencl) on gpu bench/conjugate_gradients_opencl "$@" ;;
    sum:*) on gpu bench/vector_sum "$variant" "$@" ;;
    chains:starpu)
        measure chains "$@" &&
            on gpu starpu "$gpu" bench/chains_starpu "$(field rounds "$report")"
        ;;
    chains:*) on gpu bench/chains "$@" ;;
    tasks:*) on "$variant" bench/tasks_cldag "$@" ;;
    unmerged:*) CLDAG_MERGE=never launch "tasks:$variant" "$@" ;;
    queue:*) on "$variant" bench/tasks_opencl "$@" ;;
    starpu:*) on "$variant" starpu "${variant/gpu/$gpu}" bench/tasks_starpu "$@" ;;
    metg:*)
        measure queue:gpu peak &&
            launch "$variant:gpu" metg "$@" "$(field picoseconds "$report")"
        ;;
    feature:*) on gpu bench/feature "$@" ;;
    waiting:*) on gpu bench/waiting "$@" ;;
    mixed:*) mixed "$variant" "$@" ;;
    unequal:*) bench/unequal "$@" ;;
    cholesky:lws | cholesky:dmdas)
        on basic8 starpu "basic$basic_count" bench/cholesky_starpu "$variant" "$@"
        ;;
    cholesky:*) on "$variant" bench/cholesky "$@" ;;
    stream:*) CLDAG_MEMORY_LIMIT=$1M on gpu bench/stream "$2" ;;
    planning:*) on "$variant" bench/planning "$@" ;;
    predicted:*) on "$variant" bench/predicted "$@" ;;
    *)
        redblack "$setup" --kernel "$variant" --size "$1" --precision "$2" --iterations "$3" \
            --problem random --repeats "${REPEATS:-5}"
        ;;
    esac
}

# absence NEED prints why that is absent, or nothing.
absence() {
    local report
    case $1 in
    starpu) [ -x bench/chains_starpu ] || echo "needs StarPU (libstarpu-dev) at configure time" ;;
    mpi) [ -x bench/redblack_mpi ] || echo "needs Open MPI (libopenmpi-dev) at configure time" ;;
    clblast) [ -x examples/cholesky ] || echo "needs CLBlast (libclblast-dev) at configure time" ;;
    *cores) [ "$(nproc)" -ge "${1%cores}" ] || echo "needs ${1%cores} cores" ;;
    basic)
        report=$(absence "${basic_count}cores")
        echo "${report:-$(absence pocl)}"
        ;;
    *)
        if ! report=$(redblack "${1/pocl/basic4}" --size 3 --iterations 0 --kernel textbook 2>&1); then
            report=${report#redblack: }
            echo "${report%%[$'\n;']*}"
        elif [ "$1" = pocl ] && [ "$(grep -c '^device' <<<"$report")" -ne 4 ]; then
            echo "needs PoCL as the only CPU driver"
        fi
        ;;
    esac
}
