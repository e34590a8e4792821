/* What main.c needs from a runtime. Each program links one. Failures come with a complaint. */
#ifndef BENCH_TASKS_RUNTIME_H
#define BENCH_TASKS_RUNTIME_H

#include "../settle.h"
#include "workload.h"

/* Opens the devices of CLDAG_DEVICES, and builds the kernels. Close it only if it succeeds. */
bool runtime_open(void);
void runtime_close(void);

struct warm_up runtime_warm_up(void);

/* Takes the values, and gets ready to run the tasks. Whether or not it succeeds, unload it, which
 * brings the values back. One workload is loaded at a time. */
bool runtime_load(struct workload *workload);
bool runtime_unload(struct workload *workload);

/* Runs all the tasks of the loaded workload, and waits for them. */
bool runtime_run(void *workload);

#endif
