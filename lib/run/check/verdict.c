#include "run/check/verdict.h"

#include "base/clock.h"
#include "base/text.h"
#include "opencl/inspect.h"
#include "source/kernel.h"

#include <inttypes.h>

/* A kernel whose results vary by themselves passes so many with a chance of at most 2^-32. */
enum { CONFIRMATIONS = 16 };

enum slip { SLIP_WRITE, SLIP_READ };

static void write_items(struct text *text, const struct trial *trial)
{
    const struct box *const items = &trial->launch.box;
    const int dimensions = trial->binding->plan->tasks.items[trial->launch.task].dimensions;
    text_format(text, "the work-items with");
    for (int d = 0; d < dimensions; d++)
        text_format(text, "%s %c = %" PRId64 "..%" PRId64, d > 0 ? "," : "", "xyz"[d],
                    items->begin[d], items->end[d] - 1);
}

/* `byte` lies within the buffer. */
static enum role write_element(struct text *text, const struct trial *trial,
                               const struct stand_in *stand_in, int64_t byte)
{
    const struct plan_buffer *const buffer = stand_in_buffer(trial, stand_in);
    struct box element;
    int64_t rest = byte / (int64_t)buffer->element_size;
    for (int d = DIMENSIONS - 1; d >= 0; rest /= buffer->extent.end[d--]) {
        element.begin[d] = rest % buffer->extent.end[d];
        element.end[d] = element.begin[d] + 1;
    }
    text_format(text, "element ");
    for (int d = 0; d < buffer->dimensions; d++)
        text_format(text, "[%" PRId64 "]", element.begin[d]);
    return (enum role)region_map_max(&stand_in->roles, &element);
}

/* `place` counts from the first watched byte, or is negative if it is not known. */
static void write_slip(struct text *text, const struct trial *trial,
                       const struct stand_in *stand_in, enum slip slip, int64_t place)
{
    static const char *const remarks[] = {
        [ROLE_NONE] = ", which is outside their footprints",
        [ROLE_INPUT] = ", which their footprints only let them read",
        [ROLE_OUTPUT] = "",
        [ROLE_OVERWRITTEN] = " before they write it, or leave it unwritten; write every element, "
                             "or declare it with cldag_out"};
    const int64_t byte = stand_in->watched.begin + place;
    const int64_t size = plan_box_bytes(trial->binding->plan, stand_in->buffer,
                                        &stand_in_buffer(trial, stand_in)->extent);
    write_items(text, trial);
    text_format(text, slip == SLIP_WRITE ? " write " : " read ");
    if (place < 0)
        text_format(text, "outside their footprints");
    else if (byte < 0 || byte >= size)
        text_format(text, "%s of the buffer", byte < 0 ? "before the start" : "past the end");
    else
        text_format(text, "%s", remarks[write_element(text, trial, stand_in, byte)]);
}

static cldag_status accuse(const struct trial *trial, const struct stand_in *stand_in,
                           enum slip slip, int64_t place)
{
    struct text text = {};
    char *message;
    write_slip(&text, trial, stand_in, slip, place);
    TRY(text_finish(&text, &message));
    error_set(CLDAG_ERROR_FOOTPRINT, "%s", message);
    free(message);
    kernel_blame_argument(trial->binding->plan->tasks.items[trial->launch.task].kernel,
                          stand_in->position);
    return CLDAG_ERROR_FOOTPRINT;
}

/* Gives a digest of the outputs. */
static cldag_status run_on(struct trial *trial, int64_t turn, uint32_t *digest)
{
    TRY(trial_run(trial, turn));
    *digest = trial->found[0];
    for (size_t i = 0; i < trial->stand_ins.count; i++) {
        const uint32_t change = trial->found[1 + i];
        if (change != NO_CHANGE)
            return accuse(trial, &trial->stand_ins.items[i], SLIP_WRITE,
                          change == FAR_CHANGE ? -1 : (int64_t)change);
    }
    return CLDAG_OK;
}

/* The outputs have the digest `usual` on the low ground, and another on the other one. So somewhere
 * between, one more byte of the other changes them. */
static cldag_status trace_read(struct trial *trial, uint32_t usual)
{
    int64_t same = 0;
    int64_t different = trial_watched_bytes(trial);
    uint32_t digest;
    for (int confirmed = 0; confirmed < CONFIRMATIONS; confirmed++) {
        TRY(run_on(trial, same, &digest));
        if (digest != usual)
            return CLDAG_OK;
        TRY(run_on(trial, different, &digest));
        if (digest == usual)
            return CLDAG_OK;
        for (; different - same > 1; confirmed = -1) {
            const int64_t middle = same + (different - same) / 2;
            TRY(run_on(trial, middle, &digest));
            *(digest == usual ? &same : &different) = middle;
        }
    }
    const struct stand_in *stand_in = trial->stand_ins.items;
    for (; same >= stand_in->watched.end - stand_in->watched.begin; stand_in++)
        same -= stand_in->watched.end - stand_in->watched.begin;
    return accuse(trial, stand_in, SLIP_READ, same);
}

cldag_status trial_judge(struct trial *trial, double *seconds)
{
    uint32_t usual;
    uint32_t other;
    TRY(run_on(trial, 0, &usual));
    const enum ground last = trial->tries_ones ? GROUND_ONES : GROUND_HIGH;
    for (enum ground ground = GROUND_HIGH; ground <= last; ground++) {
        const int64_t began = clock_nanoseconds();
        trial->other = ground;
        TRY(run_on(trial, trial_watched_bytes(trial), &other));
        *seconds = (double)(clock_nanoseconds() - began) / NANOSECONDS_PER_SECOND;
        if (usual != other)
            TRY(trace_read(trial, usual));
    }
    trial->is_on_zeros = trial_may_add_floats(trial);
    return trial->is_on_zeros ? run_on(trial, 0, &other) : CLDAG_OK;
}
