#include "churn.h"

#include "../examples/common/complain.h"
#include "../examples/common/timing.h"

#include <math.h>
#include <stdlib.h>

const char churn_source[] = {
#embed "bench/churn.cl" suffix(, 0)
};

enum { TIMED_BATCHES = 3, FIRST_GUESS = 1000, CORRECTIONS = 3 };

/* Launches that are shorter go in batches of this length, to hide the time that waiting takes. */
static const double batch_seconds = 0.005;

struct map map_then(struct map first, struct map second)
{
    return (struct map){first.scale * second.scale, first.offset * second.scale + second.offset};
}

struct map map_repeated(struct map map, size_t times)
{
    struct map result = MAP_IDENTITY;
    for (; times > 0; times /= 2, map = map_then(map, map))
        if (times % 2 == 1)
            result = map_then(result, map);
    return result;
}

struct map churn_map(uint32_t step, uint32_t rounds)
{
    return map_then((struct map){1, step}, map_repeated((struct map){CHURN_FACTOR, 1}, rounds));
}

uint32_t *churn_values_new(size_t count)
{
    uint32_t *values = malloc(count * sizeof *values);
    if (!values)
        complain("out of memory");
    for (size_t i = 0; values && i < count; i++)
        values[i] = (uint32_t)i;
    return values;
}

bool churn_check(const uint32_t *values, size_t count, struct map map)
{
    for (size_t i = 0; i < count; i++)
        if (values[i] != (uint32_t)i * map.scale + map.offset)
            return complain("element %zu of the result is wrong", i);
    return true;
}

cldag_node *churn_add(cldag_graph *graph, cldag_program *program, cldag_buffer *buffer,
                      size_t count, uint32_t step, uint32_t rounds)
{
    return cldag_add_kernel(graph, program, "churn", CLDAG_RANGE(count),
                            cldag_inout(buffer, "[x]", "[x]"), cldag_uint(step), cldag_uint(rounds),
                            cldag_uint(CHURN_FACTOR));
}

cl_kernel churn_kernel(struct plain *plain, cl_mem buffer, uint32_t step, uint32_t rounds)
{
    const uint32_t factor = CHURN_FACTOR;
    const struct plain_arg arguments[] = {{sizeof(cl_mem), &buffer},
                                          {sizeof step, &step},
                                          {sizeof rounds, &rounds},
                                          {sizeof factor, &factor},
                                          {}};
    return plain_kernel(plain, "churn", arguments);
}

struct batch {
    struct plain *plain;
    cl_kernel kernel;
    size_t count, length, launches;
};

static bool run_batch(void *user)
{
    struct batch *batch = user;
    for (size_t i = 0; i < batch->length; i++, batch->launches++)
        plain_launch(batch->plain, batch->kernel, 1, &batch->count, &(size_t){CHURN_GROUP});
    return plain_finish(batch->plain);
}

bool churn_time(struct plain *plain, size_t count, uint32_t rounds, double *seconds)
{
    uint32_t *values = churn_values_new(count);
    if (!values)
        return false;
    cl_mem buffer = plain_buffer(plain, count * sizeof *values);
    plain_write(plain, buffer, count * sizeof *values, values);
    struct batch batch = {plain, churn_kernel(plain, buffer, 0, rounds), count, 1, 0};
    const struct job job = {.run = run_batch, .user = &batch};

    bool right = time_job(job, 1, seconds);
    if (right) {
        batch.length = (size_t)ceil(batch_seconds / *seconds);
        right = time_job(job, TIMED_BATCHES, seconds);
        *seconds /= (double)batch.length;
        plain_read(plain, buffer, count * sizeof *values, values);
    }
    right = right && plain_finish(plain) &&
            churn_check(values, count, map_repeated(churn_map(0, rounds), batch.launches));
    free(values);
    return right;
}

bool churn_calibrate(struct plain *plain, size_t count, double seconds, uint32_t *rounds)
{
    *rounds = FIRST_GUESS;
    for (size_t i = 0; i < CORRECTIONS; i++) {
        double taken = 0;
        if (!churn_time(plain, count, *rounds, &taken))
            return false;
        *rounds = (uint32_t)ceil(*rounds * seconds / taken);
    }
    return true;
}
