/* Hashes what all ranks must have alike. No address goes in. */
#include "base/hash.h"
#include "compile/compiler.h"

static uint64_t hash_argument(uint64_t hash, const struct task_argument *argument)
{
    const uint64_t facts[] = {footprint_wording(argument->reads),
                              footprint_wording(argument->writes),
                              argument->loop,
                              argument->size,
                              argument->buffer,
                              argument->mirror,
                              argument->discards,
                              argument->accumulates,
                              argument->reads != nullptr,
                              argument->writes != nullptr};
    hash = hash_bytes(hash, facts, sizeof facts);
    if (argument->value && !argument->is_variable && argument->is_dense)
        hash = hash_bytes(hash, argument->value, argument->size);
    if (argument->index) {
        const double numbers[] = {argument->index->start, argument->index->step};
        hash = hash_bytes(hash, numbers, sizeof numbers);
    }
    return hash;
}

/* The operator of a reduction or an accumulator shows only in the kernels that apply it. */
static uint64_t hash_launch(uint64_t hash, const cldag_node *node)
{
    const struct launch_node *const launch = &node->launch;
    hash = hash_bytes(hash, launch->shape, sizeof *launch->shape);
    if (node->kind == NODE_REDUCE)
        hash = hash_number(hash, launch->reduce.elements[0]->hash);
    for (size_t i = 0; i < launch->argument_count; i++) {
        const struct argument *const given = launch->arguments[i];
        if (given->kind == ARGUMENT_ACCUMULATE && given->accumulator)
            hash = hash_number(hash, given->accumulator->merge->hash);
    }
    return hash;
}

static uint64_t hash_task(uint64_t hash, const struct compiler *compiler, uint32_t index)
{
    const struct task *const task = &compiler->plan->tasks.items[index];
    const cldag_node *const node = task_node(task);
    const uint64_t facts[] = {node->kind,   task->kind,
                              task->parent, task->buffer,
                              task->times,  task->kernel ? task_kernel(task)->hash : 0,
                              node->pin,    task->argument_count};
    hash = hash_bytes(hash_bytes(hash, facts, sizeof facts), task->range, sizeof *task->range);
    if (node_is_launch(node) && !task->is_helper)
        hash = hash_launch(hash, node);
    if (task_is_conditional(task))
        hash = hash_bytes(hash + task->condition->comparison, &task->condition->threshold,
                          sizeof(double));
    for (const struct task_edge *edge = compiler->notes.items[index].after; edge; edge = edge->next)
        hash = hash_number(hash, edge->earlier);
    return hash;
}

void identify_graph(struct compiler *compiler)
{
    struct plan *const plan = compiler->plan;
    uint64_t hash = hash_bytes(0, plan->argument_numbers.items,
                               plan->argument_numbers.count * sizeof(uint32_t));
    ARRAY_EACH (const struct plan_buffer, buffer, &plan->buffers)
        hash = hash_bytes(hash_number(hash + buffer->scalar_type, buffer->element_size),
                          &buffer->extent, sizeof buffer->extent);
    ARRAY_EACH (const struct task_argument, argument, &plan->arguments)
        hash = hash_argument(hash, argument);
    for (uint32_t i = 0; i < plan->tasks.count; i++)
        hash = hash_task(hash, compiler, i);
    plan->graph_hash = hash;
}

void identify_plan(struct plan *plan)
{
    uint64_t hash = 0;
    ARRAY_EACH (const struct instruction, instruction, &plan->instructions) {
        /* For a launch, the last three are its local size. */
        const uint32_t facts[] = {instruction->operation, instruction->lane, instruction->task,
                                  instruction->buffer,    instruction->from, instruction->to};
        hash = hash_bytes(hash, facts, sizeof facts);
        hash = instruction->operation == OP_LOOP
                   ? hash_number(hash, instruction->times)
                   : hash_bytes(hash, &instruction->box, sizeof instruction->box);
    }
    plan->plan_hash = hash;
}
