#include "random/seeds.h"

#include <check.h>
#include <stdio.h>
#include <stdlib.h>

int seeds_number_in(const char *variable, int otherwise)
{
    const char *const value = getenv(variable);
    return value && *value ? (int)strtol(value, nullptr, 10) : otherwise;
}

struct seeds seeds_chosen(int default_count)
{
    const int first = seeds_number_in("CLDAG_TEST_SEED", 0);
    const int count = seeds_number_in("CLDAG_TEST_SEEDS", default_count);
    return (struct seeds){first, first + count, first == 0 && count >= default_count};
}

void seeds_mark(int seed)
{
    _mark_point("seed", seed);
}

void seeds_report(int cases, int verified_plans, int refused_plans, int runs)
{
    printf("tally: %d cases, %d plans verified, %d refused, %d runs\n", cases, verified_plans,
           refused_plans, runs);
    fflush(stdout);
}
