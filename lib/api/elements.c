/* Fills and copies. They are launches of cldag's own kernels, so they split like any other. */
#include "api/built_in.h"
#include "api/edit.h"
#include "base/text.h"

#include <inttypes.h>

/* A box as the arguments of kernels/elements.cl, with x along the buffer's last dimension. */
struct target {
    struct box box;
    uint64_t place[4];
    char *footprint;
};

static cldag_status aim(const struct buffer *buffer, const cldag_box *given, struct target *target)
{
    target->box = buffer->extent;
    if (given)
        TRY(buffer_box(buffer, given, &target->box));
    const struct array_view view = array_view_of(&buffer->extent, 1);
    struct text text = {0};
    target->place[0] = (uint64_t)box_offset(&buffer->extent, target->box.begin);
    for (int d = 0; d < buffer->dimensions; d++) {
        const int id = buffer->dimensions - 1 - d;
        if (id > 0)
            target->place[id] = view.pitch[d];
        text_format(&text, "[%c+%" PRId64 "]", "xyz"[id], target -> box.begin[d]);
    }
    return text_finish(&text, &target->footprint);
}

static cldag_status add_launch(struct addition *addition, const struct buffer *buffer,
                               const struct box *box, const cldag_arg *arguments, size_t count)
{
    struct call call = {.dimensions = buffer->dimensions,
                        .range = {.end = {1, 1, 1}},
                        .arguments = arguments,
                        .count = count};
    for (int d = 0; d < buffer->dimensions; d++)
        call.range.end[buffer->dimensions - 1 - d] = box_size(box, d);
    TRY(built_in_for_elements(addition->graph->handle.context, buffer->element_size,
                              addition->kind == NODE_FILL ? "fill" : "copy", &call.kernel));
    return graph_add_launch(&addition->graph->graph, addition->kind, NULL, &call, &addition->node);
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

static cldag_status fill(struct addition *addition, cldag_buffer *buffer, const cldag_box *box,
                         const cldag_arg *value, struct target *to)
{
    if (!argument_is_value(value))
        return FAIL(CLDAG_ERROR_ARGUMENT, "a fill takes a value, such as cldag_float(0)");
    if (!types_agree(argument_value_type(value), buffer->buffer.type))
        return refuse_types("the value", argument_value_type(value), buffer->buffer.type);
    TRY(aim(&buffer->buffer, box, to));
    const cldag_arg arguments[] = {cldag_overwrite(buffer, to->footprint),
                                   cldag_bytes(to->place, sizeof to->place), *value};
    return add_launch(addition, &buffer->buffer, &to->box, arguments, COUNT_OF(arguments));
}

static cldag_node *add_fill(cldag_graph *graph, cldag_buffer *buffer, const cldag_box *box,
                            const cldag_arg *value)
{
    struct addition addition = addition_begin(graph, NODE_FILL);
    struct target to = {0};
    addition_needs_buffer(&addition, buffer);
    addition_needs_arguments(&addition, value, 1);
    if (addition.status == CLDAG_OK)
        addition.status = fill(&addition, buffer, box, value, &to);
    free(to.footprint);
    return addition_end(&addition);
}

cldag_node *cldag_add_fill(cldag_graph *graph, cldag_buffer *buffer, cldag_arg value)
{
    return add_fill(graph, buffer, NULL, &value);
}

cldag_node *cldag_add_fill_box(cldag_graph *graph, cldag_buffer *buffer, cldag_box box,
                               cldag_arg value)
{
    return add_fill(graph, buffer, &box, &value);
}

/* Each array has the destination, then the source. */
static cldag_status copy(struct addition *addition, cldag_buffer *const buffers[2],
                         const cldag_box *boxes, struct target targets[2])
{
    const struct buffer *const to = &buffers[0]->buffer;
    const struct buffer *const from = &buffers[1]->buffer;
    if (!types_agree(from->type, to->type))
        return refuse_types("the source", from->type, to->type);
    if (!boxes && (to->dimensions != from->dimensions || !box_equal(&to->extent, &from->extent)))
        return FAIL(CLDAG_ERROR_ARGUMENT, "the buffers differ in shape; use cldag_add_copy_box");
    for (int i = 0; i < 2; i++)
        TRY(aim(&buffers[i]->buffer, boxes ? &boxes[i] : NULL, &targets[i]));
    if (to == from && box_overlaps(&targets[0].box, &targets[1].box))
        return FAIL(CLDAG_ERROR_ARGUMENT,
                    "the source and the destination overlap; copy by way of another buffer");
    const cldag_arg arguments[] = {cldag_overwrite(buffers[0], targets[0].footprint),
                                   cldag_bytes(targets[0].place, sizeof targets[0].place),
                                   cldag_in(buffers[1], targets[1].footprint),
                                   cldag_bytes(targets[1].place, sizeof targets[1].place)};
    return add_launch(addition, to, &targets[0].box, arguments, COUNT_OF(arguments));
}

static cldag_node *add_copy(cldag_graph *graph, cldag_buffer *to, cldag_buffer *from,
                            const cldag_box *boxes)
{
    struct addition addition = addition_begin(graph, NODE_COPY);
    struct target targets[2] = {0};
    addition_needs_buffer(&addition, to);
    addition_needs_buffer(&addition, from);
    if (addition.status == CLDAG_OK)
        addition.status = copy(&addition, (cldag_buffer *const[]){to, from}, boxes, targets);
    free(targets[0].footprint);
    free(targets[1].footprint);
    return addition_end(&addition);
}

cldag_node *cldag_add_copy(cldag_graph *graph, cldag_buffer *to, cldag_buffer *from)
{
    return add_copy(graph, to, from, NULL);
}

cldag_node *cldag_add_copy_box(cldag_graph *graph, cldag_buffer *to, cldag_shape origin,
                               cldag_buffer *from, cldag_box box)
{
    return add_copy(graph, to, from, (const cldag_box[]){{origin, box.shape}, box});
}
