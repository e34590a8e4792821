#include "job.h"

#include <stdlib.h>
#include <string.h>

#ifdef HAVE_MPI
#include <cldag-mpi.h>

/* NULL without a launcher, where starting MPI would only cost time. */
static const char *launched_rank(void)
{
    const char *const rank = getenv("PMIX_RANK");
    return rank ? rank : getenv("PMI_RANK");
}

bool job_is_led_here(void)
{
    return !launched_rank() || strcmp(launched_rank(), "0") == 0;
}

cldag_context *job_context_new(const char *devices)
{
    return launched_rank() ? cldag_mpi_context_new(MPI_COMM_WORLD, devices)
                           : cldag_context_new(devices);
}

double job_longest(double seconds)
{
    if (launched_rank())
        MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return seconds;
}

#else

bool job_is_led_here(void)
{
    return true;
}

cldag_context *job_context_new(const char *devices)
{
    return cldag_context_new(devices);
}

double job_longest(double seconds)
{
    return seconds;
}

#endif
