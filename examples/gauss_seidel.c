/* Red-black Gauss-Seidel as in the textbook: a square plate with one hot edge. */
#include <cldag.h>
#include <math.h>
#include <stdio.h>

static const char source[] =
    "kernel void relax(global float *u, int n, int colour) {\n"
    "    int y = get_global_id(1), x = 2 * get_global_id(0) + (y + colour) % 2;\n"
    "    int i = y * n + x;\n"
    "    if (x > 0 && y > 0 && x < n - 1 && y < n - 1)\n"
    "        u[i] = 0.25f * (u[i - 1] + u[i + 1] + u[i - n] + u[i + n]);\n"
    "}\n";

int main(void)
{
    enum { N = 65, ITERATIONS = 4000 };
    static float plate[N][N];
    for (int x = 0; x < N; x++)
        plate[0][x] = 100;

    cldag_context *context = cldag_context_new(nullptr);
    cldag_program *program = cldag_program_from_source(context, source, nullptr);
    cldag_buffer *u = cldag_buffer_new(context, CLDAG_FLOAT, CLDAG_SHAPE(N, N));

    /* A work-item reads three rows and writes one. The split and the halos follow from that. */
    cldag_graph *iteration = cldag_graph_new(context);
    for (int colour = 0; colour < 2; colour++)
        cldag_add_kernel(iteration, program, "relax", CLDAG_RANGE((N + 1) / 2, N),
                         cldag_inout(u, "[y-1..y+1][*]", "[y][*]"), cldag_int(N),
                         cldag_int(colour));

    cldag_graph *solve = cldag_graph_new(context);
    cldag_add_upload(solve, u, plate);
    cldag_add_repeat(solve, iteration, ITERATIONS);
    cldag_add_download(solve, u, plate);

    const cldag_status status = cldag_run(solve);
    cldag_context_free(context);
    if (status != CLDAG_OK) {
        fprintf(stderr, "%s\n", cldag_last_error());
        return 1;
    }

    /* By symmetry, the centre settles at the mean of the four edges. */
    const float centre = plate[N / 2][N / 2];
    printf("the centre is at %.2f degrees\n", centre);
    return !(fabsf(centre - 25) < 0.01F);
}
