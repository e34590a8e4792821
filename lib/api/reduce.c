/* Reductions. */
#include "api/built_in.h"
#include "api/edit.h"

static cldag_status check(const struct buffer *result, cldag_operator operation,
                          const struct buffer *a, const struct buffer *b)
{
    if (operation < CLDAG_SUM || operation > CLDAG_SUM_OF_SQUARES)
        return FAIL(CLDAG_ERROR_ARGUMENT, "the operator is none of CLDAG_SUM and its like");
    TRY(buffer_check_single(result, "the result"));
    if (!type_is_number(a->type) || !type_is_number(result->type))
        return FAIL(CLDAG_ERROR_ARGUMENT, "a reduction takes and gives integers, float or double");
    if (operation == CLDAG_OR && !type_is_integer(result->type))
        return FAIL(CLDAG_ERROR_ARGUMENT, "CLDAG_OR needs integers");
    if (type_is_integer(result->type) &&
        (!type_is_integer(a->type) || result->element_size < a->element_size))
        return FAIL(CLDAG_ERROR_ARGUMENT, "a result of %s cannot hold elements of %s; widen it",
                    type_name(result->type), type_name(a->type));
    if (a->type != b->type || a->dimensions != b->dimensions || !box_equal(&a->extent, &b->extent))
        return FAIL(CLDAG_ERROR_ARGUMENT, "the two inputs differ in type or shape");
    if (result == a || result == b)
        return FAIL(CLDAG_ERROR_ARGUMENT, "the result needs a buffer of its own");
    return CLDAG_OK;
}

static cldag_status find_kernels(cldag_context *context, const struct reduction_form *form,
                                 struct reduce_kernels *kernels)
{
    static const char *const names[] = {"reduce_by_item", "reduce_by_group"};
    const struct reduction_form upper = {form->value, form->value, form->operation, 1};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        TRY(built_in_for_reduction(context, form, names[i], &kernels->elements[i]));
        TRY(built_in_for_reduction(context, &upper, names[i], &kernels->partials[i]));
    }
    return built_in_for_reduction(context, &upper, "finish", &kernels->finish);
}

static cldag_status make_temporary(const cldag_buffer *result, int64_t row, cldag_buffer **made)
{
    cldag_context *const context = result->handle.context;
    const cldag_shape shape = CLDAG_SHAPE(REDUCE_ROWS, row);
    TRY(buffer_make(context, result->buffer.type, &shape, made));
    (*made)->buffer.is_temporary = true;
    return CLDAG_OK;
}

/* `buffers` are in the order of the node's arguments, and get the temporary ones. */
static cldag_status reduce(struct addition *addition, cldag_buffer **buffers,
                           cldag_operator operation, bool is_dot)
{
    const cldag_buffer *const result = buffers[REDUCE_RESULT];
    const struct buffer *const input = &buffers[REDUCE_INPUT]->buffer;
    TRY(check(&result->buffer, operation, input, &buffers[REDUCE_SECOND_INPUT]->buffer));
    const bool squares = operation == CLDAG_SUM_OF_SQUARES;
    const struct reduction_form form = {input->type, result->buffer.type,
                                        squares ? CLDAG_SUM : operation, is_dot || squares ? 2 : 1};
    struct reduce_kernels kernels;
    TRY(find_kernels(result->handle.context, &form, &kernels));
    TRY(make_temporary(result, reduce_levels_size(box_volume(&input->extent)),
                       &buffers[REDUCE_LEVELS]));
    TRY(make_temporary(result, REDUCE_SLOTS, &buffers[REDUCE_SUBTREES]));

    cldag_arg arguments[REDUCE_SECOND_INPUT + 1];
    for (size_t i = 0; i < COUNT_OF(arguments); i++)
        arguments[i] =
            i < REDUCE_INPUT ? cldag_overwrite(buffers[i], nullptr) : cldag_in(buffers[i], nullptr);
    const struct call call = {
        .range = {.end = {1, 1, 1}}, .arguments = arguments, .count = COUNT_OF(arguments)};
    TRY(graph_add_launch(&addition->graph->graph, NODE_REDUCE, nullptr, &call, &addition->node));
    addition->node->launch.reduce = kernels;
    return CLDAG_OK;
}

static cldag_node *add_reduce(cldag_graph *graph, cldag_buffer *result, cldag_operator operation,
                              cldag_buffer *a, cldag_buffer *b, bool is_dot)
{
    struct addition addition = addition_begin(graph, NODE_REDUCE);
    cldag_buffer *buffers[] = {
        [REDUCE_RESULT] = result, [REDUCE_INPUT] = a, [REDUCE_SECOND_INPUT] = b};
    addition_needs_buffer(&addition, result);
    addition_needs_buffer(&addition, a);
    addition_needs_buffer(&addition, b);
    if (addition.status == CLDAG_OK)
        addition.status = reduce(&addition, buffers, operation, is_dot);
    for (size_t i = REDUCE_LEVELS; i <= REDUCE_SUBTREES; i++)
        if (buffers[i])
            object_release(&buffers[i]->buffer.object);
    return addition_end(&addition);
}

cldag_node *cldag_add_reduce(cldag_graph *graph, cldag_buffer *result, cldag_operator operation,
                             cldag_buffer *input)
{
    return add_reduce(graph, result, operation, input, input, false);
}

cldag_node *cldag_add_dot(cldag_graph *graph, cldag_buffer *result, cldag_buffer *a,
                          cldag_buffer *b)
{
    return add_reduce(graph, result, CLDAG_SUM, a, b, true);
}
