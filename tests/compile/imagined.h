/* Graphs and machines that exist only as data, and questions about their plans. */
#ifndef CLDAG_TESTS_IMAGINED_H
#define CLDAG_TESTS_IMAGINED_H

#include "compile/compile.h"
#include "support/suite.h"

/* Alike GPUs of 80 GiB, each in a context of its own. */
struct machine imagined_gpus(uint32_t count, enum split_mode split);

/* Puts all the devices in one context, linked by wait lists. */
void share_one_context(struct machine *machine);

/* These live until the test's process ends. Buffers hold floats. */
cldag_buffer *imagined_buffer(cldag_shape shape);
struct graph *imagined_graph(void);

/* Adds a kernel whose parameters are the buffers given. */
#define ADD_KERNEL(graph, range, ...)                                                              \
    add_kernel(graph, range, (const cldag_arg[]){__VA_ARGS__},                                     \
               sizeof((const cldag_arg[]){__VA_ARGS__}) / sizeof(cldag_arg))
cldag_node *add_kernel(struct graph *graph, cldag_range range, const cldag_arg *arguments,
                       size_t count);

/* Each buffer has a host array of its own, which nothing reads. */
cldag_node *add_upload(struct graph *graph, cldag_buffer *buffer);
cldag_node *add_download(struct graph *graph, cldag_buffer *buffer);
cldag_node *add_repeat(struct graph *graph, struct graph *body, uint64_t times);
cldag_node *add_host(struct graph *graph, cldag_arg argument);

/* With one buffer twice, it is planned as any other reduction is. */
cldag_node *add_dot(struct graph *graph, cldag_buffer *result, cldag_buffer *a, cldag_buffer *b);

/* With a limit of 1, an if. */
cldag_node *add_while(struct graph *graph, cldag_buffer *tested, struct graph *body,
                      uint64_t limit);
cldag_node *pinned(cldag_node *node, uint32_t device);

/* Only compiles. */
const struct plan *plan_with(const struct graph *graph, const struct machine *machine,
                             struct compile_options options);

/* Compiles and verifies a graph, and leaves its buffers' data where the plan would. */
const struct plan *plan_of(const struct graph *graph, const struct machine *machine);

enum { ANY_DEVICE = DEVICE_LIMIT };

/* A node's `nth` instruction of one operation on a device, from 0; NO_INDEX if it has fewer. */
uint32_t find_instruction(const struct plan *plan, const cldag_node *node, enum operation operation,
                          uint32_t device, uint32_t nth);
uint32_t count_instructions(const struct plan *plan, const cldag_node *node,
                            enum operation operation, uint32_t device);
uint32_t first_launch(const struct plan *plan, const cldag_node *node, uint32_t device);
/* A bit for each device. */
uint64_t launch_devices(const struct plan *plan, const cldag_node *node);

/* Whether lane order and waits make an instruction end before a later one starts, in one pass. */
bool precedes(const struct plan *plan, uint32_t earlier, uint32_t later);
bool are_concurrent(const struct plan *plan, uint32_t a, uint32_t b);

/* The bytes that go from one device to another, inside loops (once) or outside them. */
int64_t bytes_exchanged(const struct plan *plan, bool in_loops);

/* The rows of a buffer that a device holds; NULL if none. */
const struct store *slab_of(const struct plan *plan, const cldag_buffer *buffer, uint32_t device);

#endif
