#include "report/dag.h"

/* Each access is compared with each earlier one. */
enum { ACCESS_LIMIT = 4096 };

static cldag_status add_access(struct dag *dag, uint32_t buffer, const struct box *box, bool writes)
{
    const struct plan_buffer *const whole = &dag->plan->buffers.items[buffer];
    const struct access access = {
        .buffer = buffer, .box = box ? *box : whole->extent, .writes = writes};
    return whole->is_temporary ? CLDAG_OK : ARRAY_PUSH(&dag->accesses, access);
}

static cldag_status add_accesses(struct dag *dag, struct task task, access_list *scratch)
{
    const struct plan *const plan = dag->plan;
    if (task.kind == TASK_UPLOAD || task.kind == TASK_DOWNLOAD)
        return add_access(dag, task.buffer, task.range, task.kind == TASK_UPLOAD);
    if (task.kind == TASK_REPEAT)
        return task_is_frame(&task) ? CLDAG_OK : add_access(dag, task.buffer, nullptr, false);
    if (box_is_empty(task.range))
        return CLDAG_OK;
    task.uses_privates = false;
    TRY(plan_task_accesses(plan, &task, task.range, 0, scratch));
    ARRAY_EACH (const struct access, access, scratch)
        TRY(add_access(dag, access->buffer, &access->box, access->writes));
    for (uint32_t i = 0; i < task.argument_count; i++) {
        const struct task_argument *const argument = plan_argument(plan, &task, i);
        if (argument->buffer == NO_INDEX && argument->mirror != NO_INDEX)
            TRY(add_access(dag, plan->stores.items[argument->mirror].buffer, nullptr, false));
    }
    return CLDAG_OK;
}

static cldag_status list_vertices(struct dag *dag, uint32_t parent, access_list *scratch)
{
    const struct task *const tasks = dag->plan->tasks.items;
    const uint32_t first = parent == NO_INDEX ? 0 : dag->vertices.items[parent].task + 1;
    const size_t end = parent == NO_INDEX ? dag->plan->tasks.count : tasks[first - 1].end;
    for (uint32_t i = first;
         i < end && dag->vertices.count < VERTEX_LIMIT && dag->accesses.count < ACCESS_LIMIT;
         i = tasks[i].end) {
        if (tasks[i].is_helper)
            continue;
        const uint32_t index = (uint32_t)dag->vertices.count;
        const uint32_t first_access = (uint32_t)dag->accesses.count;
        TRY(add_accesses(dag, tasks[i], scratch));
        TRY(ARRAY_PUSH(&dag->vertices,
                       (struct vertex){i, parent, 0, first_access, (uint32_t)dag->accesses.count}));
        dag->nodes += !task_is_otherwise(&tasks[i]);
        TRY(list_vertices(dag, index, scratch));
        dag->vertices.items[index].end = (uint32_t)dag->vertices.count;
    }
    return CLDAG_OK;
}

/* The search for the arcs into one vertex. */
struct search {
    struct dag *dag;
    uint32_t to;
    struct arc arcs[VERTEX_LIMIT]; /* from each */
    struct region_map open; /* 1 where the last write before an access is still to be found */
    bool precedes[VERTEX_LIMIT][VERTEX_LIMIT]; /* [later][earlier], by the arcs so far */
};

static bool holds(const struct dag *dag, uint32_t block, uint32_t vertex)
{
    return block <= vertex && vertex < dag->vertices.items[block].end;
}

static bool may_be_skipped(const struct dag *dag, uint32_t vertex, uint32_t other)
{
    for (uint32_t block = dag->vertices.items[vertex].parent;
         block != NO_INDEX && !holds(dag, block, other); block = dag->vertices.items[block].parent)
        if (task_is_conditional(vertex_task(dag, block)) || vertex_task(dag, block)->times == 0)
            return true;
    return false;
}

static bool are_in_rival_branches(const struct dag *dag, uint32_t earlier, uint32_t later)
{
    for (uint32_t block = dag->vertices.items[earlier].parent; block != NO_INDEX;
         block = dag->vertices.items[block].parent) {
        const uint32_t next = dag->vertices.items[block].end;
        if (next <= later && holds(dag, next, later) && task_is_otherwise(vertex_task(dag, next)) &&
            vertex_task(dag, next)->node == vertex_task(dag, block)->node)
            return true;
    }
    return false;
}

/* `buffer` may be NO_INDEX. */
static void note(struct search *search, uint32_t from, enum arc_cause cause, uint32_t buffer)
{
    struct arc *const arc = &search->arcs[from];
    if (cause < arc->cause)
        *arc = (struct arc){.from = from, .to = search->to, .cause = cause};
    bool is_new = cause == arc->cause && buffer != NO_INDEX;
    for (uint32_t i = 0; i < arc->buffer_count; i++)
        is_new &= arc->buffers[i] != buffer;
    if (is_new && arc->buffer_count < LISTED_BUFFERS)
        arc->buffers[arc->buffer_count++] = buffer;
    else if (is_new)
        arc->has_more_buffers = true;
}

/* With ARC_NONE for a read, it notes nothing, and only closes what the vertex writes. */
static cldag_status meet(struct search *search, const struct access *own, uint32_t from,
                         enum arc_cause for_read)
{
    const struct dag *const dag = search->dag;
    const struct access *const first = dag->accesses.items + dag->vertices.items[from].first_access;
    const struct access *const end = dag->accesses.items + dag->vertices.items[from].end_access;
    const bool is_test = vertex_task(dag, from)->kind == TASK_REPEAT;
    for (const struct access *other = first; other < end; other++) {
        const struct box both = box_intersection(&own->box, &other->box);
        if (other->buffer != own->buffer || region_map_max(&search->open, &both) == 0)
            continue;
        if (other->writes)
            note(search, from, own->writes ? ARC_WRITE_AFTER_WRITE : for_read, own->buffer);
        else if (own->writes && !(is_test && holds(dag, from, search->to)))
            note(search, from, ARC_WRITE_AFTER_READ, own->buffer);
    }
    for (const struct access *other = first; other < end; other++)
        if (other->writes && other->buffer == own->buffer && !may_be_skipped(dag, from, search->to))
            TRY(region_map_set(&search->open, &other->box, 0));
    return CLDAG_OK;
}

/* Goes back from the vertex to `first`, and in a loop, on from the end of its body. */
static cldag_status trace_back(struct search *search, const struct access *own, uint32_t loop)
{
    const struct dag *const dag = search->dag;
    const bool is_loop = loop != NO_INDEX;
    region_map_free(&search->open);
    TRY(region_map_set(&search->open, &own->box, 1));
    for (uint32_t from = search->to; from-- > (is_loop ? loop : 0);)
        if (!are_in_rival_branches(dag, from, search->to))
            TRY(meet(search, own, from, is_loop ? ARC_NONE : ARC_READ_AFTER_WRITE));
    for (uint32_t from = is_loop ? dag->vertices.items[loop].end : 0; from-- > search->to + 1;)
        TRY(meet(search, own, from, ARC_NEXT_ITERATION));
    return CLDAG_OK;
}

static bool share_host_memory(const struct plan *plan, const struct task *a, const struct task *b)
{
    if (!node_is_transfer(a->node) || !node_is_transfer(b->node) ||
        (a->kind == TASK_UPLOAD && b->kind == TASK_UPLOAD))
        return false;
    const struct store *const first = &plan->stores.items[a->host];
    const struct store *const second = &plan->stores.items[b->host];
    if (first->overlap.first != second->overlap.first)
        return false;
    return first->overlap.is_exact
               ? box_overlaps(a->range, b->range)
               : first->overlap.offset < second->overlap.offset + second->bytes &&
                     second->overlap.offset < first->overlap.offset + first->bytes;
}

static enum arc_cause cause_apart_from_data(const struct dag *dag, uint32_t from, uint32_t to)
{
    const struct task *const earlier = vertex_task(dag, from);
    const struct task *const later = vertex_task(dag, to);
    const cldag_node *const node = later->node;
    for (const struct edge *edge = node->after; edge; edge = edge->next)
        if (earlier->parent == later->parent &&
            edge->position == ((const cldag_node *)earlier->node)->position)
            return ARC_EXPLICIT;
    if (task_is_frame(earlier) || task_is_frame(later) || are_in_rival_branches(dag, from, to))
        return ARC_NONE;
    if (share_host_memory(dag->plan, earlier, later))
        return ARC_HOST_MEMORY;
    if (earlier->kind == TASK_CALL && later->kind == TASK_CALL)
        return ARC_HOST_ORDER;
    return earlier->kind == TASK_BARRIER || later->kind == TASK_BARRIER ? ARC_BARRIER : ARC_NONE;
}

/* The latest come first, so that an arc is seen to be implied. */
static cldag_status keep_arcs(struct search *search)
{
    struct dag *const dag = search->dag;
    bool *const precedes = search->precedes[search->to];
    for (size_t from = dag->vertices.count; from-- > 0;) {
        const struct arc *const arc = &search->arcs[from];
        if (arc->cause == ARC_NONE || (arc->cause > ARC_NEXT_ITERATION && precedes[from]))
            continue;
        for (size_t i = 0; from < search->to && i <= from; i++)
            precedes[i] |= i == from || search->precedes[from][i];
        if (dag->arcs.count < ARC_LIMIT)
            TRY(ARRAY_PUSH(&dag->arcs, *arc));
        else
            dag->arcs_left_out++;
    }
    return CLDAG_OK;
}

static cldag_status find_arcs(struct search *search)
{
    const struct dag *const dag = search->dag;
    const struct vertex *const vertex = &dag->vertices.items[search->to];
    for (uint32_t from = 0; from < dag->vertices.count; from++) {
        search->arcs[from] = (struct arc){.cause = ARC_NONE};
        if (from < search->to)
            note(search, from, cause_apart_from_data(dag, from, search->to), NO_INDEX);
    }
    for (uint32_t i = vertex->first_access; i < vertex->end_access; i++) {
        const struct access *const own = &dag->accesses.items[i];
        TRY(trace_back(search, own, NO_INDEX));
        for (uint32_t loop = search->to; loop != NO_INDEX && !own->writes;
             loop = dag->vertices.items[loop].parent)
            if (vertex_task(dag, loop)->times > 1)
                TRY(trace_back(search, own, loop));
    }
    return keep_arcs(search);
}

cldag_status dag_init(struct dag *dag, const struct plan *plan)
{
    *dag = (struct dag){.plan = plan};
    access_list scratch = {};
    cldag_status status = list_vertices(dag, NO_INDEX, &scratch);
    ARRAY_FREE(&scratch);
    TRY(status);
    ARRAY_EACH (const struct task, task, &plan->tasks)
        dag->nodes_left_out += !task->is_helper && !task_is_otherwise(task);
    dag->nodes_left_out -= dag->nodes;

    struct search *search;
    TRY(ALLOCATE(&search, 1));
    search->dag = dag;
    for (; status == CLDAG_OK && search->to < dag->vertices.count; search->to++)
        status = find_arcs(search);
    region_map_free(&search->open);
    free(search);
    return status;
}

void dag_free(struct dag *dag)
{
    ARRAY_FREE(&dag->vertices);
    ARRAY_FREE(&dag->arcs);
    ARRAY_FREE(&dag->accesses);
}
