#include "compile/lower/need.h"

static struct need need_of(const struct plan *plan, const struct task *task,
                           const struct access *access)
{
    const int64_t first = access->box.begin[0];
    const int64_t end = access->box.end[0];
    const struct box rows = box_slice(&plan->buffers.items[access->buffer].extent, 0, first, end);
    return (struct need){.slab = access->store,
                         .origin_row = task_can_be_wrapped(task) ? first : 0,
                         .first_row = first,
                         .end_row = end,
                         .first_written = first,
                         .end_written = access->writes ? end : first,
                         .discards = access->discards && box_equal(&rows, &access->box)};
}

static void join(struct need *need, const struct need *other)
{
    if (need->first_written == need->end_written) {
        need->first_written = other->first_written;
        need->end_written = other->end_written;
    } else if (other->first_written < other->end_written) {
        need->first_written = min_i64(need->first_written, other->first_written);
        need->end_written = max_i64(need->end_written, other->end_written);
    }
    need->origin_row = min_i64(need->origin_row, other->origin_row);
    need->first_row = min_i64(need->first_row, other->first_row);
    need->end_row = max_i64(need->end_row, other->end_row);
    need->discards = false;
}

/* The listed needs are disjoint, and stay so. */
static cldag_status add_need(need_list *needs, struct need added)
{
    size_t kept = 0;
    ARRAY_EACH (const struct need, known, needs) {
        if (known->slab == added.slab && known->origin_row < added.end_row &&
            added.origin_row < known->end_row)
            join(&added, known);
        else
            needs->items[kept++] = *known;
    }
    needs->count = kept;
    return ARRAY_PUSH(needs, added);
}

cldag_status launch_needs(struct compiler *compiler, const struct instruction *launch,
                          need_list *needs)
{
    const struct plan *const plan = compiler->plan;
    const struct task *const task = &plan->tasks.items[launch->task];
    const access_list *const accesses = &compiler->accesses;
    needs->count = 0;
    TRY(plan_accesses(plan, launch, &compiler->accesses));
    for (size_t i = 0; i < accesses->count;) {
        const struct access *const first = &accesses->items[i++];
        if (!plan->stores.items[first->store].is_paged)
            continue;
        struct need need = need_of(plan, task, first);
        for (; i < accesses->count && accesses->items[i].store == first->store &&
               accesses->items[i].position == first->position;
             i++) {
            const struct need more = need_of(plan, task, &accesses->items[i]);
            join(&need, &more);
        }
        TRY(add_need(needs, need));
    }
    return CLDAG_OK;
}

size_t need_bytes(const struct plan *plan, const struct need *need)
{
    const struct byte_range range = plan_row_range(plan, plan->stores.items[need->slab].buffer,
                                                   need->origin_row, need->end_row);
    return range.end - range.begin;
}

size_t needs_bytes(const struct compiler *compiler, const need_list *needs)
{
    const struct plan *const plan = compiler->plan;
    size_t bytes = 0;
    ARRAY_EACH (const struct need, need, needs)
        bytes += align_window(&compiler->machine->devices[plan->stores.items[need->slab].device],
                              need_bytes(plan, need));
    return bytes;
}
