/* Sums an array that no rank of an MPI job holds whole. Start it with mpirun. */
#include <cldag-mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { PIECE = 1 << 20 }; /* elements for each device */

int main(void)
{
    cldag_context *context = cldag_mpi_context_new(MPI_COMM_WORLD, nullptr);
    if (!context) {
        fprintf(stderr, "%s\n", cldag_last_error());
        return EXIT_FAILURE;
    }
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    const size_t devices = cldag_device_count(context);
    cldag_buffer *values = cldag_buffer_new(context, CLDAG_UINT, CLDAG_SHAPE(devices * PIECE));
    cldag_buffer *total = cldag_buffer_new(context, CLDAG_ULONG, CLDAG_SHAPE(1));

    static uint32_t own[PIECE];
    for (size_t i = 0; i < PIECE; i++)
        own[i] = (uint32_t)rank + 1;
    uint64_t sum = 0, expected = 0;
    cldag_graph *graph = cldag_graph_new(context);
    for (size_t device = 0; device < devices; device++) {
        const size_t owner = cldag_device_rank(context, device);
        const cldag_box piece = cldag_box_of(CLDAG_AT(device * PIECE), CLDAG_SHAPE(PIECE));
        const void *host = owner == (size_t)rank ? own : nullptr;
        cldag_node_pin(cldag_add_upload_box(graph, values, piece, host, 0, 0), device);
        expected += (owner + 1) * PIECE;
    }
    cldag_add_reduce(graph, total, CLDAG_SUM, values);
    cldag_add_download(graph, total, &sum);

    if (cldag_run(graph) != CLDAG_OK)
        fprintf(stderr, "%s\n", cldag_last_error());
    else if (rank == 0)
        printf("the sum over %zu devices is %llu\n", devices, (unsigned long long)sum);
    cldag_context_free(context);
    return sum == expected ? EXIT_SUCCESS : EXIT_FAILURE;
}
