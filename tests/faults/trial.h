/* One life of a context under a fault. It must end in a clear error or a right result. After an
 * error, the data must be sound and a second try must work. In the end nothing may be left. */
#ifndef CLDAG_TESTS_FAULTS_TRIAL_H
#define CLDAG_TESTS_FAULTS_TRIAL_H

#include "faults/host.h"
#include "faults/works.h"
#include "layer/layer.h"

#include <check.h>

enum stage { STAGE_CONTEXT, STAGE_PROGRAM, STAGE_BIAS, STAGE_GRAPH, STAGE_RUN, STAGE_RERUN };

struct scenario {
    const char *name;
    enum stage first, last; /* the fault is set before the first, and holds while all is freed */
    work_function *work;
    const char *devices, *link, *memory_limit;
    const char
        *check; /* CLDAG_CHECK, or NULL for 0: the guard makes more calls than all the rest */
    const char *pocl_devices; /* with two, an error must name the right one */
    const char *platform;     /* a name to fake */
    unsigned guise;
    bool is_started;                     /* by cldag_start, with a progress function */
    bool is_cold;                        /* its cache is emptied before each trial */
    unsigned paths, lowerings, mergings; /* that its plan must take */
};

struct fault {
    struct layer_faults layer;
    struct host_faults host;
    size_t cancelling_enqueue; /* from 1 */
};

enum verdict { FAULT_NOT_REACHED, FAULT_ABSORBED, FAULT_REPORTED, VERDICTS };

/* A case for the tests that make trials of a scenario. */
TCase *trial_case(const struct scenario *scenario);

/* Sets the process up, and makes trials without a fault until its caches are warm. */
void trial_prepare(const struct scenario *scenario);

/* Leaves all memory readable, for a leak checker. */
void trial_end(void);

/* `label` goes into the message of a failed assertion. */
enum verdict trial_make(const struct scenario *scenario, struct fault fault, const char *label);

#endif
