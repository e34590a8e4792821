/* Counts and poisons the allocations and threads of the code that is linked into the program, and
 * fails one on request. Drivers and other shared libraries are left alone. Makefile.inc has the
 * linker's flags.
 */
#ifndef CLDAG_TESTS_FAULTS_HOST_H
#define CLDAG_TESTS_FAULTS_HOST_H

#include <stddef.h>

/* Each counts from 1, from when it is set. */
struct host_faults {
    size_t failing_allocation, failing_thread;
};

void host_set_faults(struct host_faults new_faults);
bool host_has_failed(void);

size_t host_live_allocations(void);
size_t host_live_threads(void);

/* Allocations that were freed while a command that the layer saw could still touch them. */
size_t host_early_frees(void);

#endif
