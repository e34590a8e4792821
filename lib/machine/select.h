/* Chooses among the physical devices by a selector such as "gpu:0/4,cpu". */
#ifndef CLDAG_MACHINE_SELECT_H
#define CLDAG_MACHINE_SELECT_H

#include "machine/machine.h"

struct candidate_device {
    struct device device;
    uint32_t platform;
};

struct selection {
    uint32_t count;
    struct choice {
        uint32_t candidate;
        uint32_t logical_devices;
    } choices[OWN_DEVICE_LIMIT];
};

/* A NULL selector takes the default. There is at least one candidate, and on success at least one
 * choice, with at most OWN_DEVICE_LIMIT logical devices in all. */
cldag_status select_devices(const char *selector, const struct candidate_device *candidates,
                            uint32_t count, struct selection *selection);

enum { SELECTOR_SIZE = sizeof "all:4294967295" };

/* Writes a selector that chooses this candidate and no other. */
void select_spell(const struct candidate_device *candidates, uint32_t candidate,
                  char selector[SELECTOR_SIZE]);

/* One process's place among those that share a host. */
struct share {
    uint32_t index, count;
};

/* Leaves a process its own choices. If there are fewer of those than processes, it leaves one, and
 * gives the place among those that use that. */
struct share selection_share_out(struct selection *selection, struct share place);

#endif
