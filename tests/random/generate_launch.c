#include "random/generator.h"
#include "random/writers.h"

#include <string.h>

/* A part that asks about the whole range is built anew for each size of it, so those are few. */
static void draw_range(uint64_t *state, const struct case_buffer *output,
                       struct case_launch *launch)
{
    static const int fixed[][3] = {{60, 1, 1}, {12, 24, 1}, {6, 4, 12}};
    const bool sees_range = launch->kernel == KERNEL_BY_SIZES || launch->kernel == KERNEL_BY_GROUPS;
    const bool follows_output = !one_in(state, 6);
    const bool has_local = launch->kernel == KERNEL_BY_EXCHANGE || one_in(state, 3);
    launch->dimensions = follows_output ? output->dimensions : draw(state, 1, 3);
    for (int d = 0; d < 3; d++) {
        const bool is_used = d < launch->dimensions;
        int size = is_used ? draw(state, 1, 11) : 1;
        if (is_used && follows_output && !one_in(state, 8))
            size = output->size[launch->dimensions - 1 - d];
        if (sees_range && launch->dimensions > 1)
            size = fixed[launch->dimensions - 1][d];
        short local = draw(state, 1, is_used && has_local ? 4 : 1);
        while (sees_range && size % local != 0)
            local--;
        launch->range[d] = (size + local - 1) / local * local;
        launch->table.local_size[d] = (short)(has_local ? local : 0);
    }
    if (one_in(state, 40))
        launch->range[draw(state, 0, launch->dimensions - 1)] = 0;
}

/* The kernels of a mergeable case share a range, and mostly their code: each mixture is a build. */
static void draw_common_range(uint64_t *state, const struct random_case *script,
                              struct case_launch *launch)
{
    uint64_t common = (uint64_t)script->seed;
    launch->kernel = one_in(&common, 6) ? KERNEL_BY_GROUPS : KERNEL_BY_IDS;
    draw_range(&common, &script->buffers[KEPT], launch);
    if (launch->kernel == KERNEL_BY_GROUPS && one_in(state, 4))
        launch->kernel = KERNEL_BY_IDS;
}

static void shift(struct subscript *subscript, int low, int high)
{
    subscript->offset[0] = (short)(subscript->offset[0] + low);
    subscript->offset[1] = (short)(subscript->offset[1] + high);
}

static void scale(struct subscript *subscript, int factor)
{
    subscript->scale[0] = subscript->scale[1] = (short)factor;
}

static struct subscript constant(int low, int high)
{
    return (struct subscript){.offset = {(short)low, (short)high}, .id = ID_NONE, .divisor = 1};
}

static struct subscript plain_id(int id)
{
    return (struct subscript){.scale = {1, 1}, .id = (short)id, .divisor = 1};
}

enum form { SHIFTED, STENCIL, SCALED, DIVIDED, REVERSED, WHOLE, CONSTANT, TRIANGLE, GROUP, FORMS };

/* `subscript` starts as the plain id. */
static void vary(uint64_t *state, const struct table *table, int size, struct subscript *subscript)
{
    const int amount = draw(state, 2, 4);
    const int place = draw(state, 0, size - 1);
    switch ((enum form)draw(state, 0, FORMS - 1)) {
    case STENCIL:
        shift(subscript, -draw(state, 0, 3), amount - 1);
        break;
    case SCALED:
        scale(subscript, amount);
        shift(subscript, 0, one_in(state, 2) ? amount - 1 : 0);
        break;
    case DIVIDED:
        subscript->divisor = (short)amount;
        shift(subscript, place % 3 - 1, place % 3 - 1);
        break;
    case REVERSED:
        scale(subscript, -1);
        shift(subscript, size - 1, size - 1);
        break;
    case WHOLE:
        *subscript = constant(0, size - 1);
        break;
    case CONSTANT:
        *subscript = constant(place, place + amount - 2);
        break;
    case TRIANGLE:
        subscript->scale[place % 2] = 0;
        subscript->offset[place % 2] = (short)place;
        break;
    case GROUP:
        subscript->id = (short)(subscript->id + (table->local_size[0] > 0 ? ID_GROUP_X : 0));
        scale(subscript, amount - 1);
        shift(subscript, 0, amount - 2);
        break;
    default:
        shift(subscript, place - size / 2, place - size / 2);
    }
    subscript->adds_k = one_in(state, 6);
}

static void draw_term(uint64_t *state, const struct case_launch *launch,
                      const struct case_buffer *buffer, bool is_read, struct subscript term[3])
{
    const int rotation = one_in(state, 6) ? draw(state, 1, 2) : 0;
    const bool is_stencil = is_read && one_in(state, 2);
    for (int d = 0; d < 3; d++)
        term[d] = constant(0, buffer->size[d] - 1);
    for (int d = 0; d < buffer->dimensions; d++) {
        const int id = (buffer->dimensions - 1 - d + rotation) % buffer->dimensions;
        if (launch->dimensions == 0 && !one_in(state, 3)) {
            const int low = draw(state, 0, buffer->size[d] - 1);
            term[d] = constant(low, draw(state, low, buffer->size[d] - 1));
        }
        if (id >= launch->dimensions)
            continue;
        term[d] = plain_id(id);
        if (is_stencil)
            shift(&term[d], -1, draw(state, 0, 2));
        else if (one_in(state, is_read ? 2 : 3))
            vary(state, &launch->table, buffer->size[d], &term[d]);
        term[d].edge = DRAW_FROM(state, EDGE_DROP, EDGE_DROP, EDGE_DROP, EDGE_WRAP, EDGE_CLAMP);
    }
}

static void draw_pattern(uint64_t *state, const struct case_launch *launch,
                         const struct case_buffer *buffer, bool is_read, struct pattern *pattern)
{
    pattern->count = one_in(state, is_read ? 4 : 8) ? TERM_LIMIT : 1;
    for (int t = 0; t < pattern->count; t++)
        draw_term(state, launch, buffer, is_read, pattern->terms[t]);
}

/* Each item keeps to the elements at its own ids. */
static void straighten(const struct case_launch *launch, const struct case_buffer *buffer,
                       struct pattern *pattern)
{
    pattern->count = (short)(pattern->count > 0);
    for (int d = 0; d < buffer->dimensions; d++) {
        const int id = buffer->dimensions - 1 - d;
        pattern->terms[0][d] =
            id < launch->dimensions ? plain_id(id) : constant(0, buffer->size[d] - 1);
    }
}

static void draw_operand(uint64_t *state, const struct case_buffer *buffer, int index,
                         struct case_launch *launch)
{
    struct operand *const operand = &launch->table.operands[index];
    memcpy(operand->size, buffer->size, sizeof operand->size);
    operand->element_size = buffer->element_size;
    const bool writes = index == 0 || (index == 1 && one_in(state, 4)); /* the last is const */
    if (!writes || one_in(state, 5))
        draw_pattern(state, launch, buffer, true, &operand->reads);
    if (writes)
        draw_pattern(state, launch, buffer, false, &operand->writes);
    operand->accumulates = (short)(writes && one_in(state, 3));
    operand->writes_corner = one_in(state, 6);
    launch->hides_reads[index] = one_in(state, 16);
    launch->hides_writes[index] = one_in(state, 24);
    launch->is_bare[index] = one_in(state, index < 2 ? 32 : 12);
}

/* Of the items that the first output maps to one element, only one works. */
static void draw_workers(uint64_t *state, struct case_launch *launch)
{
    struct table *const table = &launch->table;
    const struct subscript *const term = table->operands[0].writes.terms[0];
    for (int id = 0; id < 3; id++) {
        int period = launch->range[id] > 0 ? launch->range[id] : 1;
        for (int d = 0; d < 3; d++) {
            if (term[d].id == id)
                period = term[d].divisor;
            if (term[d].id == ID_GROUP_X + id)
                period = table->local_size[id];
        }
        table->period[id] = (short)period;
        table->phase[id] = draw(state, 0, period - 1);
    }
    table->idle_eighths = DRAW_FROM(state, 0, 0, 0, 2, 6);
    table->salt = draw(state, 0, INT16_MAX);
}

static void colour_shared_buffers(struct case_launch *launch)
{
    struct operand *const operands = launch->table.operands;
    for (int reader = 0; reader < OPERANDS; reader++)
        for (int writer = 0; writer < OPERANDS; writer++)
            if (launch->buffers[reader] == launch->buffers[writer] &&
                operands[reader].reads.count > 0 && operands[writer].writes.count > 0)
                operands[reader].is_coloured = operands[writer].is_coloured = true;
}

static void draw_operands(uint64_t *state, const struct random_case *script,
                          struct case_launch *launch)
{
    launch->table.is_tame = script->is_tame;
    for (int i = 0; i < OPERANDS; i++) {
        const struct case_buffer *const buffer = &script->buffers[launch->buffers[i]];
        draw_operand(state, buffer, i, launch);
        if (!script->is_mergeable || one_in(state, 5))
            continue;
        straighten(launch, buffer, &launch->table.operands[i].reads);
        straighten(launch, buffer, &launch->table.operands[i].writes);
    }
    draw_workers(state, launch);
}

/* Turns the first operand into an accumulator, if it can be one. */
static void draw_scatter(uint64_t *state, const struct random_case *script,
                         struct case_launch *launch)
{
    const int *const buffers = launch->buffers;
    if (script->buffers[buffers[0]].type != CLDAG_UINT || buffers[0] == buffers[1] ||
        buffers[0] == buffers[2] || !one_in(state, 2))
        return;
    struct operand *const operand = &launch->table.operands[0];
    operand->reads.count = operand->writes.count = operand->accumulates = 0;
    if (is_lavish(script))
        launch->table.scatters = draw(state, SCATTER_SUM, SCATTER_OR);
    else
        launch->table.scatters = DRAW_FROM(state, SCATTER_SUM, SCATTER_MAX);
}

/* Whatever would keep the first operand from being overwritten is often taken away. */
static void settle_operands(uint64_t *state, const struct random_case *script,
                            struct case_launch *launch)
{
    struct operand *const first = &launch->table.operands[0];
    if (one_in(state, 3))
        first->reads.count = first->accumulates = first->writes_corner =
            launch->table.idle_eighths = 0;
    colour_shared_buffers(launch);
    for (int i = 0; i < OPERANDS; i++)
        launch->overwrites[i] = !one_in(state, 6) && can_overwrite(script, launch, i);
}

void generate_launch(uint64_t *state, const struct random_case *script, struct case_launch *launch)
{
    do {
        launch->table = (struct table){};
        launch->kernel = (enum case_kernel)(one_in(state, 4) ? draw(state, 1, KERNEL_BY_EXCHANGE)
                                                             : KERNEL_BY_IDS);
        launch->k = draw(state, -2, 5);
        if (script->is_mergeable)
            draw_common_range(state, script, launch);
        else
            draw_range(state, &script->buffers[launch->buffers[0]], launch);
        draw_operands(state, script, launch);
        draw_scatter(state, script, launch);
        settle_operands(state, script, launch);
    } while (!has_one_writer_each(script, launch));
}

void generate_call(uint64_t *state, const struct random_case *script, struct case_launch *launch)
{
    launch->range[0] = launch->range[1] = launch->range[2] = 1;
    draw_operands(state, script, launch);
    settle_operands(state, script, launch);
}
