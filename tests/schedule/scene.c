#include "schedule/scene.h"

#include "plan/predict.h"
#include "plan/verify/verify.h"

struct scene *scene_new(uint32_t devices)
{
    static struct scene scene;
    book_free(&scene.book);
    scene.machine = imagined_gpus(devices, SPLIT_AUTO);
    scene.graph = imagined_graph();
    return &scene;
}

void scene_tell_apart(struct scene *scene)
{
    for (uint32_t i = 0; i < scene->machine.device_count; i++)
        scene->machine.devices[i].model = i + 1;
}

cldag_node *of_kernel(cldag_node *node, uint64_t number)
{
    node->launch.kernel->hash += number;
    return node;
}

static const struct task *task_of(const struct plan *plan, const cldag_node *node)
{
    ARRAY_EACH (const struct task, task, &plan->tasks)
        if (task->node == node && !task->is_helper)
            return task;
    ck_abort_msg("the plan lacks the node");
    return nullptr;
}

/* It has the classes and the slots of any other. */
static const struct plan *cheap_plan(const struct scene *scene)
{
    return plan_with(scene->graph, &scene->machine,
                     (struct compile_options){.lone_device = 1, .stays_plain = true});
}

void enter_slot(const struct costs *costs, const struct machine *machine, struct book *book,
                size_t slot, struct measurement found)
{
    struct measurement *run;
    ASSERT_OK(ALLOCATE(&run, machine->device_count * costs_row_size(costs)));
    run[slot] = found;
    costs_record(costs, machine, book, run);
    free(run);
}

void scene_time(struct scene *scene, const cldag_node *node, uint32_t device, double seconds)
{
    const struct plan *const plan = cheap_plan(scene);
    const struct task *const task = task_of(plan, node);
    const double items =
        costs_filled_items(&plan->costs.classes.items[task->cost_class],
                           &scene->machine.devices[device], (double)box_volume(task->range));
    for (int i = 0; i < READINGS_KEPT; i++)
        enter_slot(&plan->costs, &scene->machine, &scene->book,
                   class_slot(&plan->costs, device, task->cost_class, false),
                   (struct measurement){seconds / items, seconds});
}

void scene_link(struct scene *scene, uint32_t device, double bytes_per_second)
{
    const struct costs none = {};
    for (enum gauge gauge = GAUGE_UPLOAD; gauge <= GAUGE_DOWNLOAD; gauge++)
        enter_slot(&none, &scene->machine, &scene->book, gauge_slot(&none, device, gauge),
                   (struct measurement){1 / bytes_per_second, 1});
}

const struct plan *scene_plan(const struct scene *scene)
{
    struct compile_options options = {.book = &scene->book};
    const struct plan *const lowered = plan_with(scene->graph, &scene->machine, options);
    options.stays_plain = true;
    const struct plan *const plain = plan_with(scene->graph, &scene->machine, options);
    ASSERT_OK(plan_verify(plain, &scene->machine));
    ASSERT_OK(plan_verify_lowered(plain, lowered, &scene->machine));
    return lowered;
}

const struct plan *scene_steady_plan(const struct scene *scene, uint32_t lone_device)
{
    struct compile_options options = {
        .book = &scene->book, .lone_device = lone_device, .is_repeated = true, .is_imagined = true};
    options.earlier = plan_with(scene->graph, &scene->machine, options);
    return plan_with(scene->graph, &scene->machine, options);
}

double scene_predict(const struct scene *scene, const struct plan *plan)
{
    double seconds;
    ASSERT_OK(plan_predict(plan, &scene->machine, &seconds));
    return seconds;
}

double share_of(const struct plan *plan, const cldag_node *node, uint32_t device)
{
    const struct task *const task = task_of(plan, node);
    double own = 0;
    double all = 0;
    ARRAY_EACH (const struct instruction, launch, &plan->instructions) {
        if (launch->operation != OP_LAUNCH || &plan->tasks.items[launch->task] != task)
            continue;
        all += (double)box_volume(&launch->box);
        own += lane_device(launch->lane) == device ? (double)box_volume(&launch->box) : 0;
    }
    return own / all;
}

int64_t bytes_into(const struct plan *plan, enum store_kind kind, bool in_loops)
{
    int depth = 0;
    int64_t bytes = 0;
    ARRAY_EACH (const struct instruction, copy, &plan->instructions) {
        depth += (copy->operation == OP_LOOP) - (copy->operation == OP_END_LOOP);
        if (copy->operation == OP_COPY && (depth > 0) == in_loops &&
            plan->stores.items[copy->to].kind == kind)
            bytes += plan_box_bytes(plan, copy->buffer, &copy->box);
    }
    return bytes;
}
