/* Times every command of one thread of an observed run, on the host's clock. Each function accepts
 * NULL, for a run that nobody observes, and then does nothing. */
#ifndef CLDAG_RUN_WITNESS_H
#define CLDAG_RUN_WITNESS_H

#include "plan/span.h"
#include "run/lane.h"

struct witness;

/* On failure too, the caller calls witness_close. */
cldag_status witness_open(struct observer *observer, const struct lane *lanes, uint32_t lane_count,
                          struct witness **made);

/* Hands over what is left, and frees it. Nothing may be in flight. */
void witness_close(struct witness *witness);

/* Whether an instruction of a queue needs a timed event. A barrier's would have no times. */
static inline bool witness_wants(const struct witness *witness,
                                 const struct instruction *instruction)
{
    return witness && (instruction->operation == OP_LAUNCH || instruction->operation == OP_COPY);
}

/* Takes references of its own to the probe's events. Any time from the span's start until just
 * before the submission went on checking footprints. */
cldag_status witness_command(struct witness *witness, struct time_span span, int64_t submitted,
                             const struct probe *probe);

/* For a copier's next job, which fills in the span that this gives. Or for a message, which lasts
 * until it is seen to be done. */
struct time_span *witness_job(struct witness *witness, struct time_span span);

/* Something that the thread did itself, and that ends now. */
void witness_deed(struct witness *witness, struct time_span span);

/* Reads the times of a lane's commands up to `serial`, which have ended. It must come before other
 * threads hear of that, so that what they do next is sure to show later. */
void witness_collect(struct witness *witness, uint32_t lane, uint64_t serial);

#endif
