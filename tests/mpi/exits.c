/* Leaves MPI to cldag, and exits in a forked child and then in the middle of a run on rank 1.
 * Neither may hang the job, whose status is then 7. */
#include <cldag-mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static int leave(void *, void *const *)
{
    exit(7);
}

int main(void)
{
    cldag_context *const context = cldag_mpi_context_new(MPI_COMM_WORLD, nullptr);
    if (fork() == 0)
        return 0;
    int status;
    cldag_graph *const graph = cldag_graph_new(context);
    if (wait(&status) < 0 || status != 0 || cldag_run(graph) != CLDAG_OK)
        return 1;
    (void)fputs("the child has exited\n", stderr);
    cldag_node_pin(cldag_add_host(graph, leave, nullptr), cldag_device_count(context) - 1);
    (void)cldag_run(graph);
    return 1;
}
