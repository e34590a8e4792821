#include "source/part.h"

#include "base/text.h"
#include "source/directive.h"
#include "source/options.h"
#include "source/redirect.h"
#include "source/traits.h"

#include <inttypes.h>
#include <string.h>

struct part_view part_view_of(unsigned traits, int dimensions, const int64_t whole_size[3],
                              const int64_t begin[3], const int64_t end[3])
{
    struct part_view view = {.dimensions = dimensions};
    int cuts = 0;
    int64_t cut_size = 0;
    bool is_biased = false;
    for (int d = 0; d < dimensions; d++) {
        view.is_cut[d] = end[d] - begin[d] != whole_size[d];
        view.bias[d] = offset_bias(begin[d]);
        cuts += view.is_cut[d];
        cut_size = view.is_cut[d] ? whole_size[d] : cut_size;
        is_biased |= view.bias[d] > 0;
    }
    if (!is_biased && (cuts == 0 || !(traits & TRAIT_SEES_RANGE)))
        return (struct part_view){};
    if (!(traits & TRAIT_SEES_SIZE))
        return view;
    view.carries_size = cuts == 1 && dimensions < 3 && offset_bias(cut_size) == 0;
    for (int d = 0; d < dimensions && !view.carries_size; d++)
        view.size[d] = view.is_cut[d] ? whole_size[d] : 0;
    return view;
}

bool part_view_equal(const struct part_view *a, const struct part_view *b)
{
    return a->salt == b->salt && a->dimensions == b->dimensions &&
           a->carries_size == b->carries_size &&
           memcmp(a->is_cut, b->is_cut, sizeof a->is_cut) == 0 &&
           memcmp(a->size, b->size, sizeof a->size) == 0 &&
           memcmp(a->bias, b->bias, sizeof a->bias) == 0;
}

/* Defines a built-in anew: as `cut` along a cut dimension, as `unused` along the one that a batch
 * would take, and else as the driver has it. */
static void add_correction(struct text *text, const struct part_view *view, const char *name,
                           int unused, const char *cut)
{
    text_format(text, "size_t cldag_%s(uint cldag_d) { return ", name);
    if (view->dimensions < 3)
        text_format(text, "cldag_d == %d ? %d : ", view->dimensions, unused);
    for (int d = 0; d < view->dimensions; d++)
        if (view->is_cut[d])
            text_format(text, "cldag_d == %d ? (%s) : ", d, cut);
    text_format(text, "%s(cldag_d); }\n", name);
}

static void add_table(struct text *text, const char *name, const int64_t values[3])
{
    text_format(text,
                "size_t %s(uint cldag_d) { return cldag_d == 0 ? %" PRId64
                " : cldag_d == 1 ? %" PRId64 " : cldag_d == 2 ? %" PRId64 " : 0; }\n",
                name, values[0], values[1], values[2]);
}

/* Offsets are read through get_global_id alone: in a launch of few items, PoCL compiles
 * get_global_offset on the assumption that it is below 65,536. The names are all reserved ones,
 * since the user's -D options apply here too. */
static void add_functions(struct text *text, const struct part_view *view)
{
    add_table(text, "cldag_bias", view->bias);
    add_table(text, "cldag_size", view->size);
    text_format(text,
                "uint cldag_get_work_dim(void) { return %d; }\n"
                "size_t cldag_member(void) { return get_global_id(cldag_get_work_dim()); }\n"
                "size_t cldag_get_global_offset(uint cldag_d) { (void)cldag_d; return 0; }\n"
                "size_t cldag_get_global_id(uint cldag_d) {\n"
                "  return cldag_d < cldag_get_work_dim() ?\n"
                "    get_global_id(cldag_d) + cldag_bias(cldag_d) : 0; }\n",
                view->dimensions);
    add_correction(text, view, "get_global_size", 1,
                   view->carries_size ? "get_global_id(cldag_get_work_dim())"
                                      : "cldag_size(cldag_d)");
    add_correction(text, view, "get_num_groups", 1,
                   "cldag_get_global_size(cldag_d) / get_local_size(cldag_d)");
    add_correction(
        text, view, "get_group_id", 0,
        "(cldag_get_global_id(cldag_d) - get_local_id(cldag_d)) / get_local_size(cldag_d)");
    text_format(text, "size_t cldag_get_global_linear_id(void) {\n"
                      "  return (cldag_get_global_id(2) * cldag_get_global_size(1) +\n"
                      "    cldag_get_global_id(1)) * cldag_get_global_size(0) +\n"
                      "    cldag_get_global_id(0); }\n");
}

/* Names with two underscores may be the driver's macros, defined anew only for other compilers. */
static void forget_macro(struct text *text, struct token name)
{
    if (name.kind == TOKEN_WORD && strncmp(name.start, "__", 2) != 0)
        directive_write_undef(text, name);
}

/* The driver tells names as they are after preprocessing, so no macro of the user's may touch them
 * again. The program may also have disabled a type that its kernels take. */
static void prepare_wrappers(struct text *text, const char *program,
                             const struct names *option_macros)
{
    static const char *const extensions[] = {"cl_khr_fp16", "cl_khr_fp64"};
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        text_format(text, "#ifdef %s\n#pragma OPENCL EXTENSION %s : enable\n#endif\n",
                    extensions[i], extensions[i]);
    for (size_t i = 0; i < names_count(option_macros); i++)
        forget_macro(text, token_at(names_spelling(option_macros, i)));
    for (struct directive line = directive_before(program); directive_next(&line);)
        if (line.kind == DIRECTIVE_DEFINE)
            forget_macro(text, line.operand);
}

static cldag_status write_part(const char *program, const struct names *option_macros,
                               const kernel_list *kernels, const struct part_view *view,
                               const struct merged_form *merged, char **text)
{
    struct text whole = {};
    if (view->dimensions > 0) {
        redirect_prepare(&whole, option_macros);
        add_functions(&whole, view);
        redirect_program(&whole, program, option_macros);
    } else {
        text_append(&whole, program, strlen(program));
    }
    text_format(&whole, "#line 1 \"<cldag wrappers>\"\n");
    prepare_wrappers(&whole, program, option_macros);
    text_format(&whole, "typedef char cldag_salt_%" PRIu32 ";\n", view->salt);
    if (merged)
        wrapper_write_merged(&whole, merged);
    ARRAY_EACH (const struct kernel, kernel, kernels)
        if (!merged && kernel->can_be_wrapped && kernel->parameters.count > 0)
            wrapper_write(&whole, kernel);
    return text_finish(&whole, text);
}

cldag_status part_text(const struct source *source, const kernel_list *kernels,
                       const struct part_view *view, const struct merged_form *merged, char **text)
{
    struct options options;
    cldag_status status = options_parse(source->options, &options);
    if (status == CLDAG_OK)
        status = write_part(source->text, &options.macros, kernels, view, merged, text);
    options_free(&options);
    return status;
}
