#include "report/dot.h"

#include "base/text.h"
#include "report/dag.h"
#include "report/format.h"
#include "report/work.h"

#include <inttypes.h>
#include <string.h>

static const char *const device_colours[] = {"#a9c9f5", "#f8c98f", "#a8dfb9", "#f3aeb7",
                                             "#cdb9f0", "#f1e48a", "#9fdfe3", "#d5c0ab"};

enum { COLOURS = COUNT_OF(device_colours) };

struct pen {
    struct dag dag;
    uint64_t graph;
    const struct machine *machine;
    packed_set *devices; /* for each task */
    struct text text;
};

static struct plain vertex_id(const struct pen *pen, uint32_t vertex)
{
    return plain_format("g%" PRIu64 "_%" PRIu32, pen->graph, vertex);
}

static struct plain node_title(const cldag_node *node)
{
    const struct buffer *const subject = node_subject(node);
    return subject && !*node_name(node).text ? node_subject_label(node, buffer_label(subject).text)
                                             : node_label(node);
}

/* Graphviz stripes only boxes, and cuts only ellipses into wedges. */
static void draw_node(struct pen *pen, uint32_t vertex)
{
    const cldag_node *const node = vertex_task(&pen->dag, vertex)->node;
    const device_set devices =
        unpack_set(pen->machine, pen->devices[pen->dag.vertices.items[vertex].task]);
    const uint32_t count = device_set_count(&devices);
    const char *shape = node_subject(node) ? "ellipse" : "box";
    if (node->kind == NODE_HOST || node->kind == NODE_BARRIER)
        shape = node->kind == NODE_HOST ? "hexagon" : "invtrapezium";
    text_format(&pen->text, "%s [shape=%s, label=\"%s\\nnode %" PRIu32, vertex_id(pen, vertex).text,
                shape, escape_dot(node_title(node).text).text, node->position);
    if (count > 0)
        text_format(&pen->text, " on device%s %s\", style=%s, fillcolor=\"", plural(count),
                    format_devices(&devices).text,
                    count == 1           ? "filled"
                    : node_subject(node) ? "wedged"
                                         : "striped");
    device_set colours = {};
    DEVICE_SET_EACH (device, &devices)
        device_set_add(&colours, device % COLOURS);
    DEVICE_SET_EACH (colour, &colours)
        text_format(&pen->text, "%s%s", device_colours[colour],
                    device_set_next(&colours, colour + 1) < DEVICE_LIMIT ? ":" : "");
    text_format(&pen->text, "\"]\n");
}

static struct plain block_title(const struct task *task)
{
    const cldag_node *const node = task->node;
    if (task_is_otherwise(task))
        return plain_of("otherwise");
    if (node->kind == NODE_IF)
        return plain_of("if");
    if (node->kind == NODE_WHILE && task->times > (uint64_t)BOX_VOLUME_LIMIT)
        return plain_of("while");
    return plain_format("%s %" PRIu64 " time%s",
                        node->kind == NODE_WHILE ? "while, at most" : "repeat", task->times,
                        plural(task->times));
}

static void draw_test(struct pen *pen, const cldag_node *node)
{
    const struct condition *const condition = &node->block.condition;
    text_format(&pen->text, " [shape=diamond, label=\"%s ",
                escape_dot(buffer_label(node->block.tested).text).text);
    if (condition->comparison == COMPARE_NONZERO)
        text_format(&pen->text, "!= 0\"]\n");
    else
        text_format(&pen->text, "%c %g\"]\n", condition->comparison == COMPARE_ABOVE ? '>' : '<',
                    condition->threshold);
}

static void draw_vertices(struct pen *pen, uint32_t first, uint32_t end)
{
    for (uint32_t vertex = first; vertex < end; vertex = pen->dag.vertices.items[vertex].end) {
        const struct task *const task = vertex_task(&pen->dag, vertex);
        if (task->kind != TASK_REPEAT) {
            draw_node(pen, vertex);
            continue;
        }
        const cldag_node *const node = task->node;
        const struct plain name = node_name(node);
        text_format(&pen->text,
                    "subgraph cluster_%s {\nlabel=\"%s%s%s (node %" PRIu32
                    ")\"; style=\"rounded,filled\"; fillcolor=\"#1c233010\"; color=\"#8d97a8\"\n%s",
                    vertex_id(pen, vertex).text, escape_dot(name.text).text, *name.text ? ": " : "",
                    block_title(task).text, node->position, vertex_id(pen, vertex).text);
        if (task_is_frame(task))
            text_format(&pen->text, " [shape=point, style=invis, width=0]\n");
        else
            draw_test(pen, node);
        draw_vertices(pen, vertex + 1, pen->dag.vertices.items[vertex].end);
        text_format(&pen->text, "}\n");
    }
}

static void draw_arc(struct pen *pen, const struct arc *arc)
{
    static const struct {
        const char *label, *look;
    } causes[] = {[ARC_READ_AFTER_WRITE] = {"reads", ""},
                  [ARC_EXPLICIT] = {"cldag_node_after", ", style=bold"},
                  [ARC_NEXT_ITERATION] = {"next iteration reads",
                                          ", dir=back, color=\"#2f6fd0\", fontcolor=\"#2f6fd0\""},
                  [ARC_WRITE_AFTER_WRITE] = {"rewrites", ", style=dashed"},
                  [ARC_WRITE_AFTER_READ] = {"overwrites", ", style=dashed"},
                  [ARC_HOST_MEMORY] = {"same host memory", ", style=dashed"},
                  [ARC_HOST_ORDER] = {"host functions in order", ", style=dotted"},
                  [ARC_BARRIER] = {"barrier", ", style=dotted"}};
    /* Written forwards and drawn backwards, it keeps a body in its order. */
    const bool is_back = arc->cause == ARC_NEXT_ITERATION;
    text_format(&pen->text, "%s -> %s [label=\" %s",
                vertex_id(pen, is_back ? arc->to : arc->from).text,
                vertex_id(pen, is_back ? arc->from : arc->to).text, causes[arc->cause].label);
    for (uint32_t i = 0; i < arc->buffer_count; i++)
        text_format(
            &pen->text, "%s %s",
            i > 0     ? ",\\n"
            : is_back ? "\\n"
                      : "",
            escape_dot(buffer_label(pen->dag.plan->buffers.items[arc->buffers[i]].handle).text)
                .text);
    text_format(&pen->text, "%s \"%s", arc->has_more_buffers ? " and more" : "",
                causes[arc->cause].look);
    if (arc->cause == ARC_EXPLICIT && vertex_task(&pen->dag, arc->from)->kind == TASK_REPEAT)
        text_format(&pen->text, ", ltail=cluster_%s", vertex_id(pen, arc->from).text);
    if (arc->cause == ARC_EXPLICIT && vertex_task(&pen->dag, arc->to)->kind == TASK_REPEAT)
        text_format(&pen->text, ", lhead=cluster_%s", vertex_id(pen, arc->to).text);
    text_format(&pen->text, "]\n");
}

static cldag_status draw(struct pen *pen, const struct plan *plan, char **text)
{
    const struct dag *const dag = &pen->dag;
    TRY(dag_init(&pen->dag, plan));
    const struct plan whole = plan_of_all_ranks(plan);
    TRY(find_task_devices(&whole, pen->machine, &pen->devices));
    text_format(&pen->text, "subgraph cluster_g%" PRIu64 " {\nlabel=\"graph %" PRIu64, pen->graph,
                pen->graph);
    if (dag->nodes_left_out > 0)
        text_format(&pen->text, "\\nthe last %zu of its %zu nodes are left out",
                    dag->nodes_left_out, dag->nodes + dag->nodes_left_out);
    if (dag->arcs_left_out > 0)
        text_format(&pen->text, "\\n%zu edges between the nodes shown are left out",
                    dag->arcs_left_out);
    text_format(&pen->text, "\"\n");
    draw_vertices(pen, 0, (uint32_t)dag->vertices.count);
    ARRAY_EACH (const struct arc, arc, &dag->arcs)
        draw_arc(pen, arc);
    text_format(&pen->text, "}\n");
    return text_finish(&pen->text, text);
}

/* NULL if the graph is to be left out. */
static struct drawing *find_place(struct dot *dot, const struct planned_graph *graph)
{
    struct drawing *smallest = dot->drawings;
    for (struct drawing *drawing = dot->drawings; drawing < dot->drawings + dot->count; drawing++) {
        if (drawing->graph.number == graph->number)
            return drawing;
        smallest = drawing->size <= smallest->size ? drawing : smallest;
    }
    if (dot->count < DRAWING_LIMIT)
        return &dot->drawings[dot->count];
    dot->leaves_graphs_out = true;
    return smallest->size < graph->plan->tasks.count ? smallest : nullptr;
}

cldag_status dot_add(struct dot *dot, const struct machine *machine,
                     const struct planned_graph *graph)
{
    struct drawing *const drawing = find_place(dot, graph);
    if (!drawing || (drawing->graph.plan_number == graph->plan_number &&
                     drawing->graph.names_given == graph->names_given))
        return CLDAG_OK;
    struct pen pen = {.graph = graph->number, .machine = machine};
    char *text;
    const cldag_status status = draw(&pen, graph->plan, &text);
    dag_free(&pen.dag);
    free(pen.devices);
    TRY(status);
    dot->count += !drawing->text;
    free(drawing->text);
    *drawing = (struct drawing){*graph, graph->plan->tasks.count, text};
    return CLDAG_OK;
}

void dot_free(struct dot *dot)
{
    for (size_t i = 0; i < dot->count; i++)
        free(dot->drawings[i].text);
}

/* One row for all the devices that have a colour. */
static void write_key(const struct machine *machine, uint32_t colour, FILE *file)
{
    enum { LIST_COLUMNS = 40 };
    const char *const name = machine->devices[colour].name;
    device_set devices = {};
    bool has_others = false;
    for (uint32_t device = colour; device < machine->device_count; device += COLOURS) {
        device_set_add(&devices, device);
        has_others |= strcmp(machine->devices[device].name, name) != 0;
    }
    fprintf(file, "<tr><td bgcolor=\"%s\">device%s %s</td><td align=\"left\">%s%s</td></tr>\n",
            device_colours[colour], plural(device_set_count(&devices)),
            format_cut(format_devices(&devices).text, LIST_COLUMNS).text,
            escape_xml(plain_of(name).text).text, has_others ? " and others" : "");
}

void dot_write(const struct dot *dot, const struct machine *machine, FILE *file)
{
    fputs("digraph cldag {\n"
          "graph [fontname=Helvetica, fontsize=12, labeljust=l, compound=true, newrank=true, "
          "nodesep=0.25, ranksep=0.3, style=rounded, color=\"#c5ccd8\"]\n"
          "node [fontname=Helvetica, fontsize=11, style=filled, fillcolor=white, "
          "color=\"#1c233048\"]\n"
          "edge [fontname=Helvetica, fontsize=9, arrowsize=0.7, color=\"#5b6575\", "
          "fontcolor=\"#39424f\"]\n",
          file);
    for (size_t i = 0; i < dot->count; i++)
        fputs(dot->drawings[i].text, file);
    fputs("label=<<table border=\"0\" cellspacing=\"3\">\n", file);
    for (uint32_t colour = 0; colour < COLOURS && colour < machine->device_count; colour++)
        write_key(machine, colour, file);
    if (dot->leaves_graphs_out)
        fprintf(file,
                "<tr><td colspan=\"2\" align=\"left\">all but the %d largest graphs are left "
                "out</td></tr>\n",
                DRAWING_LIMIT);
    fputs("</table>>\n}\n", file);
}
