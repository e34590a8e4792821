/* What the tests of merging share. Every context is opened through the strict layer. */
#ifndef CLDAG_TESTS_MERGE_FIXTURE_H
#define CLDAG_TESTS_MERGE_FIXTURE_H

#include "apps/fixture.h"

/* More work-items than any merged launch puts in one group. */
enum { WIDE = 4096 };

/* Has add(to, from, amount), and smooth(to, from), which sums an int's two neighbours. Each merged
 * form of them is a build, so tests keep to a few. */
extern const char merge_source[];

/* With CLDAG_MERGE at `mode`, and several devices always splitting. apps_close frees it. */
struct fixture merge_open(const char *mode, int devices, const char *source);

cldag_node *add_sum(const struct fixture *fixture, cldag_buffer *to, cldag_buffer *from,
                    size_t count, cldag_arg amount);

/* Downloads up to WIDE words by a graph of its own. They last until the next call. */
const int *read_words(const struct fixture *fixture, cldag_buffer *buffer);

/* Runs the fixture's graph, and asserts the numbers of its merged launches and of its others. */
#define ASSERT_LAUNCHES(fixture, merged, others) assert_launches(fixture, merged, others, __LINE__)
void assert_launches(const struct fixture *fixture, size_t merged, size_t others, int line);

size_t merged_launches(void);

#endif
