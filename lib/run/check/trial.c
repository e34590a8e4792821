#include "run/check/trial.h"

#include "opencl/inspect.h"

#include <string.h>

/* Values repeated to fill a word. The first two are far apart, so that a sum, a minimum and a
 * maximum all show them. Integers are small, since a kernel that strays may use one as an index. */
static const uint64_t *grounds_of(const struct plan_buffer *buffer)
{
    static const uint64_t grounds[][GROUNDS] = {
        [0] = {0, 0x4141414141414141, 0x0000000100000001},
        [CLDAG_CHAR] = {0, 0x7F7F7F7F7F7F7F7F, 0x0101010101010101},
        [CLDAG_UCHAR] = {0, 0xFFFFFFFFFFFFFFFF, 0x0101010101010101},
        [CLDAG_SHORT] = {0, 0x00FF00FF00FF00FF, 0x0001000100010001},
        [CLDAG_USHORT] = {0, 0x00FF00FF00FF00FF, 0x0001000100010001},
        [CLDAG_INT] = {0, 0x000000FF000000FF, 0x0000000100000001},
        [CLDAG_UINT] = {0, 0x000000FF000000FF, 0x0000000100000001},
        [CLDAG_LONG] = {0, 0xFF, 1},
        [CLDAG_ULONG] = {0, 0xFF, 1},
        /* -100 and 233; -10^12 and 10^13; -10^23 and 10^24 */
        [CLDAG_HALF] = {0xD640D640D640D640, 0x5B495B495B495B49, 0x3C003C003C003C00},
        [CLDAG_FLOAT] = {0xD3682C35D3682C35, 0x552E4B1B552E4B1B, 0x3F8000003F800000},
        [CLDAG_DOUBLE] = {0xC4B52D02C7E14AF6, 0x44EA784379D99DB4, 0x3FF0000000000000},
    };
    return grounds[buffer->scalar_type];
}

/* A word of negative zeros, which any addition changes; 0 for a type that has none. */
static uint64_t zeros_of(const struct plan_buffer *buffer)
{
    static const uint64_t zeros[] = {[CLDAG_HALF] = 0x8000800080008000,
                                     [CLDAG_FLOAT] = 0x8000000080000000,
                                     [CLDAG_DOUBLE] = 0x8000000000000000};
    return zeros[buffer->scalar_type];
}

bool trial_may_add_floats(const struct trial *trial)
{
    ARRAY_EACH (const struct stand_in, stand_in, &trial->stand_ins)
        ARRAY_EACH (const struct region, region, &stand_in->regions)
            if (region->value == ROLE_OUTPUT && zeros_of(stand_in_buffer(trial, stand_in)))
                return true;
    return false;
}

/* The lowest bit of each number in a word of the high ground. The ones stay exact. */
static uint64_t grain_of(const struct trial *trial, const struct stand_in *stand_in)
{
    const struct plan_buffer *const buffer = stand_in_buffer(trial, stand_in);
    const size_t size = buffer->scalar_type ? buffer->element_size : 1;
    return trial->other == GROUND_HIGH ? UINT64_MAX / (UINT64_MAX >> (64 - 8 * size)) : 0;
}

int64_t trial_watched_bytes(const struct trial *trial)
{
    int64_t bytes = 0;
    ARRAY_EACH (const struct stand_in, stand_in, &trial->stand_ins)
        bytes += stand_in->watched.end - stand_in->watched.begin;
    return bytes;
}

/* `pattern` is in bytes of the buffer. */
static cldag_status inspect(const struct trial *trial, const struct stand_in *stand_in,
                            int64_t turn, enum inspection_step step, struct stride_pattern pattern)
{
    const struct allocation *const slab =
        bound_argument(trial->binding, &trial->launch, stand_in->position);
    const struct plan_buffer *const buffer = stand_in_buffer(trial, stand_in);
    const uint64_t *const grounds = grounds_of(buffer);
    const size_t origin = allocation_origin(&stand_in->copy);
    const size_t first_watched = (size_t)stand_in->watched.begin - origin;
    const struct inspection inspection = {.step = step,
                                          .slot = (size_t)(stand_in - trial->stand_ins.items),
                                          .offset = pattern.offset - origin,
                                          .run_bytes = pattern.run_bytes,
                                          .runs = pattern.runs,
                                          .planes = pattern.planes,
                                          .run_pitch = pattern.run_pitch,
                                          .plane_pitch = pattern.plane_pitch,
                                          .slab_shift = origin - allocation_origin(slab),
                                          .usual = trial->is_on_zeros ? zeros_of(buffer)
                                                                      : grounds[GROUND_LOW],
                                          .other = grounds[trial->other],
                                          .turn = first_watched + (size_t)max_i64(turn, 0),
                                          .grain = grain_of(trial, stand_in),
                                          .first_watched = first_watched,
                                          .element_size = buffer->element_size};
    return queue_inspect(
        &trial->runner->driver, lane_device(trial->launch.lane), trial->queue,
        (struct inspected){stand_in->copy.memory, slab->memory, trial->findings.memory},
        &inspection);
}

static enum inspection_step step_for(enum role role, bool is_after)
{
    if (is_after)
        return role == ROLE_INPUT ? INSPECT_COMPARE : INSPECT_DIGEST;
    return role == ROLE_OVERWRITTEN ? INSPECT_PAD : INSPECT_LOAD;
}

static cldag_status visit(const struct trial *trial, const struct stand_in *stand_in, int64_t turn,
                          bool is_after)
{
    const struct plan_buffer *const buffer = stand_in_buffer(trial, stand_in);
    const struct array_view view = array_view_of(&buffer->extent, buffer->element_size);
    const struct stride_pattern watched = {
        .offset = (size_t)stand_in->watched.begin,
        .run_bytes = (size_t)(stand_in->watched.end - stand_in->watched.begin),
        .runs = 1,
        .planes = 1};
    if (!is_after)
        TRY(inspect(trial, stand_in, turn, INSPECT_LAY, watched));
    ARRAY_EACH (const struct region, region, &stand_in->regions) {
        const enum inspection_step step = step_for((enum role)region->value, is_after);
        if (region->value != ROLE_NONE && (step != INSPECT_PAD || stand_in->may_be_padded))
            TRY(inspect(trial, stand_in, turn, step,
                        stride_pattern_of(&view, &view, &region->box)));
    }
    return is_after ? inspect(trial, stand_in, turn, INSPECT_SCAN, watched) : CLDAG_OK;
}

static cldag_status visit_all(const struct trial *trial, int64_t turn, bool is_after)
{
    ARRAY_EACH (const struct stand_in, stand_in, &trial->stand_ins) {
        TRY(visit(trial, stand_in, turn, is_after));
        turn -= stand_in->watched.end - stand_in->watched.begin;
    }
    return CLDAG_OK;
}

cldag_status trial_run(struct trial *trial, int64_t turn)
{
    struct driver *const driver = &trial->runner->driver;
    const uint32_t device = lane_device(trial->launch.lane);
    const struct submission submission = {.queue = trial->queue};
    const struct stride_pattern all = {0, allocation_size(&trial->findings), 1, 1, 0, 0};
    const struct endpoint on_host = {nullptr, (char *)trial->found, all};
    const struct endpoint on_device = {trial->findings.memory, nullptr, all};
    memset(trial->found, (int)(NO_CHANGE & UINT8_MAX), all.run_bytes);
    TRY(queue_copy(driver, device, &submission, &on_host, &on_device));
    TRY(visit_all(trial, turn, false));
    TRY(command_launch_alone(trial->binding, &trial->launch, trial->arguments, trial->iterations,
                             &submission));
    TRY(visit_all(trial, turn, true));
    TRY(queue_copy(driver, device, &submission, &on_device, &on_host));
    return queue_finish(trial->queue);
}
