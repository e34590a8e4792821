#include "report/label.h"

#include <inttypes.h>
#include <string.h>

struct plain buffer_label(const struct buffer *buffer)
{
    if (buffer->is_temporary)
        return plain_of("partial results");
    const struct plain name = buffer_name(buffer);
    return *name.text ? name : plain_format("buffer %" PRIu64, buffer->number);
}

const struct buffer *node_subject(const cldag_node *node)
{
    if (node_is_transfer(node))
        return node->transfer.buffer;
    if (node->kind != NODE_FILL && node->kind != NODE_COPY && node->kind != NODE_REDUCE)
        return nullptr;
    struct argument *const *written = node->launch.arguments;
    while (!(*written)->buffer)
        written++;
    return (*written)->buffer;
}

struct plain node_subject_label(const cldag_node *node, const char *subject)
{
    const bool is_result = node->kind == NODE_COPY || node->kind == NODE_REDUCE;
    return plain_format("%s %s%s", node_kind_name(node->kind), is_result ? "to " : "", subject);
}

struct plain node_kind_label(const cldag_node *node)
{
    if (node->kind == NODE_NATIVE || node->kind == NODE_HOST)
        return plain_format("%s function", node_kind_name(node->kind));
    return plain_of(node->kind == NODE_KERNEL ? node->launch.kernel->name
                                              : node_kind_name(node->kind));
}

struct plain node_label(const cldag_node *node)
{
    const struct plain name = node_name(node);
    if (*name.text)
        return name;
    const struct plain subject = node_subject(node) ? buffer_name(node_subject(node)) : name;
    return *subject.text ? node_subject_label(node, subject.text) : node_kind_label(node);
}

const cldag_node *instruction_node(const struct plan *plan, const struct instruction *instruction)
{
    const struct task *const task = &plan->tasks.items[instruction->task];
    const enum activity activity = instruction_activity(instruction);
    const bool is_own =
        !activity_moves_data(activity) ||
        (activity == ACTIVITY_COPY && !task->is_helper && node_is_transfer(task->node));
    return is_own ? task->node : nullptr;
}

static struct plain merged_label(const struct plan *plan, const struct instruction *launch)
{
    enum { LISTED = 3, SEARCHED = 64 };
    const uint32_t count = member_count(plan, launch);
    struct plain labels[LISTED + 1];
    size_t distinct = 0;
    for (uint32_t i = 0; i < count && i < SEARCHED && distinct <= LISTED; i++) {
        labels[distinct] = node_label(plan->tasks.items[member_at(plan, launch, i).task].node);
        size_t equal = 0;
        while (strcmp(labels[equal].text, labels[distinct].text) != 0)
            equal++;
        distinct += equal == distinct;
    }
    struct plain list = {{}};
    for (size_t i = 0; i < distinct; i++)
        list = plain_format("%s%s%s", list.text, i > 0 ? " + " : "",
                            i < LISTED ? labels[i].text : "...");
    return plain_format("%s (%" PRIu32 " %s)", list.text, count,
                        launch_merge(plan, launch)->is_batch ? "batched" : "fused");
}

struct plain instruction_label(const struct plan *plan, const struct instruction *instruction)
{
    if (instruction->merge)
        return merged_label(plan, instruction);
    if (instruction_node(plan, instruction))
        return node_label(instruction_node(plan, instruction));
    const char *verb = instruction->operation == OP_SEND ? "send" : "receive";
    verb = lane_has_messages(instruction->lane) ? verb : "move";
    if (instruction->buffer == NO_INDEX)
        return plain_format("%s a signal", verb);
    const struct buffer *const buffer = plan->buffers.items[instruction->buffer].handle;
    const struct plain name = buffer->is_temporary ? buffer_label(buffer) : buffer_name(buffer);
    return plain_format("%s %s", verb, *name.text ? name.text : "data");
}

enum activity instruction_activity(const struct instruction *instruction)
{
    if (instruction->operation == OP_LAUNCH)
        return ACTIVITY_KERNEL;
    if (lane_has_messages(instruction->lane))
        return ACTIVITY_MESSAGE;
    return instruction->operation == OP_CALL ? ACTIVITY_CALL : ACTIVITY_COPY;
}

enum activity span_activity(const struct plan *plan, const struct time_span *span)
{
    return span->instruction == NO_INDEX
               ? ACTIVITY_UPKEEP
               : instruction_activity(&plan->instructions.items[span->instruction]);
}

static uint32_t store_place(const struct plan *plan, uint32_t store)
{
    return store_is_on_host(&plan->stores.items[store]) ? HOST_PLACE
                                                        : plan->stores.items[store].device;
}

struct passage instruction_passage(const struct plan *plan, const struct instruction *instruction)
{
    const uint32_t own = lane_device(instruction->lane);
    const int64_t bytes = instruction->buffer == NO_INDEX
                              ? 0
                              : plan_box_bytes(plan, instruction->buffer, &instruction->box);
    if (instruction->operation == OP_SEND)
        return (struct passage){own, instruction->to, bytes};
    if (instruction->operation == OP_RECEIVE)
        return (struct passage){instruction->from, own, bytes};
    return (struct passage){instruction->operation == OP_COPY ? store_place(plan, instruction->from)
                                                              : HOST_PLACE,
                            store_place(plan, instruction->to), bytes};
}

device_set own_devices(const struct machine *machine)
{
    device_set own = {};
    for (uint32_t device = 0; device < machine->device_count; device++)
        if (machine_owns(machine, device))
            device_set_add(&own, device);
    return own;
}

uint32_t lane_place(uint32_t lane)
{
    const bool is_hosts = lane == LANE_RUNS || lane == lane_of(0, LANE_CALLS);
    return is_hosts ? HOST_PLACE : lane_device(lane);
}

struct plain place_label(uint32_t place)
{
    return place == HOST_PLACE ? plain_of("host") : plain_format("device %" PRIu32, place);
}

struct plain lane_label(uint32_t lane)
{
    static const char *const names[] = {[LANE_COMPUTE] = "kernels",     [LANE_UPLOAD] = "copies in",
                                        [LANE_DOWNLOAD] = "copies out", [LANE_CONTROL] = "upkeep",
                                        [LANE_CALLS] = "functions",     [LANE_SEND] = "sends",
                                        [LANE_RECEIVE] = "receives"};
    const uint32_t role = lane % LANES_PER_DEVICE;
    if (lane == LANE_RUNS)
        return plain_of("runs");
    if (role >= LANE_OUTBOUND)
        return plain_format("staging out %" PRIu32, role - LANE_OUTBOUND + 1);
    if (role >= LANE_INBOUND)
        return plain_format("staging in %" PRIu32, role - LANE_INBOUND + 1);
    return names[role] ? plain_of(names[role]) : plain_format("kernels %" PRIu32, role + 1);
}
