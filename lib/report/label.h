/* What reports call nodes, buffers, commands and lanes. */
#ifndef CLDAG_REPORT_LABEL_H
#define CLDAG_REPORT_LABEL_H

#include "graph/name.h"
#include "plan/span.h"

/* Its name, or else its number. */
struct plain buffer_label(const struct buffer *buffer);

/* The buffer that an upload, a download, a fill, a copy or a reduction is about; else NULL. */
const struct buffer *node_subject(const cldag_node *node);

/* Its kind, and a subject that is called so. */
struct plain node_subject_label(const cldag_node *node, const char *subject);

/* Its kernel, or else its kind. */
struct plain node_kind_label(const cldag_node *node);

/* Its name, or else that, with its subject's name. So like nodes have one label. */
struct plain node_label(const cldag_node *node);

/* The node whose own work an instruction is, or NULL for a copy that only brings data to one. */
const cldag_node *instruction_node(const struct plan *plan, const struct instruction *instruction);

/* That node's label, or else which buffer it moves. A merged launch lists its members. */
struct plain instruction_label(const struct plan *plan, const struct instruction *instruction);

enum activity {
    ACTIVITY_KERNEL,
    ACTIVITY_COPY,
    ACTIVITY_CALL,
    ACTIVITY_MESSAGE,
    ACTIVITY_UPKEEP,
    ACTIVITIES
};

static inline bool activity_moves_data(enum activity activity)
{
    return activity == ACTIVITY_COPY || activity == ACTIVITY_MESSAGE;
}

enum activity instruction_activity(const struct instruction *instruction);
enum activity span_activity(const struct plan *plan, const struct time_span *span);

/* A place is a device, or the host. */
enum { HOST_PLACE = DEVICE_LIMIT };

/* The lane of the runs themselves, which is no plan's. */
enum { LANE_RUNS = DEVICE_LIMIT * LANES_PER_DEVICE };

/* Of a copy, a zeroing or a message. */
struct passage {
    uint32_t from, to; /* places */
    int64_t bytes;
};
struct passage instruction_passage(const struct plan *plan, const struct instruction *instruction);

/* Those that this process can time. */
device_set own_devices(const struct machine *machine);

static inline uint32_t place_lane(uint32_t place, uint32_t role)
{
    return lane_of(place == HOST_PLACE ? 0 : place, role);
}

uint32_t lane_place(uint32_t lane);
struct plain place_label(uint32_t place);
struct plain lane_label(uint32_t lane);

#endif
