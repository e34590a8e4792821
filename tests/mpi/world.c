#include "mpi/world.h"

#include "support/device.h"

#include <check.h>
#include <stdio.h>
#include <stdlib.h>

static void finalize(void)
{
    int is_finalized;
    MPI_Finalized(&is_finalized);
    if (!is_finalized)
        MPI_Finalize();
}

static void start(void)
{
    int is_started;
    int level;
    MPI_Initialized(&is_started);
    if (is_started)
        return;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &level);
    ck_assert_int_eq(atexit(finalize), 0);
}

int own_rank(void)
{
    int rank;
    start();
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    return rank;
}

int rank_count(void)
{
    int count;
    start();
    MPI_Comm_size(MPI_COMM_WORLD, &count);
    return count;
}

cldag_context *world_context(int each, const char *split)
{
    char devices[256];
    (void)snprintf(devices, sizeof devices, each > 1 ? "%s/%d" : "%s", test_device(), each);
    ck_assert_int_ge(rank_count(), 2);
    ck_assert_int_eq(setenv("CLDAG_SPLIT", split, 1), 0);
    cldag_context *const context = cldag_mpi_context_new(MPI_COMM_WORLD, devices);
    ck_assert_msg(context, "%s", cldag_last_error());
    ck_assert_uint_eq(cldag_device_count(context), (size_t)rank_count() * (size_t)each);
    return context;
}
