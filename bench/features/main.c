/* Times cldag's features through their public entry points, each beside the plain OpenCL that a
 * user would write for it. `startup` opens a device, builds a program with warm caches, and closes
 * them. `fused` is timed only when it is named. */
#include "../../examples/common/complain.h"
#include "../../examples/common/count.h"
#include "../settle.h"
#include "../summands.h"
#include "trial.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char program_name[] = "feature";

static const char source[] = {
#embed "bench/features/features.cl" suffix(, 0)
};
static const char plain_reductions[] = {
#embed "bench/features/reductions.cl" suffix(, 0)
};

enum { LEAST_SIDE = 3, MOST_SIDE = 1024 };
static char options[32];

static bool open_cldag(struct trial *trial)
{
    trial->context = cldag_context_new(nullptr);
    trial->program = cldag_program_from_source(trial->context, source, options);
    return trial->program || complain("%s", cldag_last_error());
}

static bool open_plain(struct trial *trial)
{
    return plain_open(trial->plain, nullptr, (const char *[]){source, plain_reductions, nullptr},
                      options);
}

static bool start_cldag(void *user)
{
    struct trial *trial = user;
    const bool opened = open_cldag(trial);
    cldag_context_free(trial->context);
    return opened;
}

static bool start_plain(void *user)
{
    struct trial *trial = user;
    const bool opened = open_plain(trial);
    plain_close(trial->plain);
    return opened;
}

static bool report_startup(struct trial *trial)
{
    const struct warm_up none = {};
    struct timing ours, theirs;
    const bool right = time_briefly((struct job){.run = start_cldag, .user = trial}, none, &ours) &&
                       time_briefly((struct job){.run = start_plain, .user = trial}, none, &theirs);
    if (right)
        print_times("startup", ours.seconds, theirs.seconds);
    return right;
}

/* With no name, all of the lists. */
static bool report_named(struct trial trial, const char *name)
{
    trial.feature = &fused_feature;
    if (name && strcmp(name, fused_feature.name) == 0)
        return trial_report(trial);
    const struct feature *const lists[] = {kernel_features, transfer_features, reduction_features,
                                           control_features};
    for (size_t i = 0; i < sizeof lists / sizeof lists[0]; i++) {
        for (trial.feature = lists[i]; trial.feature->name; trial.feature++) {
            if (name && strcmp(name, trial.feature->name) == 0)
                return trial_report(trial);
            if (!name && !trial_report(trial))
                return false;
        }
    }
    return !name || complain("no feature is called '%s'", name);
}

static bool report_features(struct trial *trial, const char *name)
{
    trial->count = trial->side * trial->side * trial->side;
    float *input = summands_new(trial->count);
    if (!input)
        return false;
    input[trial->count - 1] = -5; /* the one minimum */
    trial->input = input;
    const bool right = open_cldag(trial) && open_plain(trial) && report_named(*trial, name);
    plain_close(trial->plain);
    cldag_context_free(trial->context);
    free(input);
    return right;
}

int main(int argc, char **argv)
{
    struct plain plain = {};
    struct trial trial = {.plain = &plain};
    const bool is_startup = argc == 2 && strcmp(argv[1], "startup") == 0;
    if (!is_startup && (argc < 2 || argc > 3 ||
                        !parse_count("SIDE", argv[1], LEAST_SIDE, MOST_SIDE, &trial.side))) {
        fputs("Usage: feature startup | SIDE [NAME], on SIDE^3 elements\n", stderr);
        return EXIT_USAGE;
    }
    snprintf(options, sizeof options, "-DGROUP=%d", GROUP);
    const bool right = is_startup ? report_startup(&trial) : report_features(&trial, argv[2]);
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
