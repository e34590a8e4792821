#include "opencl/program.h"

#include "opencl/build.h"
#include "opencl/parameters.h"

static cldag_status add_build(const struct driver *driver, struct program *program, uint32_t domain,
                              const struct part_view *view, const char *text)
{
    build_list *const builds = &program->builds[domain];
    struct build build = {.view = *view};
    TRY(ARRAY_RESERVE(builds, builds->count + 1));
    TRY(build_with_signatures(driver, domain, &program->source, text, &build.program,
                              &build.signatures));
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
        error_prefix("adding the code that runs it on parts of ranges and buffers");
    return status;
}

static cldag_status find_build(const struct driver *driver, uint32_t device,
                               const struct kernel_form *form, struct build **build)
{
    struct program *const program = form->kernel->program;
    const uint32_t domain = driver->machine.devices[device].domain;
    struct part_view view = form->view;
    view.salt = driver->devices[device].salt;
    size_t index = 0;
    if (form->is_wrapped || !part_view_equal(&view, &(struct part_view){0}))
        TRY(find_part_build(driver, program, domain, &view, &index));
    *build = &program->builds[domain].items[index];
    return CLDAG_OK;
}

static cldag_status make_kernel(const struct build *build, const struct kernel_form *form,
                                cl_kernel *made)
{
    TRY(build_find_kernel(build->program, form->is_wrapped ? WRAPPER_PREFIX : "",
                          form->kernel->name, made));
    if (!*made)
        return opencl_status(CL_INVALID_KERNEL_NAME, "clCreateKernel");
    return form->kernel->parameters.count == 0 ? parameters_set_spare(*made) : CLDAG_OK;
}

cldag_status program_shared_kernel(const struct driver *driver, uint32_t device,
                                   const struct kernel_form *form, cl_kernel *found)
{
    const struct program *const program = form->kernel->program;
    struct build *build;
    TRY(find_build(driver, device, form, &build));
    if (!build->kernels)
        TRY(ALLOCATE(&build->kernels, program->kernels.count));
    cl_kernel *const made = &build->kernels[form->kernel->index][form->is_wrapped];
    if (!*made)
        TRY(make_kernel(build, form, made));
    *found = *made;
    return CLDAG_OK;
}

cldag_status program_private_kernel(const struct driver *driver, uint32_t device,
                                    const struct kernel_form *form, cl_kernel *made)
{
    struct build *build;
    TRY(find_build(driver, device, form, &build));
    return make_kernel(build, form, made);
}

void kernel_release(cl_kernel kernel)
{
    if (kernel)
        (void)clReleaseKernel(kernel);
}

static void build_free(struct build *build, size_t kernel_count)
{
    for (size_t i = 0; build->kernels && i < kernel_count; i++)
        for (size_t form = 0; form < COUNT_OF(build->kernels[i]); form++)
            kernel_release(build->kernels[i][form]);
    free(build->kernels);
    kernel_list_free(&build->signatures);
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
