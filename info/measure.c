#include "measure.h"

#include "../examples/common/run.h"
#include "../examples/common/timing.h"

struct counted {
    cldag_graph *graph;
    size_t runs;
};

static bool run_counted(void *user)
{
    struct counted *const counted = user;
    counted->runs++;
    return run(counted->graph);
}

bool measure(cldag_graph *graph, size_t repeats, double *seconds, size_t *runs)
{
    struct counted counted = {graph, 0};
    const bool done =
        run_counted(&counted) &&
        time_job((struct job){.run = run_counted, .user = &counted}, repeats, seconds);
    if (runs)
        *runs += counted.runs;
    return done;
}
