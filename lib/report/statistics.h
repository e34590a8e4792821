/* Sums over runs. Nodes with one label make one group, so a graph's size hardly matters. */
#ifndef CLDAG_REPORT_STATISTICS_H
#define CLDAG_REPORT_STATISTICS_H

#include "base/numbering.h"
#include "report/recording.h"

#include <stdio.h>

struct group {
    struct plain label;
    enum activity activity;
    uint64_t graph;    /* of its first node, or 0 for copies that only bring data */
    uint32_t position; /* likewise */
    bool has_others;
    uint64_t executions; /* of commands, and of the members of merged ones */
    double nanoseconds;
    device_set devices;
    double *items; /* that each device launched */
};

enum verdict { NOT_SPLIT, NOT_MERGED };

/* The time of a group's launches that had one reason. */
struct finding {
    enum verdict verdict;
    const char *reason;
    uint32_t group;
    double nanoseconds;
};

/* All zeros is that of no runs. */
struct statistics {
    uint64_t runs, failed_runs, replays, commands;
    int64_t preparing; /* nanoseconds */
    struct times times, replay_times;
    uint64_t bytes_in[DEVICE_LIMIT], bytes_out[DEVICE_LIMIT];
    uint64_t peak_bytes[OWN_DEVICE_LIMIT]; /* by own_slot */
    uint64_t merged_launches, merged_members;
    ARRAY(struct group) groups;
    ARRAY(struct finding) findings;
    struct numbering group_numbers, finding_numbers;
};

cldag_status statistics_add(struct statistics *statistics, const struct machine *machine,
                            const struct recording *recording);
void statistics_free(struct statistics *statistics);

/* Writes the table. It sorts the findings, so nothing can be added afterwards. */
void statistics_write(struct statistics *statistics, const struct machine *machine, FILE *file);

#endif
