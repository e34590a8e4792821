/* A transport over an MPI communicator. The names have a prefix for the sake of a static build. */
#ifndef CLDAG_MPI_LINK_H
#define CLDAG_MPI_LINK_H

#include "base/transport.h"

#include <mpi.h>

struct link {
    struct transport transport;
    MPI_Comm communicator; /* its own, which returns errors */
    char message[MPI_MAX_ERROR_STRING];
};

/* Sets the functions that move messages. */
void cldag_link_equip(struct link *link);

/* NULL for MPI_SUCCESS, and else the code in words. */
const char *cldag_link_explain(struct link *link, int code);

#endif
