#include "api/built_in.h"

#include <stdio.h>
#include <string.h>

enum { OPTIONS_SIZE = 192, SAFE_VALUE_SIZE = 512 };

struct built_in {
    char options[OPTIONS_SIZE]; /* these tell the two texts apart too */
    cldag_program *program;
};

static cldag_status find(cldag_context *context, const char *text, struct built_in wanted,
                         const char *name, struct kernel **kernel)
{
    ARRAY_EACH (const struct built_in, known, &context->built_ins)
        if (strcmp(known->options, wanted.options) == 0)
            wanted.program = known->program;
    if (!wanted.program) {
        cldag_program *made;
        TRY(ARRAY_RESERVE(&context->built_ins, context->built_ins.count + 1));
        TRY(program_make(context, text, wanted.options, &made));
        wanted.program = made;
        ARRAY_EACH (struct kernel, own, &wanted.program->program.kernels)
            own->is_built_in = true;
        context->built_ins.items[context->built_ins.count++] = wanted;
    }
    *kernel = kernel_list_find(&wanted.program->program.kernels, name);
    return *kernel ? CLDAG_OK : FAIL(CLDAG_ERROR_INTERNAL, "cldag's kernel %s is missing", name);
}

cldag_status built_in_for_elements(cldag_context *context, size_t element_size, const char *name,
                                   struct kernel **kernel)
{
    static const char text[] = {
#embed "kernels/elements.cl" suffix(, 0)
    };
    static const char *const units[] = {"uchar", "ushort", "uint", "ulong", "uint4"};
    const int bits = __builtin_ctzll(element_size | 16);
    /* A fill takes an element by value, and a compiler may refuse a program for a large one. */
    const bool fills = element_size <= SAFE_VALUE_SIZE || strcmp(name, "fill") == 0;
    struct built_in wanted = {};
    (void)snprintf(wanted.options, sizeof wanted.options,
                   "-DUNIT=%s -DUNITS=%zu -DPACKED=%zu -DFILLS=%d", units[bits],
                   element_size >> bits, elements_packed(element_size), fills);
    return find(context, text, wanted, name, kernel);
}

static const char *identity(cldag_type type, cldag_operator operation)
{
    static const char *const extremes[][2] = {
        [CLDAG_CHAR] = {"CHAR_MAX", "CHAR_MIN"},   [CLDAG_UCHAR] = {"UCHAR_MAX", "0"},
        [CLDAG_SHORT] = {"SHRT_MAX", "SHRT_MIN"},  [CLDAG_USHORT] = {"USHRT_MAX", "0"},
        [CLDAG_INT] = {"INT_MAX", "INT_MIN"},      [CLDAG_UINT] = {"UINT_MAX", "0"},
        [CLDAG_LONG] = {"LONG_MAX", "LONG_MIN"},   [CLDAG_ULONG] = {"ULONG_MAX", "0"},
        [CLDAG_FLOAT] = {"INFINITY", "-INFINITY"}, [CLDAG_DOUBLE] = {"INFINITY", "-INFINITY"}};
    if (operation == CLDAG_MIN || operation == CLDAG_MAX)
        return extremes[type][operation == CLDAG_MAX];
    /* Adding +0 would change a -0. */
    return type_is_integer(type) ? "0" : "-0.0f";
}

cldag_status built_in_for_reduction(cldag_context *context, const struct reduction_form *form,
                                    const char *name, struct kernel **kernel)
{
    static const char text[] = {
#embed "kernels/reduce.cl" suffix(, 0)
    };
    static const char *const operators[] = {
        [CLDAG_SUM] = "SUM", [CLDAG_MIN] = "MIN", [CLDAG_MAX] = "MAX", [CLDAG_OR] = "OR"};
    /* Only unsigned sums are sure to wrap round. Each unsigned type follows its signed one. */
    const bool is_signed = type_is_integer(form->value) && (form->value - CLDAG_CHAR) % 2 == 0;
    const cldag_type value = form->value + (is_signed && form->operation == CLDAG_SUM);
    struct built_in wanted = {};
    (void)snprintf(wanted.options, sizeof wanted.options,
                   "-DINPUT=%s -DVALUE=%s -DIS_%s -DIDENTITY=%s -DFACTORS=%d -DBLOCK_BITS=%d "
                   "-DGROUP=%d -DSLOTS=%d -DJOINED_RUNS=%d",
                   type_name(form->input), type_name(value), operators[form->operation],
                   identity(value, form->operation), form->factors, REDUCE_BLOCK_BITS, REDUCE_GROUP,
                   REDUCE_SLOTS, REDUCE_JOINED_RUNS);
    return find(context, text, wanted, name, kernel);
}

void built_ins_free(cldag_context *context)
{
    ARRAY_EACH (const struct built_in, known, &context->built_ins)
        object_release(&known->program->object);
    ARRAY_FREE(&context->built_ins);
}
