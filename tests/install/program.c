/* A user's program, valid as C and as C++. */
#include <cldag.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The library has functions of these names too. Neither side may see the other's. */
int compile(void)
{
    return 40;
}

int discover(void)
{
    return 2;
}

#ifdef __cplusplus
}
#endif

int main(void)
{
    int value = 0;
    cldag_context *context = cldag_context_new(NULL);
    cldag_program *program = cldag_program_from_source(
        context, "kernel void add(global int *sum, int a, int b) { *sum = a + b; }", NULL);
    const cldag_status status = cldag_call(program, "add", CLDAG_RANGE(1),
                                           cldag_array(&value, CLDAG_INT, CLDAG_SHAPE(1), NULL),
                                           cldag_int(compile()), cldag_int(discover()));
    cldag_context_free(context);
    printf("header %s, library %s, sum %d%s\n", CLDAG_VERSION, cldag_version(), value,
           cldag_last_error());
    return status != CLDAG_OK;
}
