#include "random/writers.h"

#include <check.h>
#include <stdlib.h>

enum { POINT_LIMIT = 1 << 18 }; /* in all the footprints of a launch, to be worth going through */

/* Marks what an item writes with its `number`. Fails if another item has marked any of it. */
static bool claim(const struct operand *operand, const struct item *item, int number, int *owners)
{
    for (int t = 0; t < operand->writes.count; t++) {
        struct span span;
        const int points = span_written(operand, operand->writes.terms[t], item, &span);
        for (int point = 0; point < points; point++) {
            const int element = element_at(operand, operand->writes.terms[t], &span, point, 1);
            if (element < 0)
                continue;
            if (owners[element] != 0 && owners[element] != number)
                return false;
            owners[element] = number;
        }
    }
    return true;
}

static bool claim_all(const struct case_launch *launch, int index, int *owners)
{
    for (int number = 0; number < case_launch_items(launch); number++) {
        const struct item item = case_launch_item(launch, number, 0);
        if (item_key(&launch->table, &item) != 0 &&
            !claim(&launch->table.operands[index], &item, number + 1, owners))
            return false;
    }
    return true;
}

static int *no_owners(const struct case_buffer *buffer)
{
    int *const owners = calloc((size_t)case_buffer_bytes(buffer), sizeof *owners);
    ck_assert_ptr_nonnull(owners);
    return owners;
}

bool has_one_writer_each(const struct random_case *script, const struct case_launch *launch)
{
    bool is_clean = true;
    for (int first = 0; first < OPERANDS && is_clean; first++) {
        int *const owners = no_owners(&script->buffers[launch->buffers[first]]);
        for (int i = first; i < OPERANDS && is_clean; i++)
            if (launch->buffers[i] == launch->buffers[first] &&
                launch->table.operands[i].writes.count > 0)
                is_clean = claim_all(launch, i, owners);
        free(owners);
    }
    return is_clean;
}

static bool is_seamless(const struct pattern *pattern)
{
    for (int i = 0; i < 3 * pattern->count; i++) {
        const struct subscript *const subscript = &pattern->terms[i / 3][i % 3];
        if (subscript->scale[0] != subscript->scale[1] ||
            subscript->offset[1] - subscript->offset[0] + 1 < abs(subscript->scale[0]))
            return false;
    }
    return true;
}

/* Idle items have footprints too. */
static bool footprint_is_owned(const struct operand *operand, const struct item *item,
                               const int *owners)
{
    for (int t = 0; t < operand->writes.count; t++) {
        struct span span;
        const int points = span_of(operand->writes.terms[t], item, &span);
        for (int point = 0; point < points; point++) {
            const int element = element_at(operand, operand->writes.terms[t], &span, point, 1);
            if (element >= 0 && owners[element] == 0)
                return false;
        }
    }
    return true;
}

bool can_overwrite(const struct random_case *script, const struct case_launch *launch, int index)
{
    const struct operand *const operand = &launch->table.operands[index];
    if (case_launch_items(launch) == 0 || operand->writes.count == 0 || operand->reads.count > 0 ||
        operand->accumulates || operand->is_coloured || launch->hides_writes[index] ||
        !is_seamless(&operand->writes))
        return false;
    const struct item first = case_launch_item(launch, 0, 0);
    struct span span;
    if ((long long)span_of(operand->writes.terms[0], &first, &span) * case_launch_items(launch) >
        POINT_LIMIT)
        return false;
    int *const owners = no_owners(&script->buffers[launch->buffers[index]]);
    bool can = claim_all(launch, index, owners);
    for (int number = 0; number < case_launch_items(launch) && can; number++) {
        const struct item item = case_launch_item(launch, number, 0);
        can = footprint_is_owned(operand, &item, owners);
    }
    free(owners);
    return can;
}
