/* Adds two vectors in five statements, with no buffer or graph in sight. */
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
    /* The kernel's pointers say which arrays come back: those that are not const. */
    const cldag_status status = cldag_call(program, "sum", CLDAG_RANGE(N),
                                           cldag_array(x, CLDAG_FLOAT, CLDAG_SHAPE(N), "[x]"),
                                           cldag_array(y, CLDAG_FLOAT, CLDAG_SHAPE(N), "[x]"),
                                           cldag_array(z, CLDAG_FLOAT, CLDAG_SHAPE(N), "[x]"));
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
