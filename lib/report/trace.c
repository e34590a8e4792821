/* Events are flat, and their text is plain already. So they are printed as they are, which spares
 * every program a JSON library, and this one a tree of all events. */
#include "report/trace.h"

#include "report/format.h"

#include <inttypes.h>

/* The format has processes and threads, which stand for places and lanes. 0 is not for use. */
enum { FIRST_THREAD = 100 };

static uint32_t process_of(uint32_t place)
{
    return place == HOST_PLACE ? 1 : place + 2;
}

cldag_status trace_add(struct trace *trace, struct recording *recording)
{
    enum { NOTABLE_NANOSECONDS = 50000 };
    const struct observer *const run = &recording->observer;
    if (trace->runs++ == 0)
        trace->origin = recording->prepared_at;
    trace->commands += recording->commands;
    if (run->began - recording->prepared_at >= NOTABLE_NANOSECONDS)
        TRY(slices_add_note(&trace->list,
                            (struct stint){LANE_RUNS, recording->prepared_at, run->began},
                            "plan and build"));
    const char *outcome = recording->outcome == CLDAG_CANCELLED ? " (cancelled)" : " (failed)";
    TRY(slices_add_note(&trace->list, (struct stint){LANE_RUNS, run->began, run->ended},
                        plain_format("run graph %" PRIu64 "%s", recording->graph,
                                     recording->outcome == CLDAG_OK ? "" : outcome)
                            .text));
    return slices_add_spans(&trace->list, recording, run->began, run->ended);
}

static double microseconds(int64_t nanoseconds)
{
    return (double)nanoseconds / 1e3;
}

/* The caller closes it. */
static void open_event(const char *phase, const char *name, uint32_t lane, FILE *file)
{
    fprintf(file, ",\n{\"ph\":\"%s\",\"name\":\"%s\",\"pid\":%" PRIu32 ",\"tid\":%" PRIu32, phase,
            escape_json(name).text, process_of(lane_place(lane)), FIRST_THREAD + lane);
}

static void write_name(const char *what, const char *name, uint32_t lane, uint32_t rank, FILE *file)
{
    open_event("M", plain_format("%s_name", what).text, lane, file);
    fprintf(file, ",\"args\":{\"name\":\"%s\"}}", escape_json(name).text);
    open_event("M", plain_format("%s_sort_index", what).text, lane, file);
    fprintf(file, ",\"args\":{\"sort_index\":%" PRIu32 "}}", rank);
}

static void write_names(const struct trace *trace, const struct machine *machine, FILE *file)
{
    bool is_used[LANE_RUNS + 1] = {false};
    ARRAY_EACH (const struct slice, slice, &trace->list.slices)
        is_used[slice->at.lane] = true;
    const device_set own = own_devices(machine);
    DEVICE_SET_EACH (device, &own) {
        const uint32_t lane = lane_of(device, LANE_COMPUTE);
        is_used[lane] = true;
        write_name(
            "process",
            plain_format("%s: %s", place_label(device).text, machine->devices[device].name).text,
            lane, process_of(device), file);
    }
    for (uint32_t lane = 0; lane <= LANE_RUNS; lane++)
        if (is_used[lane])
            write_name("thread", lane_label(lane).text, lane, lane, file);
}

static void write_arguments(const struct slice *slice, FILE *file)
{
    fprintf(file, ",\"args\":{\"graph\":%" PRIu64 ",\"node\":%" PRIu32, slice->graph,
            slice->position);
    if (slice->activity == ACTIVITY_KERNEL)
        fprintf(file, ",\"nodes\":%" PRIu32 ",\"items\":%" PRId64, slice->members, slice->items);
    if (activity_moves_data(slice->activity))
        fprintf(file, ",\"buffer\":\"%s\",\"bytes\":%" PRId64 ",\"from\":\"%s\",\"to\":\"%s\"",
                escape_json(slice->buffer ? slice->buffer : "").text, slice->passage.bytes,
                place_label(slice->passage.from).text, place_label(slice->passage.to).text);
    fputc('}', file);
}

static void write_slice(const struct trace *trace, const struct slice *slice, FILE *file)
{
    static const char *const categories[] = {
        [ACTIVITY_KERNEL] = "kernel",   [ACTIVITY_COPY] = "copy",     [ACTIVITY_CALL] = "function",
        [ACTIVITY_MESSAGE] = "message", [ACTIVITY_UPKEEP] = "upkeep", [ACTIVITIES] = "run"};
    open_event("X", slice->name, slice->at.lane, file);
    fprintf(file, ",\"cat\":\"%s\",\"ts\":%.3f,\"dur\":%.3f", categories[slice->activity],
            microseconds(slice->at.begin - trace->origin),
            microseconds(slice->at.end - slice->at.begin));
    if (slice->activity < ACTIVITY_UPKEEP)
        write_arguments(slice, file);
    fputc('}', file);
}

/* Each end belongs to the slice that holds its time, so the middle is the safest. */
static void write_arrow(const struct trace *trace, struct stint from, struct stint to, size_t id,
                        FILE *file)
{
    for (int is_end = 0; is_end <= 1 && slices_have_arrow(&trace->list, from, to); is_end++) {
        const struct stint at = is_end ? to : from;
        open_event(is_end ? "f" : "s", "data", at.lane, file);
        fprintf(file, ",\"cat\":\"transfer\",\"id\":%zu,\"ts\":%.3f%s}", id,
                microseconds(at.begin + (at.end - at.begin) / 2 - trace->origin),
                is_end ? ",\"bp\":\"e\"" : "");
    }
}

static void write_omission(const struct trace *trace, FILE *file)
{
    const struct omission *const omission = &trace->list.omission;
    open_event("i",
               plain_format("%" PRIu64 " of %" PRIu64 " commands are left out in the next %s",
                            omission->commands, trace->commands,
                            format_duration(omission->end - omission->begin, "u").text)
                   .text,
               LANE_RUNS, file);
    fprintf(file, ",\"s\":\"g\",\"ts\":%.3f}", microseconds(omission->begin - trace->origin));
}

void trace_write(const struct trace *trace, const struct machine *machine, FILE *file)
{
    fprintf(file,
            "{\"traceEvents\":[\n{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":%" PRIu32
            ",\"args\":{\"name\":\"host\"}}",
            process_of(HOST_PLACE));
    write_names(trace, machine, file);
    ARRAY_EACH (const struct slice, slice, &trace->list.slices)
        write_slice(trace, slice, file);
    for (size_t i = 0; i < trace->list.slices.count; i++) {
        const struct slice *const slice = &trace->list.slices.items[i];
        write_arrow(trace, slice->source, slice->at, 2 * i + 1, file);
        write_arrow(trace, slice->at, slice->reader, 2 * i + 2, file);
    }
    if (trace->list.omission.commands > 0)
        write_omission(trace, file);
    fprintf(file,
            "\n],\n\"displayTimeUnit\":\"ns\",\n\"otherData\":{\"runs\":%" PRIu64
            ",\"commands\":%" PRIu64 ",\"commands_left_out\":%" PRIu64 "}}\n",
            trace->runs, trace->commands, trace->list.omission.commands);
}
