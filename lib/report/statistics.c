#include "report/statistics.h"

#include "base/hash.h"

/* Past the first limit, nodes with new names are grouped by their kind. Past the second, not at
 * all. */
enum { NAMED_GROUP_LIMIT = 1024, GROUP_LIMIT = 2048 };

static bool has_place(const struct statistics *statistics, const struct group *group, size_t limit)
{
    uint32_t number;
    return statistics->groups.count < limit ||
           numbering_find(&statistics->group_numbers, hash_string(0, group->label.text),
                          group->activity, &number);
}

static cldag_status find_group(struct statistics *statistics, const struct plan *plan,
                               const struct instruction *instruction, uint32_t *number)
{
    const cldag_node *const node = instruction_node(plan, instruction);
    struct group group = {.label = instruction_label(plan, instruction),
                          .activity = instruction_activity(instruction),
                          .graph = node ? node->graph->number : 0,
                          .position = node ? node->position : 0};
    if (!has_place(statistics, &group, NAMED_GROUP_LIMIT))
        group.label = node ? node_kind_label(node) : plain_of("move data");
    if (!has_place(statistics, &group, GROUP_LIMIT))
        group.label = plain_of("all the rest");
    bool is_new;
    TRY(ARRAY_RESERVE(&statistics->groups, statistics->groups.count + 1));
    TRY(numbering_get(&statistics->group_numbers, hash_string(0, group.label.text), group.activity,
                      number, &is_new));
    if (is_new)
        statistics->groups.items[statistics->groups.count++] = group;
    struct group *const found = &statistics->groups.items[*number];
    found->has_others |= found->graph != group.graph || found->position != group.position;
    return found->items ? CLDAG_OK : ALLOCATE(&found->items, plan->device_count);
}

static cldag_status add_finding(struct statistics *statistics, struct finding finding)
{
    uint32_t number;
    bool is_new;
    if (!finding.reason)
        return CLDAG_OK;
    TRY(ARRAY_RESERVE(&statistics->findings, statistics->findings.count + 1));
    TRY(numbering_get(&statistics->finding_numbers, hash_string(0, finding.reason), finding.group,
                      &number, &is_new));
    if (is_new)
        statistics->findings.items[statistics->findings.count++] = finding;
    else
        statistics->findings.items[number].nanoseconds += finding.nanoseconds;
    return CLDAG_OK;
}

/* The members of a merged launch share its time evenly. */
static cldag_status add_members(struct statistics *statistics, const struct machine *machine,
                                const struct plan *plan, const struct instruction *instruction,
                                struct usage usage)
{
    const uint32_t count = member_count(plan, instruction);
    const uint32_t place = lane_place(instruction->lane);
    const double nanoseconds = (double)usage.nanoseconds / count;
    for (uint32_t i = 0; i < count; i++) {
        const struct instruction member = member_at(plan, instruction, i);
        const struct task *const task = &plan->tasks.items[member.task];
        uint32_t number;
        TRY(find_group(statistics, plan, &member, &number));
        struct group *const group = &statistics->groups.items[number];
        group->executions += usage.count;
        group->nanoseconds += nanoseconds;
        if (place != HOST_PLACE)
            device_set_add(&group->devices, place);
        if (member.operation != OP_LAUNCH)
            continue;
        group->items[place] += (double)usage.count * (double)box_volume(&member.box);
        if (task->is_helper)
            continue;
        TRY(add_finding(statistics,
                        (struct finding){NOT_SPLIT, task->why_whole, number, nanoseconds}));
        TRY(add_finding(statistics,
                        (struct finding){NOT_MERGED, why_unmerged(plan, machine, instruction),
                                         number, nanoseconds}));
    }
    return CLDAG_OK;
}

static void add_bytes(struct statistics *statistics, const struct plan *plan,
                      const struct instruction *copy, uint64_t count)
{
    const struct passage passage = instruction_passage(plan, copy);
    if (passage.from != passage.to && passage.from != HOST_PLACE)
        statistics->bytes_out[passage.from] += count * (uint64_t)passage.bytes;
    if (passage.from != passage.to && passage.to != HOST_PLACE)
        statistics->bytes_in[passage.to] += count * (uint64_t)passage.bytes;
}

/* It goes on beside the queue's leg of the same copy, whose time stands for both. */
static bool is_second_leg(const struct plan *plan, const struct instruction *instruction)
{
    return lane_is_copier(instruction->lane) &&
           (plan->stores.items[instruction->from].kind == STORE_STAGING ||
            plan->stores.items[instruction->to].kind == STORE_STAGING);
}

cldag_status statistics_add(struct statistics *statistics, const struct machine *machine,
                            const struct recording *recording)
{
    const struct plan *const plan = recording->plan;
    statistics->runs++;
    statistics->failed_runs += recording->outcome != CLDAG_OK;
    statistics->commands += recording->commands;
    statistics->preparing += recording->observer.began - recording->prepared_at;
    times_add(&statistics->times, &recording->occupancy.times);
    statistics->replays += recording->is_replay;
    if (recording->is_replay)
        times_add(&statistics->replay_times, &recording->occupancy.times);
    for (uint32_t slot = 0; slot < OWN_DEVICE_LIMIT; slot++)
        if (recording->memory[slot] > statistics->peak_bytes[slot])
            statistics->peak_bytes[slot] = recording->memory[slot];
    for (size_t i = 0; i < plan->instructions.count; i++) {
        const struct instruction *const instruction = &plan->instructions.items[i];
        const struct usage usage = recording->usages[i];
        /* A message's time is mostly that of waiting for the other rank. */
        if (usage.count == 0 || is_second_leg(plan, instruction) ||
            lane_has_messages(instruction->lane))
            continue;
        if (instruction->operation == OP_COPY)
            add_bytes(statistics, plan, instruction, usage.count);
        if (instruction->merge) {
            statistics->merged_launches += usage.count;
            statistics->merged_members += usage.count * member_count(plan, instruction);
        }
        TRY(add_members(statistics, machine, plan, instruction, usage));
    }
    return CLDAG_OK;
}

void statistics_free(struct statistics *statistics)
{
    ARRAY_EACH (const struct group, group, &statistics->groups)
        free(group->items);
    ARRAY_FREE(&statistics->groups);
    ARRAY_FREE(&statistics->findings);
    numbering_free(&statistics->group_numbers);
    numbering_free(&statistics->finding_numbers);
}
