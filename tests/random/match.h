/* One case, played on devices and in the serial model. Any difference fails the test. */
#ifndef CLDAG_TESTS_RANDOM_MATCH_H
#define CLDAG_TESTS_RANDOM_MATCH_H

#include "random/guise.h"
#include "random/model.h"
#include "random/player.h"

struct match {
    cldag_context *context;
    unsigned guise;
    struct random_case script;
    struct model model;
    struct player player;
    cldag_graph *squatter; /* or NULL */
};

struct match *match_open(cldag_context *context, cldag_program *program, int seed, unsigned guise);
void match_step(struct match *match, int number);
void match_close(struct match *match);

/* Plays every `stride`th seed from `first` on, and gives their number. */
int match_seeds(cldag_context *context, unsigned guise, int first, int end, int stride);

/* Of this process so far. */
struct match_tally {
    int runs;      /* of the cases' graphs, less those that were refused */
    int evictions; /* of slabs, between runs */
};
const struct match_tally *match_tally(void);

#endif
