/* Sends every plan that a test program compiles through the verifier, including those that the
 * library makes for itself. The program is linked with --wrap=compile, and a plan that is not
 * sound makes the compilation fail. */
#ifndef CLDAG_TESTS_RANDOM_JUDGE_H
#define CLDAG_TESTS_RANDOM_JUDGE_H

#include "random/paths.h"

struct tally {
    int plans;
    int refusals;       /* for lack of memory */
    int repeated_plans; /* for a graph that is known to run again and again */
    unsigned paths;
    int lowerings[LOWERINGS]; /* the plans that take each */
    int mergings[MERGINGS];
};

/* Of this process so far. Read it only while no run is under way. */
const struct tally *judge_tally(void);

/* seeds_report, with the plans so far. */
void judge_report(int cases, int runs);

/* Fails unless these paths were taken, each of these lowerings by `least` plans, and at most a
 * third of the plans were refused. */
void judge_require(unsigned paths, unsigned lowerings, int least);

/* Fails unless each of these kinds of merge was in `least` plans. */
void judge_require_mergings(unsigned mergings, int least);

#endif
