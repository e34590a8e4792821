/* A variable names one file, but a process may have several contexts. So the second gets
 * "trace.2.json" for "trace.json", and so on. Among ranks, each adds its own, as in
 * "trace.rank1.json". One thread at a time may call these. */
#ifndef CLDAG_API_REPORT_FILE_H
#define CLDAG_API_REPORT_FILE_H

#include "base/error.h"
#include "machine/machine.h"

/* All zeros is none. */
struct numbered_file {
    cldag_report_kind kind;
    uint64_t number; /* from 1; 0 for a pipe or a device, which all contexts share */
    char *path;      /* the caller frees it */
};

cldag_status numbered_file_take(struct numbered_file *file, cldag_report_kind kind,
                                const char *path, const struct machine *machine);

/* Lets the next context have the file, unless a later one is out already. */
void numbered_file_give_back(const struct numbered_file *file);

#endif
