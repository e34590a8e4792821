#include "random/shrink.h"

#include "base/integer.h"
#include "random/draw.h"

static int largest_buffer(const struct random_case *script)
{
    int largest = 0;
    for (int i = 0; i < script->buffer_count; i++)
        largest = (int)max_i64(largest, case_buffer_bytes(&script->buffers[i]));
    return largest;
}

/* More blocks would only take longer. */
void shrink_blocks(struct machine *machine, const struct random_case *script)
{
    enum { MOST_BLOCKS = 100 };
    uint64_t state = (uint64_t)script->seed << 16 | 1;
    machine->block_bytes =
        max_i64(DRAW_FROM(&state, 16, 64, 64, 100, 1024), largest_buffer(script) / MOST_BLOCKS);
    machine->copiers = (uint32_t)draw(&state, 1, COPIER_LIMIT);
}

void shrink_memory(struct machine *machine, const struct random_case *script)
{
    uint64_t state = (uint64_t)script->seed << 16 | 2;
    const uint64_t eighth = (uint64_t)largest_buffer(script) / 8;
    const uint64_t bytes = SPARE_BYTES + eighth * (uint64_t)draw(&state, 6, 22);
    const uint64_t largest =
        one_in(&state, 3) ? SPARE_BYTES + eighth * (uint64_t)draw(&state, 4, 12) : bytes;
    for (uint32_t i = 0; i < machine->device_count; i++) {
        machine->devices[i].memory_bytes = one_in(&state, 4) ? 4 * bytes : bytes;
        machine->devices[i].largest_allocation = largest;
    }
    /* The user's own memory is there already. */
    for (int i = 0; i < script->buffer_count; i++)
        if (script->buffers[i].is_wrapped)
            machine->devices[0].memory_bytes += (uint64_t)case_buffer_bytes(&script->buffers[i]);
    machine->pinnable_bytes = one_in(&state, 2) ? 4 * bytes : 0;
}
