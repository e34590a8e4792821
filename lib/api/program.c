#include "api/handles.h"

typedef cldag_status source_reader(const char *input, const char *options, struct source *source);

static void destroy(struct object *object)
{
    cldag_program *const program = CONTAINER_OF(object, cldag_program, object);
    program_free(&program->program);
    free(program);
}

static cldag_status build_in_domain(void *user, uint32_t domain)
{
    cldag_program *const program = user;
    return program_build(&program->handle.context->runner.driver, &program->program, domain);
}

/* The context's own threads may be in a run. */
static cldag_status build(cldag_program *program, source_reader *read, const char *input,
                          const char *options)
{
    struct driver *const driver = &program->handle.context->runner.driver;
    struct source source;
    TRY(read(input, options, &source));
    program->program.source = source;
    TRY(program_begin(driver, &program->program));
    struct team builders;
    team_init(&builders, driver);
    builders.stays_put = true;
    const cldag_status status = team_run_all(&builders, build_in_domain, program);
    team_close(&builders);
    return status == CLDAG_OK ? program_describe(driver, &program->program) : status;
}

static cldag_status make(cldag_context *context, source_reader *read, const char *input,
                         const char *options, cldag_program **made)
{
    if (!input)
        return FAIL(CLDAG_ERROR_ARGUMENT, "the program's source or path is NULL");
    TRY(ALLOCATE(made, 1));
    handle_init(&(*made)->handle, context, &(*made)->object, destroy);
    const cldag_status status = build(*made, read, input, options);
    if (status != CLDAG_OK)
        destroy(&(*made)->object);
    return status;
}

cldag_status program_make(cldag_context *context, const char *text, const char *options,
                          cldag_program **made)
{
    return make(context, source_from_string, text, options, made);
}

static cldag_program *program_new(cldag_context *context, source_reader *read, const char *input,
                                  const char *options)
{
    cldag_program *program;
    if (context_enter(context) != CLDAG_OK)
        return null_handle(HANDLE_PROGRAM);
    context_leave(context);
    if (make(context, read, input, options, &program) != CLDAG_OK)
        return null_handle(HANDLE_PROGRAM);
    pthread_mutex_lock(&context->lock);
    handle_open(&program->handle);
    context_leave(context);
    return program;
}

cldag_program *cldag_program_from_source(cldag_context *context, const char *source,
                                         const char *options)
{
    return program_new(context, source_from_string, source, options);
}

cldag_program *cldag_program_from_file(cldag_context *context, const char *path,
                                       const char *options)
{
    return program_new(context, source_from_file, path, options);
}

void cldag_program_free(cldag_program *program)
{
    if (program)
        handle_free(&program->handle);
}
