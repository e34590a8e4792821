#include "measure.h"
#include "trial.h"

#include <math.h>

/* One small work-group for each compute unit occupies every core of a CPU, and leaves a GPU room to
 * show whether its logical devices overlap. */
enum { GROUP_SIZE = 8, REPEATS = 3 };

/* Long beside any launch, and short beside the watchdog of a GPU that drives a display. */
static const double aimed_seconds = 0.15;

static void add_spin(cldag_context *context, cldag_graph *graph, cldag_program *program,
                     size_t device, const uint32_t *rounds)
{
    const size_t items = cldag_device_compute_units(context, device) * GROUP_SIZE;
    cldag_buffer *const values = cldag_buffer_new(context, CLDAG_UINT, CLDAG_SHAPE(items));
    cldag_node *const node =
        cldag_add_kernel(graph, program, "spin", CLDAG_RANGE(items), cldag_overwrite(values, "[x]"),
                         cldag_variable(CLDAG_UINT, rounds));
    cldag_node_set_local(node, CLDAG_RANGE(GROUP_SIZE));
    cldag_node_pin(node, device);
    cldag_buffer_free(values);
}

/* Grows in bounded steps, since the time of a short run is mostly that of the launch. */
static bool calibrate(cldag_graph *graph, uint32_t *rounds)
{
    const double longest_step = 8;
    for (*rounds = 1024;;) {
        double seconds;
        if (!measure(graph, REPEATS, &seconds, nullptr))
            return false;
        const double step = aimed_seconds / seconds;
        *rounds = (uint32_t)fmin(ceil(*rounds * fmin(step, longest_step)), UINT32_MAX);
        if (step <= longest_step || *rounds == UINT32_MAX)
            return true;
    }
}

bool try_long_kernels(cldag_context *context, cldag_program *program, struct trial *trial)
{
    uint32_t rounds[MOST_DEVICES] = {};
    cldag_graph *const all = cldag_graph_new(context);
    bool done = true;
    trial->devices = trial->devices_used = cldag_device_count(context);
    for (size_t device = 0; done && device < trial->devices; device++) {
        cldag_graph *const one = cldag_graph_new(context);
        add_spin(context, one, program, device, &rounds[device]);
        add_spin(context, all, program, device, &rounds[device]);
        done = calibrate(one, &rounds[device]) &&
               measure(one, REPEATS, &trial->alone[device], nullptr);
        cldag_graph_free(one);
    }
    done = done && measure(all, REPEATS, &trial->together, nullptr);
    cldag_graph_free(all);
    return done;
}
