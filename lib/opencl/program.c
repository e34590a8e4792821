#include "opencl/program.h"

#include "base/hash.h"
#include "opencl/build.h"
#include "opencl/parameters.h"

static cldag_status add_build(const struct driver *driver, struct program *program, uint32_t domain,
                              struct build build, const char *text)
{
    build_list *const builds = &program->builds[domain];
    TRY(ARRAY_RESERVE(builds, builds->count + 1));
    const cldag_status status = build_with_signatures(driver, domain, &program->source, text,
                                                      &build.program, &build.signatures);
    if (status != CLDAG_OK && !(build.merged && status == CLDAG_ERROR_BUILD))
        return status;
    builds->items[builds->count++] = build;
    return CLDAG_OK;
}

cldag_status program_begin(const struct driver *driver, struct program *program)
{
    TRY(ALLOCATE(&program->builds, driver->machine.domain_count));
    program->domain_count = driver->machine.domain_count;
    return CLDAG_OK;
}

cldag_status program_build(const struct driver *driver, struct program *program, uint32_t domain)
{
    return add_build(driver, program, domain, (struct build){}, program->source.text);
}

static uint64_t hash_merged(const struct merged_form *form)
{
    const bool flags[] = {form->is_batch, form->has_barriers, form->has_origins};
    return hash_bytes(hash_bytes(0, flags, sizeof flags), form->kernels,
                      form->count * sizeof(void *)) |
           1;
}

static cldag_status find_part_build(const struct driver *driver, struct program *program,
                                    uint32_t domain, const struct part_view *view,
                                    const struct merged_form *merged, size_t *index)
{
    const build_list *const builds = &program->builds[domain];
    const struct build wanted = {.view = *view, .merged = merged ? hash_merged(merged) : 0};
    for (*index = 1; *index < builds->count; ++*index)
        if (builds->items[*index].merged == wanted.merged &&
            part_view_equal(&builds->items[*index].view, view))
            return CLDAG_OK;
    char *text;
    TRY(part_text(&program->source, &program->kernels, view, merged, &text));
    const cldag_status status = add_build(driver, program, domain, wanted, text);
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
    if (form->is_wrapped || form->merged || !part_view_equal(&view, &(struct part_view){}))
        TRY(find_part_build(driver, program, domain, &view, form->merged, &index));
    *build = &program->builds[domain].items[index];
    return CLDAG_OK;
}

static cldag_status make_kernel(const struct build *build, const struct kernel_form *form,
                                cl_kernel *made)
{
    *made = nullptr;
    if (form->merged)
        return build->program ? build_find_kernel(build->program, "", MERGED_NAME, made) : CLDAG_OK;
    TRY(build_find_kernel(build->program, form->is_wrapped ? WRAPPER_PREFIX : "",
                          form->kernel->name, made));
    if (!*made)
        return opencl_status(CL_INVALID_KERNEL_NAME, "clCreateKernel");
    return form->kernel->parameters.count == 0 ? parameters_set_spare(*made) : CLDAG_OK;
}

/* A merged kernel may need more registers than any of its steps. */
static bool can_launch(const struct driver *driver, uint32_t device, const struct kernel_form *form,
                       cl_kernel kernel)
{
    size_t limit;
    return !form->merged ||
           (kernel &&
            clGetKernelWorkGroupInfo(kernel, driver->devices[device].id, CL_KERNEL_WORK_GROUP_SIZE,
                                     sizeof limit, &limit, nullptr) == CL_SUCCESS &&
            form->group_items <= limit);
}

cldag_status program_shared_kernel(const struct driver *driver, uint32_t device,
                                   const struct kernel_form *form, cl_kernel *found)
{
    const struct program *const program = form->kernel->program;
    struct build *build;
    TRY(find_build(driver, device, form, &build));
    if (!build->kernels)
        TRY(ALLOCATE(&build->kernels, program->kernels.count));
    cl_kernel *const made = form->merged ? &build->merged_kernel
                                         : &build->kernels[form->kernel->index][form->is_wrapped];
    if (!*made)
        TRY(make_kernel(build, form, made));
    *found = can_launch(driver, device, form, *made) ? *made : nullptr;
    return CLDAG_OK;
}

cldag_status program_private_kernel(const struct driver *driver, uint32_t device,
                                    const struct kernel_form *form, cl_kernel *made)
{
    struct build *build;
    TRY(find_build(driver, device, form, &build));
    TRY(make_kernel(build, form, made));
    if (!can_launch(driver, device, form, *made)) {
        kernel_release(*made);
        *made = nullptr;
    }
    return CLDAG_OK;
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
    kernel_release(build->merged_kernel);
    if (build->program)
        clReleaseProgram(build->program);
}

void program_free(struct program *program)
{
    for (size_t domain = 0; domain < program->domain_count; domain++) {
        ARRAY_EACH (struct build, build, &program->builds[domain])
            build_free(build, program->kernels.count);
        ARRAY_FREE(&program->builds[domain]);
    }
    free(program->builds);
    kernel_list_free(&program->kernels);
    source_free(&program->source);
}
