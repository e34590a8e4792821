#include "random/model.h"

#include <math.h>
#include <string.h>

union number {
    unsigned integer;
    float real;
};

struct tree {
    const struct model *model;
    const struct case_reduction *reduction;
    int count;
    bool has_floats, gives_float;
    cldag_operator operation; /* between nodes */
};

static union number element(const struct tree *tree, int input, int index)
{
    union number number;
    memcpy(&number,
           tree->model->buffers[tree->reduction->inputs[input]] + (size_t)index * sizeof number,
           sizeof number);
    if (tree->gives_float && !tree->has_floats)
        number.real = (float)number.integer;
    return number;
}

static union number leaf(const struct tree *tree, int index)
{
    const union number a = element(tree, 0, index);
    const union number b = element(tree, 1, index);
    if (!tree->reduction->is_dot && tree->reduction->operation != CLDAG_SUM_OF_SQUARES)
        return a;
    return tree->gives_float ? (union number){.real = a.real * b.real}
                             : (union number){a.integer * b.integer};
}

static union number combine(const struct tree *tree, union number a, union number b)
{
    if (!tree->gives_float)
        return (union number){combine_integers((int)tree->operation, a.integer, b.integer)};
    if (tree->operation == CLDAG_SUM)
        return (union number){.real = a.real + b.real};
    const bool is_past = tree->operation == CLDAG_MIN ? b.real < a.real : b.real > a.real;
    return is_past || isnan(b.real) ? b : a;
}

/* Padding changes nothing, so a subtree of nothing else is left out. */
static union number subtree(const struct tree *tree, int first, int size)
{
    if (size == 1)
        return leaf(tree, first);
    const union number left = subtree(tree, first, size / 2);
    return first + size / 2 < tree->count
               ? combine(tree, left, subtree(tree, first + size / 2, size / 2))
               : left;
}

void model_reduce(struct model *model, const struct case_reduction *reduction)
{
    const struct case_buffer *const input = &model->script->buffers[reduction->inputs[0]];
    const struct tree tree = {
        .model = model,
        .reduction = reduction,
        .count = case_buffer_bytes(input) / input->element_size,
        .has_floats = input->type == CLDAG_FLOAT,
        .gives_float = model->script->buffers[reduction->result].type == CLDAG_FLOAT,
        .operation =
            reduction->operation == CLDAG_SUM_OF_SQUARES ? CLDAG_SUM : reduction->operation};
    const union number result = subtree(&tree, 0, 1 << 30);
    memcpy(model->buffers[reduction->result], &result, sizeof result);

    union number in_line = leaf(&tree, 0);
    for (int i = 1; i < tree.count; i++)
        in_line = combine(&tree, in_line, leaf(&tree, i));
    if (in_line.integer != result.integer)
        model->events |= EVENT_ORDER_MATTERS;
    if (reduction->is_dot && result.integer != 0)
        model->events |= EVENT_DOT;
    if (tree.gives_float && isnan(result.real))
        model->events |= EVENT_NAN;
}
