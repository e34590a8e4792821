/* This process among the ranks that mpirun started. These start MPI if need be. */
#ifndef CLDAG_TESTS_MPI_WORLD_H
#define CLDAG_TESTS_MPI_WORLD_H

#include <cldag-mpi.h>

int own_rank(void);
int rank_count(void);

/* Over all ranks, with that many logical devices on each. */
cldag_context *world_context(int each, const char *split);

#endif
