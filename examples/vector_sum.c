/* Adds two vectors on all the devices that are worth using. */
#include <cldag.h>
#include <stdio.h>

static const char source[] =
    "kernel void sum(global const float *a, global const float *b, global float *c) {\n"
    "    size_t i = get_global_id(0);\n"
    "    c[i] = a[i] + b[i];\n"
    "}\n";

int main(void)
{
    enum { N = 1 << 20 };
    static float x[N], y[N], z[N];
    for (int i = 0; i < N; i++) {
        x[i] = (float)i;
        y[i] = (float)(N - i);
    }

    cldag_context *context = cldag_context_new(nullptr);
    cldag_program *program = cldag_program_from_source(context, source, nullptr);
    cldag_buffer *a = cldag_buffer_new(context, CLDAG_FLOAT, CLDAG_SHAPE(N));
    cldag_buffer *b = cldag_buffer_new(context, CLDAG_FLOAT, CLDAG_SHAPE(N));
    cldag_buffer *c = cldag_buffer_new(context, CLDAG_FLOAT, CLDAG_SHAPE(N));

    cldag_graph *graph = cldag_graph_new(context);
    cldag_add_upload(graph, a, x);
    cldag_add_upload(graph, b, y);
    /* "[x]" says that each work-item touches the element at its own id. */
    cldag_add_kernel(graph, program, "sum", CLDAG_RANGE(N), cldag_in(a, "[x]"), cldag_in(b, "[x]"),
                     cldag_out(c, "[x]"));
    cldag_add_download(graph, c, z);

    /* Errors stick, so this one check covers every call above. */
    const cldag_status status = cldag_run(graph);
    cldag_context_free(context);
    if (status != CLDAG_OK) {
        fprintf(stderr, "%s\n", cldag_last_error());
        return 1;
    }

    int right = 0;
    for (int i = 0; i < N; i++)
        right += z[i] == N;
    printf("%d of %d sums are right\n", right, N);
    return right != N;
}
