/* Runs cldag's graphs on the devices of all the ranks of an MPI job. Link with the pkg-config
 * module cldag-mpi. docs/mpi.md says what each kind of node then means. */
#ifndef CLDAG_MPI_H
#define CLDAG_MPI_H

#include <cldag.h>
#include <mpi.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

/* As cldag_context_new, but the context has the devices of every rank, in the order of the ranks.
 * The ranks of one host share out those that `devices` selects there.
 *
 * Every rank must call this, build the same graphs, run or plan them in the same order, and free
 * the context. A rank that does otherwise causes an error on the others. A run that fails on one
 * rank fails on all, with the same message.
 *
 * cldag works on a duplicate of the communicator. It needs MPI_THREAD_SERIALIZED, or
 * MPI_THREAD_MULTIPLE if the program calls MPI, or uses another such context, while a run is under
 * way. If MPI has not been started, cldag starts it, and finalizes it when the program exits,
 * unless a run has yet to end. */
cldag_context *cldag_mpi_context_new(MPI_Comm communicator, const char *devices);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif

#ifdef __cplusplus
}
#endif

#endif
