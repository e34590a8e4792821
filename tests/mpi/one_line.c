/* Linked into an unchanged program with --wrap, this is the one line that makes it an MPI program.
 */
#include "../../examples/common/timing.h"

#include <cldag-mpi.h>

cldag_context *open_among_ranks(const char *devices) __asm__("__wrap_cldag_context_new");

cldag_context *open_among_ranks(const char *devices)
{
    return cldag_mpi_context_new(MPI_COMM_WORLD, devices);
}

/* Left to its own clock, each rank might choose another number of timed runs. */
typedef bool timer(struct job job, size_t repeats, double *seconds);
timer time_alone __asm__("__real_time_job");
timer time_among_ranks __asm__("__wrap_time_job");

static double longest(double seconds)
{
    MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return seconds;
}

bool time_among_ranks(struct job job, size_t repeats, double *seconds)
{
    job.agree = longest;
    return time_alone(job, repeats, seconds);
}
