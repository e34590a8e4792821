/* These run on any thread, so they report failures through the run. */
#include "random/player.h"

#include <string.h>

int player_call_host(void *user, void *const *arguments)
{
    const struct callee *const callee = user;
    const struct case_launch *const launch = &callee->node->launch;
    unsigned char *const data[OPERANDS] = {arguments[0], arguments[1], arguments[2]};
    unsigned value;
    memcpy(&value, arguments[OPERANDS], sizeof value);
    const struct item item = case_launch_item(launch, 0, value);
    item_run(&launch->table, data, &item);
    callee->player->calls = stir(callee->player->calls, value + (unsigned)launch->table.salt);
    return 0;
}

int player_call_native(void *user, const cldag_native *native)
{
    const struct callee *const callee = user;
    const struct case_move *const move = &callee->node->move;
    const struct case_buffer *const to = &callee->player->script->buffers[move->to];
    const struct case_buffer *const from = &callee->player->script->buffers[move->from];
    const int run = move->to_box.size[to->dimensions - 1];
    for (int i = 0; i < case_box_volume(&move->to_box); i += run) {
        const cl_int status =
            clEnqueueCopyBuffer(native->queue, native->memory[1], native->memory[0],
                                (size_t)case_box_byte(from, &move->from_box, i),
                                (size_t)case_box_byte(to, &move->to_box, i),
                                (size_t)run * (size_t)to->element_size, 0, nullptr, nullptr);
        if (status != CL_SUCCESS)
            return status;
    }
    return clEnqueueFillBuffer(native->queue, native->memory[0], native->values[2], 1,
                               (size_t)case_box_byte(to, &move->to_box, 0), 1, 0, nullptr, nullptr);
}
