/* Fills and copies. They are launches of cldag's own kernels, so they split like any other. */
#include "api/built_in.h"
#include "api/edit.h"
#include "base/text.h"

#include <inttypes.h>

/* A box as the arguments of kernels/elements.cl, with x along the buffer's last dimension. */
struct target {
    cldag_buffer *buffer;
    struct box box;
    uint64_t place[4];
    char *footprint;
};

/* The last work-item's footprint must not pass the box, unless the buffer ends there. */
static bool allows_step(const struct target *target, int64_t step)
{
    const struct buffer *const buffer = &target->buffer->buffer;
    const int last = buffer->dimensions - 1;
    return box_size(&target->box, last) % step == 0 ||
           target->box.end[last] == buffer->extent.end[last];
}

static cldag_status aim(struct target *target, int64_t step)
{
    const struct buffer *const buffer = &target->buffer->buffer;
    const struct array_view view = array_view_of(&buffer->extent, 1);
    const int last = buffer->dimensions - 1;
    const int64_t *const begin = target->box.begin;
    struct text text = {};
    target->place[0] = (uint64_t)box_offset(&buffer->extent, begin);
    for (int d = 0; d < last; d++) {
        target->place[last - d] = view.pitch[d];
        text_format(&text, "[%c+%" PRId64 "]", 'x' + last - d, begin[d]);
    }
    text_format(&text, "[%" PRId64 "*x+%" PRId64 "..%" PRId64 "*x+%" PRId64 "]", step, begin[last],
                step, begin[last] + step - 1);
    return text_finish(&text, &target->footprint);
}

/* A fill has a `value`, and a copy a second target, its source. */
static cldag_status add_launch(struct addition *addition, struct target *targets,
                               const cldag_arg *value)
{
    const struct buffer *const buffer = &targets->buffer->buffer;
    const int last = buffer->dimensions - 1;
    struct target *const source = value ? targets : targets + 1;
    int64_t step = (int64_t)elements_packed(buffer->element_size);
    if (!allows_step(targets, step) || !allows_step(source, step))
        step = 1;
    for (struct target *target = targets; target <= source; target++)
        TRY(aim(target, step));

    const int64_t row[2] = {step, box_size(&targets->box, last)};
    const cldag_arg arguments[] = {cldag_bytes(row, sizeof row),
                                   cldag_overwrite(targets->buffer, targets->footprint),
                                   cldag_bytes(targets->place, sizeof targets->place),
                                   value ? *value : cldag_in(source->buffer, source->footprint),
                                   cldag_bytes(source->place, sizeof source->place)};
    struct call call = {.dimensions = buffer->dimensions,
                        .range = {.end = {(row[1] + step - 1) / step, 1, 1}},
                        .arguments = arguments,
                        .count = COUNT_OF(arguments) - (value != nullptr)};
    for (int d = 0; d < last; d++)
        call.range.end[last - d] = box_size(&targets->box, d);
    TRY(built_in_for_elements(addition->graph->handle.context, buffer->element_size,
                              value ? "fill" : "copy", &call.kernel));
    return graph_add_launch(&addition->graph->graph, addition->kind, nullptr, &call,
                            &addition->node);
}

static bool types_agree(cldag_type a, cldag_type b)
{
    return type_name(a) && type_name(b) ? type_matches(a, b) : type_size(a) == type_size(b);
}

static const char *describe_type(cldag_type type)
{
    return type_name(type) ? type_name(type) : "a struct";
}

static cldag_status refuse_types(const char *what, cldag_type given, cldag_type wanted)
{
    return FAIL(CLDAG_ERROR_ARGUMENT, "%s is %s of %zu bytes, but the buffer holds %s of %zu", what,
                describe_type(given), type_size(given), describe_type(wanted), type_size(wanted));
}

static cldag_status fill(struct addition *addition, const cldag_buffer *buffer,
                         const cldag_box *box, const cldag_arg *value, struct target *to)
{
    if (!argument_is_value(value))
        return FAIL(CLDAG_ERROR_ARGUMENT, "a fill takes a value, such as cldag_float(0)");
    if (!types_agree(argument_value_type(value), buffer->buffer.type))
        return refuse_types("the value", argument_value_type(value), buffer->buffer.type);
    TRY(buffer_box(&buffer->buffer, box, &to->box));
    return add_launch(addition, to, value);
}

static cldag_node *add_fill(cldag_graph *graph, cldag_buffer *buffer, const cldag_box *box,
                            const cldag_arg *value)
{
    struct addition addition = addition_begin(graph, NODE_FILL);
    struct target to = {.buffer = buffer};
    addition_needs_buffer(&addition, buffer);
    addition_needs_arguments(&addition, value, 1);
    if (addition.status == CLDAG_OK)
        addition.status = fill(&addition, buffer, box, value, &to);
    free(to.footprint);
    return addition_end(&addition);
}

cldag_node *cldag_add_fill(cldag_graph *graph, cldag_buffer *buffer, cldag_arg value)
{
    return add_fill(graph, buffer, nullptr, &value);
}

cldag_node *cldag_add_fill_box(cldag_graph *graph, cldag_buffer *buffer, cldag_box box,
                               cldag_arg value)
{
    return add_fill(graph, buffer, &box, &value);
}

/* Each array has the destination, then the source. */
static cldag_status copy(struct addition *addition, const cldag_box *boxes,
                         struct target targets[2])
{
    const struct buffer *const to = &targets[0].buffer->buffer;
    const struct buffer *const from = &targets[1].buffer->buffer;
    if (!types_agree(from->type, to->type))
        return refuse_types("the source", from->type, to->type);
    if (!boxes && (to->dimensions != from->dimensions || !box_equal(&to->extent, &from->extent)))
        return FAIL(CLDAG_ERROR_ARGUMENT, "the buffers differ in shape; use cldag_add_copy_box");
    for (int i = 0; i < 2; i++)
        TRY(buffer_box(&targets[i].buffer->buffer, boxes ? &boxes[i] : nullptr, &targets[i].box));
    if (to == from && box_overlaps(&targets[0].box, &targets[1].box))
        return FAIL(CLDAG_ERROR_ARGUMENT,
                    "the source and the destination overlap; copy by way of another buffer");
    return add_launch(addition, targets, nullptr);
}

static cldag_node *add_copy(cldag_graph *graph, cldag_buffer *to, cldag_buffer *from,
                            const cldag_box *boxes)
{
    struct addition addition = addition_begin(graph, NODE_COPY);
    struct target targets[2] = {{.buffer = to}, {.buffer = from}};
    addition_needs_buffer(&addition, to);
    addition_needs_buffer(&addition, from);
    if (addition.status == CLDAG_OK)
        addition.status = copy(&addition, boxes, targets);
    free(targets[0].footprint);
    free(targets[1].footprint);
    return addition_end(&addition);
}

cldag_node *cldag_add_copy(cldag_graph *graph, cldag_buffer *to, cldag_buffer *from)
{
    return add_copy(graph, to, from, nullptr);
}

cldag_node *cldag_add_copy_box(cldag_graph *graph, cldag_buffer *to, cldag_shape origin,
                               cldag_buffer *from, cldag_box box)
{
    return add_copy(graph, to, from, (const cldag_box[]){{origin, box.shape}, box});
}
