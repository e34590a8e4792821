/* The edges between a graph's first nodes. A plan has them only between commands, after the copies,
 * so they are found here anew from the footprints. */
#ifndef CLDAG_REPORT_DAG_H
#define CLDAG_REPORT_DAG_H

#include "report/label.h"

/* Graphviz takes long over more, and nobody can read it. */
enum { VERTEX_LIMIT = 256, ARC_LIMIT = 600, LISTED_BUFFERS = 3 };

/* A node in one of the places where it stands. A block is followed by its body, and an if has a
 * vertex for each branch. */
struct vertex {
    uint32_t task;
    uint32_t parent;                   /* or NO_INDEX */
    uint32_t end;                      /* of its body */
    uint32_t first_access, end_access; /* in the dag's */
};

/* Where two nodes have several, the first counts. */
enum arc_cause {
    ARC_READ_AFTER_WRITE,
    ARC_EXPLICIT,
    ARC_NEXT_ITERATION, /* a read after the write of the iteration before */
    /* These are left out where others imply them. */
    ARC_WRITE_AFTER_WRITE,
    ARC_WRITE_AFTER_READ,
    ARC_HOST_MEMORY,
    ARC_HOST_ORDER,
    ARC_BARRIER,
    ARC_NONE
};

struct arc {
    uint32_t from, to;
    enum arc_cause cause;
    uint32_t buffers[LISTED_BUFFERS], buffer_count;
    bool has_more_buffers;
};

struct dag {
    const struct plan *plan;
    ARRAY(struct vertex) vertices;
    ARRAY(struct arc) arcs;
    access_list accesses;
    size_t nodes, nodes_left_out, arcs_left_out;
};

/* On failure too, the caller calls dag_free. */
cldag_status dag_init(struct dag *dag, const struct plan *plan);
void dag_free(struct dag *dag);

static inline const struct task *vertex_task(const struct dag *dag, uint32_t vertex)
{
    return &dag->plan->tasks.items[dag->vertices.items[vertex].task];
}

/* A block that tests nothing itself is only a frame round its body. */
static inline bool task_is_frame(const struct task *task)
{
    return task->kind == TASK_REPEAT && (!task_is_conditional(task) || task_is_otherwise(task));
}

#endif
