/* The seeds that a test program plays: CLDAG_TEST_SEEDS of them, from CLDAG_TEST_SEED on. */
#ifndef CLDAG_TESTS_RANDOM_SEEDS_H
#define CLDAG_TESTS_RANDOM_SEEDS_H

enum { USUAL_SEEDS = 240 }; /* of the cases that are run without merging */

struct seeds {
    int first, end;
    bool is_full; /* they include the usual ones, which take every path */
};

struct seeds seeds_chosen(int default_count);

/* The number in a variable of the environment, if it is set. */
int seeds_number_in(const char *variable, int otherwise);

/* Names a seed in Check's report, should the process die while playing it. */
void seeds_mark(int seed);

/* Prints the line that campaign.sh sums. */
void seeds_report(int cases, int verified_plans, int refused_plans, int runs);

#endif
