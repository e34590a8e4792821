/* Decides which launches are tried against their footprints first; see docs/checking.md. */
#ifndef CLDAG_RUN_CHECK_CHECKER_H
#define CLDAG_RUN_CHECK_CHECKER_H

#include "base/numbering.h"
#include "opencl/queue.h"
#include "plan/plan.h"

#include <pthread.h>

struct runner;
struct binding;

enum check_mode { CHECK_GUARD, CHECK_NONE, CHECK_ALL };

struct checker {
    enum check_mode mode;
    /* The guard holds it throughout, so no other part of a node starts before the verdict. */
    pthread_mutex_t lock;
    struct numbering subjects;
    ARRAY(uint64_t) counts; /* for each subject */

    /* The latest verdict against a launch, which holds for the rest of its run. */
    uint64_t failed_run, failed_variant;
    struct error failure;
};

void checker_init(struct checker *checker);
void checker_close(struct checker *checker);

/* Whether an instruction may ever be due. */
bool checker_covers(const struct checker *checker, const struct plan *plan,
                    const struct instruction *instruction);

/* For each execution of such a launch: whether to check some member of it. For the guard, once that
 * is false it stays so. */
cldag_status checker_is_due(struct checker *checker, const struct plan *plan,
                            const struct instruction *launch, bool *is_due);

/* Checks a member of a launch that is due, just before it is submitted. That waits for everything
 * that its device has been sent. */
cldag_status checker_try(struct runner *runner, const struct binding *binding,
                         const struct instruction *member, const uint64_t *iterations,
                         const struct submission *submission);

#endif
