#ifndef CLDAG_RUN_CHECK_VERDICT_H
#define CLDAG_RUN_CHECK_VERDICT_H

#include "run/check/trial.h"

/* Runs an open trial on each ground. It fails, naming the argument and the element, if the items
 * change what they did not declare, or if their results depend on the ground. `seconds` is the time
 * of one run that had nothing to build. */
cldag_status trial_judge(struct trial *trial, double *seconds);

#endif
