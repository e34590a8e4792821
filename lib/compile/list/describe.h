/* Turns nodes without bodies into tasks, numbering the buffers and host memory that they use. */
#ifndef CLDAG_COMPILE_LIST_DESCRIBE_H
#define CLDAG_COMPILE_LIST_DESCRIBE_H

#include "base/numbering.h"
#include "compile/compiler.h"

struct describer {
    struct compiler *compiler;
    struct numbering buffers, mirrors;
    ARRAY(uint32_t) mirror_stores;
    uint32_t *described; /* for each of the present graph's arguments: 0, or the plan's plus one */
    /* For each repeat that the node stands in, outermost first. */
    struct open_repeat {
        uint32_t task;
        const struct graph *body;
    } open[NESTING_LIMIT];
    int depth;
};

/* A task of `node` in the innermost open repeat, with nothing else filled in. */
struct task task_for(const struct describer *describer, cldag_node *node, enum task_kind kind);

cldag_status describe_task(struct describer *describer, const struct task *task);

/* Adds the tasks of an upload, a download, or a node that has a `launch`. */
cldag_status describe_transfer(struct describer *describer, cldag_node *node);
cldag_status describe_launch(struct describer *describer, cldag_node *node);

/* Adds a download of the buffer that a while or an if tests, to a mirror that is the node's own. */
cldag_status describe_test_fetch(struct describer *describer, cldag_node *node);

void describer_free(struct describer *describer);

#endif
