#include "source/refine.h"

#include "source/declaration.h"
#include "source/survey.h"
#include "source/traits.h"

#include <string.h>

/* OpenCL promises 1,024 bytes of arguments, and a wrapper has two words for each buffer. */
enum { MOST_WRAPPER_WORDS = 128 };

static cldag_status resolve_type(const struct survey *survey, struct parameter *parameter)
{
    const struct meaning *const type = vocabulary_find(&survey->vocabulary, parameter->type_name);
    if (!type || !type->number[0])
        return CLDAG_OK;
    char *const name = strdup(type->number);
    if (!name)
        return FAIL_NO_MEMORY();
    free(parameter->type_name);
    parameter->type_name = name;
    return CLDAG_OK;
}

/* Drivers describe a type without a name in their own words, like "struct (unnamed ...)". */
static bool can_be_named(const struct survey *survey, const char *type_name)
{
    struct token token = token_at(type_name);
    if (introduces_tag(token)) {
        token = token_after(token);
        const size_t length = (size_t)(token.end - token.start);
        size_t number;
        if (names_find(&survey->parameter_tags, token.start, length, &number))
            return false;
    }
    if (token.kind != TOKEN_WORD)
        return false;
    while (token.kind == TOKEN_WORD)
        token = token_after(token);
    return token.kind == TOKEN_END;
}

/* Undefining the user's macro would remove the driver's, which gives the kernel its true name. */
static bool has_lost_its_name(const struct survey *survey, const struct kernel *kernel)
{
    const struct meaning *const name = vocabulary_find(&survey->vocabulary, kernel->name);
    return kernel->is_renamed && name && (name->roles & ROLE_MACRO);
}

static cldag_status refine(const struct survey *survey, struct kernel *kernel)
{
    size_t words = 0;
    ARRAY_EACH (struct parameter, parameter, &kernel->parameters) {
        words += parameter_is_buffer(parameter) ? 2 : 1;
        if (parameter->kind != PARAMETER_VALUE)
            continue;
        TRY(resolve_type(survey, parameter));
        kernel->can_be_wrapped &= can_be_named(survey, parameter->type_name);
    }
    kernel->can_be_wrapped &= words <= MOST_WRAPPER_WORDS && !has_lost_its_name(survey, kernel) &&
                              !(kernel->traits & TRAIT_VENDOR_ATTRIBUTE);
    return CLDAG_OK;
}

cldag_status refine_kernels(const struct source *source, kernel_list *kernels)
{
    struct survey survey;
    cldag_status status = survey_read(source, &survey);
    for (size_t i = 0; status == CLDAG_OK && i < kernels->count; i++)
        status = refine(&survey, &kernels->items[i]);
    survey_free(&survey);
    return status;
}
