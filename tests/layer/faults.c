/* Chooses the calls and commands that fail or take a while. */
#include "layer/internal.h"
#include "support/random.h"

#include <stdatomic.h>
#include <stdio.h>
#include <time.h>

enum { DELAY_ODDS = 64, LONGEST_DELAY = 200 /* microseconds */ };

struct layer_faults faults;

static atomic_size_t calls, commands, draws, failures, rejections;
static struct layer_failure first_failure;

void layer_set_faults(struct layer_faults new_faults)
{
    faults = new_faults;
    calls = commands = draws = failures = 0;
    first_failure.function = nullptr;
}

struct layer_failure layer_failure(void)
{
    return first_failure;
}

unsigned draw_below(unsigned count)
{
    uint64_t state = (uint64_t)faults.seed << 32 | draws++;
    return (unsigned)random_between(&state, 0, (int)count - 1);
}

void pause_for_microseconds(long microseconds)
{
    nanosleep(&(struct timespec){.tv_nsec = microseconds * 1000}, nullptr);
}

static bool fails_if(bool fails, const char *function, size_t device)
{
    if (fails && failures++ == 0)
        first_failure = (struct layer_failure){function, device};
    return fails;
}

bool enqueue_fails(const char *function, size_t device)
{
    if (faults.delays && draw_below(DELAY_ODDS) == 0)
        pause_for_microseconds(draw_below(LONGEST_DELAY));
    return fails_if(++calls == faults.failing_call ||
                        (faults.failure_odds > 0 && draw_below(faults.failure_odds) == 0),
                    function, device);
}

bool call_fails(const char *function)
{
    return enqueue_fails(function, LAYER_NO_DEVICE);
}

bool creation_fails(const char *function, cl_int *status)
{
    const bool fails = call_fails(function);
    if (fails && status)
        *status = INJECTED;
    return fails;
}

bool command_fails(const char *function, size_t device)
{
    return fails_if(++commands == faults.failing_command, function, device);
}

cl_int reject(cl_int code, const char *reason)
{
    fprintf(stderr, "test layer: rejected %s\n", reason);
    rejections++;
    return code;
}

size_t layer_rejections(void)
{
    return rejections;
}
