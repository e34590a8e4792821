/* An imagined machine with made-up costs, a graph, and questions about the time of its plans. */
#ifndef CLDAG_TESTS_SCHEDULE_SCENE_H
#define CLDAG_TESTS_SCHEDULE_SCENE_H

#include "compile/imagined.h"

constexpr int64_t MIB = INT64_C(1) << 20;

struct scene {
    struct machine machine;
    struct book book;
    struct graph *graph;
};

/* Alike GPUs with the default settings, and an empty graph. There is one scene at a time. */
struct scene *scene_new(uint32_t devices);

/* Makes each device a model of its own, so that they do not share their readings. */
void scene_tell_apart(struct scene *scene);

/* Nodes with the same number and sizes cost the same. */
cldag_node *of_kernel(cldag_node *node, uint64_t number);

/* Enters a run in which only one slot was measured. */
void enter_slot(const struct costs *costs, const struct machine *machine, struct book *book,
                size_t slot, struct measurement found);

/* Fills the book as if the whole node had always taken so long on that device's model. */
void scene_time(struct scene *scene, const cldag_node *node, uint32_t device, double seconds);

/* The same for its link to the host, both ways. */
void scene_link(struct scene *scene, uint32_t device, double bytes_per_second);

/* The plan of a first run, verified. */
const struct plan *scene_plan(const struct scene *scene);

/* The plan of a later run on one device, plus one, or with 0 on all. */
const struct plan *scene_steady_plan(const struct scene *scene, uint32_t lone_device);

double scene_predict(const struct scene *scene, const struct plan *plan);

/* The fraction of a node's work-items that one execution of it gives to a device. */
double share_of(const struct plan *plan, const cldag_node *node, uint32_t device);

/* The bytes copied into stores of one kind, inside loops (once) or outside them. */
int64_t bytes_into(const struct plan *plan, enum store_kind kind, bool in_loops);

#endif
