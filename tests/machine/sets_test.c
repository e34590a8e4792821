/* Sets of devices, plain and packed, against arrays of booleans. */
#include "base/array.h"
#include "machine/packed_set.h"
#include "support/random.h"
#include "support/suite.h"

enum { SETS = 4, STEPS = 600 };

static const uint32_t widths[] = {1, 5, 63, 64, 65, 128, 200, DEVICE_LIMIT};

struct triple {
    bool members[DEVICE_LIMIT];
    device_set set;
    packed_set packed;
};

static void assert_agree(const struct machine *machine, const struct triple *triple)
{
    uint32_t count = 0;
    uint32_t next = DEVICE_LIMIT;
    for (uint32_t device = machine->device_count; device-- > 0;) {
        const bool is_member = triple->members[device];
        count += is_member;
        next = is_member ? device : next;
        if (device_set_has(&triple->set, device) != is_member ||
            packed_has(machine, triple->packed, device) != is_member ||
            device_set_next(&triple->set, device) != next ||
            packed_next(machine, triple->packed, device) != next)
            ck_abort_msg("wrong at device %u of %u", device, machine->device_count);
    }
    ck_assert_uint_eq(device_set_next(&triple->set, machine->device_count), DEVICE_LIMIT);
    ck_assert_uint_eq(packed_next(machine, triple->packed, machine->device_count), DEVICE_LIMIT);
    ck_assert_uint_eq(device_set_count(&triple->set), count);
    ck_assert_uint_eq(packed_count(machine, triple->packed), count);
    ck_assert(device_set_is_empty(&triple->set) == (count == 0));
    ck_assert((triple->packed == 0) == (count == 0));
    ck_assert(packed_is_valid(machine, triple->packed));
    const device_set unpacked = unpack_set(machine, triple->packed);
    ck_assert(device_set_equal(&unpacked, &triple->set));
}

static void repack(const struct machine *machine, struct triple *triple)
{
    triple->packed = 0;
    DEVICE_SET_EACH (device, &triple->set)
        ASSERT_OK(packed_add(machine, &triple->packed, device));
}

enum change { ADD, REMOVE, ALONE, FIRST, UNITE, INTERSECT };

static void apply(const struct machine *machine, enum change change, uint32_t device,
                  struct triple *changed, const struct triple *other)
{
    for (uint32_t i = 0; i < machine->device_count; i++) {
        const bool had = changed->members[i];
        const bool outcomes[] = {[ADD] = had || i == device,
                                 [REMOVE] = had && i != device,
                                 [ALONE] = i == device,
                                 [FIRST] = i <= device,
                                 [UNITE] = had || other->members[i],
                                 [INTERSECT] = had && other->members[i]};
        changed->members[i] = outcomes[change];
    }
    switch (change) {
    case ADD:
        device_set_add(&changed->set, device);
        ASSERT_OK(packed_add(machine, &changed->packed, device));
        break;
    case REMOVE:
        device_set_remove(&changed->set, device);
        repack(machine, changed);
        break;
    case ALONE:
        changed->set = device_set_of(device);
        changed->packed = packed_of(machine, device);
        break;
    case FIRST:
        changed->set = device_set_first(device + 1);
        repack(machine, changed);
        break;
    case UNITE:
        device_set_unite(&changed->set, &other->set);
        ASSERT_OK(packed_unite(machine, &changed->packed, other->packed));
        break;
    case INTERSECT:
        device_set_intersect(&changed->set, &other->set);
        ASSERT_OK(packed_intersect(machine, &changed->packed, other->packed));
    }
}

/* Half of the draws are at the borders of words. */
static uint32_t draw_device(uint64_t *state, uint32_t width)
{
    const int any = random_between(state, 0, (int)width - 1);
    const int border = any / SET_WORD_BITS * SET_WORD_BITS + random_between(state, -1, 0);
    return (uint32_t)(random_between(state, 0, 1) ? any : border + (int)width) % width;
}

START_TEST(sets_agree_with_booleans_and_are_canonical)
{
    struct machine machine = {};
    ASSERT_OK(machine_resize(&machine, widths[_i]));
    struct triple triples[SETS] = {};
    uint64_t state = (uint64_t)_i;
    for (int step = 0; step < STEPS; step++) {
        struct triple *const changed = &triples[random_between(&state, 0, SETS - 1)];
        const struct triple *const other = &triples[random_between(&state, 0, SETS - 1)];
        const enum change change = (enum change)random_between(&state, ADD, INTERSECT);
        apply(&machine, change, draw_device(&state, widths[_i]), changed, other);
        assert_agree(&machine, changed);
        for (const struct triple *any = triples; any < triples + SETS; any++) {
            const bool are_equal = memcmp(any->members, changed->members, sizeof any->members) == 0;
            ck_assert(device_set_equal(&any->set, &changed->set) == are_equal);
            ck_assert((any->packed == changed->packed) == are_equal);
        }
    }
    machine_free(&machine);
}
END_TEST

START_TEST(a_device_past_the_last_is_not_valid)
{
    struct machine machine = {};
    ASSERT_OK(machine_resize(&machine, _i ? 200 : 5));
    ck_assert(packed_is_valid(&machine, packed_of(&machine, machine.device_count - 1)));
    ck_assert(!packed_is_valid(&machine, packed_of(&machine, machine.device_count)));
    machine_free(&machine);
}
END_TEST

Suite *test_suite(void)
{
    Suite *const suite = suite_create("sets");
    TCase *const tests = tcase_create("sets");
    tcase_add_loop_test(tests, sets_agree_with_booleans_and_are_canonical, 0, COUNT_OF(widths));
    tcase_add_loop_test(tests, a_device_past_the_last_is_not_valid, 0, 2);
    suite_add_tcase(suite, tests);
    return suite;
}
