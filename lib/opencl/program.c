#include "opencl/program.h"

#include "opencl/build.h"

static cldag_status add_build(const struct driver *driver, struct program *program, uint32_t domain,
                              const struct part_view *view, const char *text)
{
    build_list *const builds = &program->builds[domain];
    struct build build = {.view = *view};
    TRY(ARRAY_RESERVE(builds, builds->count + 1));
    TRY(build_text(driver, domain, &program->source, text, &build.program));
    builds->items[builds->count++] = build;
    return CLDAG_OK;
}

cldag_status program_build(const struct driver *driver, struct program *program, uint32_t domain)
{
    return add_build(driver, program, domain, &(struct part_view){0}, program->source.text);
}

static cldag_status find_part_build(const struct driver *driver, struct program *program,
                                    uint32_t domain, const struct part_view *view, size_t *index)
{
    const build_list *const builds = &program->builds[domain];
    for (*index = 1; *index < builds->count; ++*index)
        if (part_view_equal(&builds->items[*index].view, view))
            return CLDAG_OK;
    char *text;
    TRY(part_text(&program->source, &program->kernels, view, &text));
    const cldag_status status = add_build(driver, program, domain, view, text);
    free(text);
    if (status != CLDAG_OK)
        error_prefix("building it to run in parts (CLDAG_SPLIT=never avoids that)");
    return status;
}

cldag_status program_kernel(const struct driver *driver, uint32_t domain,
                            const struct kernel *kernel, const struct part_view *view,
                            bool is_wrapped, cl_kernel *found)
{
    struct program *const program = kernel->program;
    size_t index = 0;
    if (is_wrapped || view->dimensions > 0)
        TRY(find_part_build(driver, program, domain, view, &index));
    struct build *const build = &program->builds[domain].items[index];
    if (!build->kernels)
        TRY(ALLOCATE(&build->kernels, program->kernels.count));
    cl_kernel *const made = &build->kernels[kernel->index][is_wrapped];
    if (!*made)
        TRY(build_find_kernel(build->program, is_wrapped ? WRAPPER_PREFIX : "", kernel->name,
                              made));
    *found = *made;
    return *made ? CLDAG_OK : opencl_status(CL_INVALID_KERNEL_NAME, "clCreateKernel");
}

static void build_free(struct build *build, size_t kernel_count)
{
    for (size_t i = 0; build->kernels && i < kernel_count; i++)
        for (size_t form = 0; form < COUNT_OF(build->kernels[i]); form++)
            if (build->kernels[i][form])
                clReleaseKernel(build->kernels[i][form]);
    free(build->kernels);
    clReleaseProgram(build->program);
}

void program_free(struct program *program)
{
    for (size_t domain = 0; domain < COUNT_OF(program->builds); domain++) {
        ARRAY_EACH (struct build, build, &program->builds[domain])
            build_free(build, program->kernels.count);
        ARRAY_FREE(&program->builds[domain]);
    }
    kernel_list_free(&program->kernels);
    source_free(&program->source);
}
