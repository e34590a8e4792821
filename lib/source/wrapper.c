#include "source/wrapper.h"

#include "source/traits.h"

#include <inttypes.h>

static const char *address_space(const struct parameter *parameter)
{
    return parameter->kind == PARAMETER_CONSTANT ? "__constant" : "__global";
}

/* Pointers pass through void, so their types, which drivers cannot always spell, are not needed. */
static void add_parameter(struct text *text, const struct parameter *parameter, size_t number,
                          bool keeps_restrict)
{
    if (parameter_is_buffer(parameter))
        text_format(text, "%s %schar *%scldag_%zu", address_space(parameter),
                    parameter->is_const ? "const " : "",
                    parameter->is_restrict && keeps_restrict ? "restrict " : "", number);
    else if (parameter->kind == PARAMETER_LOCAL)
        text_format(text, "__local long16 *cldag_%zu", number); /* the strictest alignment */
    else
        text_format(text, "%s cldag_%zu", parameter->type_name, number);
}

static void add_argument(struct text *text, const struct parameter *parameter, size_t number,
                         bool has_origin)
{
    if (parameter_is_buffer(parameter) && has_origin)
        text_format(text, "(%s void *)(cldag_%zu - cldag_origin_%zu)", address_space(parameter),
                    number, number);
    else if (parameter_is_buffer(parameter))
        text_format(text, "(%s void *)cldag_%zu", address_space(parameter), number);
    else
        text_format(text, "%scldag_%zu",
                    parameter->kind == PARAMETER_LOCAL ? "(__local void *)" : "", number);
}

/* Every step has pointers of its own, none restricted unless it is alone. The compiler then cannot
 * hand a result to the next step in a register, where a multiply might contract with an add.
 * A fence keeps their order even if they see one buffer as different types. */
static void add_steps(struct text *text, const struct merged_form *form)
{
    for (size_t step = 0, first = 0; step < form->count;
         first += form->kernels[step++]->parameters.count) {
        const struct parameter *const parameters = form->kernels[step]->parameters.items;
        const size_t count = form->kernels[step]->parameters.count;
        for (size_t i = 0; i < count; i++) {
            text_format(text, "%s", first + i > 0 ? ", " : "");
            add_parameter(text, &parameters[i], first + i, form->count == 1);
        }
        for (size_t i = 0; i < count && form->has_origins; i++)
            if (parameter_is_buffer(&parameters[i]))
                text_format(text, ", ulong cldag_origin_%zu", first + i);
    }
    text_format(text, ")\n{\n");
    for (size_t step = 0, first = 0; step < form->count;
         first += form->kernels[step++]->parameters.count) {
        const struct kernel *const kernel = form->kernels[step];
        if (step > 0)
            text_format(text, "%s(CLK_GLOBAL_MEM_FENCE);\n",
                        form->has_barriers ? "barrier" : "mem_fence");
        text_format(text, "%s(", kernel->name);
        for (size_t i = 0; i < kernel->parameters.count; i++) {
            text_format(text, "%s", i > 0 ? ", " : "");
            add_argument(text, &kernel->parameters.items[i], first + i, form->has_origins);
        }
        text_format(text, ");\n");
    }
    text_format(text, "}\n");
}

void wrapper_write(struct text *text, const struct kernel *kernel)
{
    const int64_t *const local = kernel->required_local;
    if (local[0] > 0)
        text_format(
            text, "__attribute__((reqd_work_group_size(%" PRId64 ", %" PRId64 ", %" PRId64 ")))\n",
            local[0], local[1], local[2]);
    text_format(text, "__kernel void " WRAPPER_PREFIX "%s(", kernel->name);
    add_steps(text, &(struct merged_form){{kernel}, 1, .has_origins = true});
}

static void add_batch(struct text *text, const struct kernel *kernel)
{
    const struct parameter *const parameters = kernel->parameters.items;
    const size_t count = kernel->parameters.count;
    text_format(text, "__global const ulong *restrict cldag_table, ulong cldag_first");
    for (size_t i = 0; i < count; i++) {
        if (parameters[i].kind == PARAMETER_VALUE)
            continue;
        text_format(text, ", ");
        add_parameter(text, &parameters[i], i, false);
        if (parameter_is_buffer(&parameters[i]))
            text_format(text, ", ulong cldag_origin_%zu", i);
    }
    text_format(text, ")\n{\ncldag_table += cldag_first + cldag_member() * %zu;\n", count);
    for (size_t i = 0; i < count; i++) {
        const char *const type = parameters[i].type_name;
        if (parameter_is_buffer(&parameters[i]))
            text_format(text, "cldag_origin_%zu -= cldag_table[%zu];\n", i, i);
        if (parameters[i].kind == PARAMETER_VALUE)
            text_format(text, "%s cldag_%zu = *(__global const %s *)(cldag_table + %zu);\n", type,
                        i, type, i);
    }
    text_format(text, "%s(", kernel->name);
    for (size_t i = 0; i < count; i++) {
        text_format(text, "%s", i > 0 ? ", " : "");
        add_argument(text, &parameters[i], i, true);
    }
    text_format(text, ");\n}\n");
}

void wrapper_write_merged(struct text *text, const struct merged_form *form)
{
    text_format(text, "__kernel void " MERGED_NAME "(");
    if (form->is_batch)
        add_batch(text, form->kernels[0]);
    else
        add_steps(text, form);
}

/* Steps would share local variables, and constant memory does not see what another step writes. */
bool kernel_can_merge(const struct kernel *kernel)
{
    ARRAY_EACH (const struct parameter, parameter, &kernel->parameters)
        if (parameter->kind == PARAMETER_CONSTANT)
            return false;
    return kernel->can_be_wrapped && kernel->parameters.count > 0 &&
           !(kernel->traits & TRAIT_LOCAL_VARIABLES);
}
