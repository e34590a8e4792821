/* Builds the file of OpenCL C that it is given. */
#include <cldag.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    cldag_context *const context = cldag_context_new(nullptr);
    const bool builds = argc == 2 && cldag_program_from_file(context, argv[1], nullptr);
    cldag_context_free(context);
    fputs(cldag_last_error(), stderr);
    return !builds;
}
