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

static cldag_status make(cldag_context *context, source_reader *read, const char *input,
                         const char *options, cldag_program **made)
{
    if (!input)
        return FAIL(CLDAG_ERROR_ARGUMENT, "the program's source or path is NULL");
    TRY(ALLOCATE(made, 1));
    cldag_program *const program = *made;
    handle_open(&program->handle, context, &program->object, destroy);
    struct source source;
    TRY(read(input, options, &source));
    program->program.source = source;
    TRY(team_run_all(&context->runner.team, build_in_domain, program));
    return program_describe(&context->runner.driver, &program->program);
}

static cldag_program *program_new(cldag_context *context, source_reader *read, const char *input,
                                  const char *options)
{
    cldag_program *program = NULL;
    if (context_enter(context) != CLDAG_OK)
        return NULL;
    if (make(context, read, input, options, &program) != CLDAG_OK && program) {
        handle_close(&program->handle);
        program = NULL;
    }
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
