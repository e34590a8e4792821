/* Follows a plan's serial order, through its loops. */
#include "run/replayer.h"

static cldag_status hold(struct replayer *replayer, struct lane *lane, uint32_t index)
{
    const struct plan *const plan = replayer->plan;
    const struct instruction *const instruction = &plan->instructions.items[index];
    const struct task *const task = &plan->tasks.items[instruction->task];
    /* Slabs and variables may have changed since the last run. */
    if (replayer->latest[index] == 0 && replayer->run->binding->instructions[index].is_private)
        TRY(blame_instruction(replayer, index,
                              command_set_arguments(replayer->run->binding, index, nullptr)));

    TRY(ARRAY_RESERVE(&lane->held, lane->held.count + held_words(plan, instruction)));
    uint64_t *word = lane->held.items + lane->held.count;
    *word++ = index;
    *word++ = replayer->serial;
    for (uint32_t i = 0; i < instruction->wait_count; i++)
        *word++ = replayer->latest[plan->waits.items[instruction->first_wait + i].instruction];
    for (uint32_t i = 0; task->has_late_values && i < task->argument_count; i++) {
        const uint32_t loop = plan_argument(plan, task, i)->loop;
        *word++ = loop == NO_INDEX ? 0 : replayer->counts[loop] - 1;
    }
    lane->held.count += held_words(plan, instruction);
    replayer->held_count++;
    return CLDAG_OK;
}

/* Passes the start or the end of a loop, unless that needs a test that is not in yet. */
static bool pass_loop_marker(struct replayer *replayer, const struct instruction *marker)
{
    const struct task *const task = &replayer->plan->tasks.items[marker->task];
    const bool is_start = marker->operation == OP_LOOP;
    bool goes_on = true;
    if (task_is_conditional(task) && (is_start || task->times > 1) &&
        !progress_take_decision(&replayer->run->progress, replayer->thread, &goes_on))
        return false;
    replayer->next++;
    if (is_start && goes_on)
        replayer->loops[replayer->depth++] = (struct open_loop){replayer->next, marker->times};
    else if (is_start)
        replayer->next += marker->length + 1;
    else if (--replayer->loops[replayer->depth - 1].left > 0 && goes_on)
        replayer->next = replayer->loops[replayer->depth - 1].body;
    else
        replayer->depth--;
    return true;
}

/* Every thread counts alike, and one of them reports. */
static void count(struct replayer *replayer, const struct instruction *instruction)
{
    uint64_t *const begun = &replayer->counts[instruction->task];
    _Atomic uint64_t *const report = replayer->plan->tasks.items[instruction->task].iterations;
    *begun = instruction->operation == OP_COUNT ? *begun + 1 : 0;
    if (report && replayer->thread == device_set_next(&replayer->run->binding->domains, 0))
        *report = *begun;
}

cldag_status walk_on(struct replayer *replayer, bool *has_advanced)
{
    /* A long loop of other threads' commands must not keep this one from its own. */
    enum { STRIDE = 4096 };
    for (int steps = 0; steps < STRIDE && !has_walked_all(replayer); steps++) {
        const uint32_t index = replayer->next;
        const struct instruction *const instruction = &replayer->plan->instructions.items[index];
        if (instruction->operation == OP_LOOP || instruction->operation == OP_END_LOOP) {
            if (!pass_loop_marker(replayer, instruction))
                break;
            *has_advanced = true;
            continue;
        }
        *has_advanced = true;
        replayer->next++;
        if (instruction->lane == NO_INDEX) {
            count(replayer, instruction);
            continue;
        }
        replayer->serial++;
        struct lane *const lane = replayer->own[instruction->lane];
        const bool is_held = lane && (instruction->operation != OP_MARK || instruction->signals);
        if (is_held)
            TRY(hold(replayer, lane, index));
        replayer->latest[index] = replayer->serial;
        if (is_held)
            break;
    }
    return CLDAG_OK;
}
