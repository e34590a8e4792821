/* Transfers of part of a table, fills and copies. */
#include "trial.h"

static const float filling = 7;

struct transfer {
    bool is_upload, is_column;
};

/* A box is all but the table's border, and keeps its pitch on the host. A column is packed. */
struct part {
    size_t top, left, rows, columns, host_pitch;
};

static struct part part_of(const struct trial *trial)
{
    const struct transfer *transfer = trial->feature->details;
    const size_t side = trial->side, rows = side * side;
    return transfer->is_column ? (struct part){0, side / 2, rows, 1, sizeof(float)}
                               : (struct part){1, 1, rows - 2, side - 2, side * sizeof(float)};
}

static void build_transfer(struct trial *trial)
{
    const struct transfer *transfer = trial->feature->details;
    const struct part part = part_of(trial);
    const cldag_box box =
        cldag_box_of(CLDAG_AT(part.top, part.left), CLDAG_SHAPE(part.rows, part.columns));
    if (transfer->is_upload)
        cldag_add_upload_box(trial->timed, trial->buffers[OUTPUT], box, trial->input,
                             part.host_pitch, 0);
    else
        cldag_add_download_box(trial->timed, trial->buffers[INPUT], box, trial->result,
                               part.host_pitch, 0);
}

static void enqueue_transfer(struct trial *trial)
{
    const struct transfer *transfer = trial->feature->details;
    const struct part part = part_of(trial);
    const size_t origin[] = {part.left * sizeof(float), part.top, 0}, host_origin[3] = {};
    const size_t region[] = {part.columns * sizeof(float), part.rows, 1};
    const size_t pitch = trial->side * sizeof(float);
    cl_command_queue queue = trial->plain->queue;
    const cl_int error =
        transfer->is_upload
            ? clEnqueueWriteBufferRect(queue, trial->memory[OUTPUT], CL_FALSE, origin, host_origin,
                                       region, pitch, 0, part.host_pitch, 0, trial->input, 0,
                                       nullptr, nullptr)
            : clEnqueueReadBufferRect(queue, trial->memory[INPUT], CL_FALSE, origin, host_origin,
                                      region, pitch, 0, part.host_pitch, 0, trial->result, 0,
                                      nullptr, nullptr);
    plain_note(trial->plain, error, "transfer a box");
}

static void build_fill(struct trial *trial)
{
    cldag_add_fill(trial->timed, trial->buffers[OUTPUT], cldag_float(filling));
}

static void enqueue_fill(struct trial *trial)
{
    trial_fill(trial, OUTPUT, filling);
}

static void build_copy(struct trial *trial)
{
    cldag_add_copy(trial->timed, trial->buffers[OUTPUT], trial->buffers[INPUT]);
}

static void enqueue_copy(struct trial *trial)
{
    plain_note(trial->plain,
               clEnqueueCopyBuffer(trial->plain->queue, trial->memory[INPUT], trial->memory[OUTPUT],
                                   0, 0, trial_bytes(trial), 0, nullptr, nullptr),
               "copy");
}

#define TRANSFER(is_upload, is_column)                                                             \
    .build = build_transfer, .enqueue = enqueue_transfer, .layout = TABLE,                         \
    .details = &(const struct transfer){is_upload, is_column}, .ends_on_host = !(is_upload)

const struct feature transfer_features[] = {
    {"box_up", TRANSFER(true, false)},
    {"box_down", TRANSFER(false, false)},
    {"column_up", TRANSFER(true, true)},
    {"column_down", TRANSFER(false, true)},
    {"fill", build_fill, .enqueue = enqueue_fill},
    {"copy", build_copy, .enqueue = enqueue_copy},
    {},
};
