/* Writes the statistics as a table. */
#include "report/format.h"
#include "report/statistics.h"

#include <inttypes.h>
#include <string.h>

enum { COSTLIEST = 8, LISTED = 3, LABEL_WIDTH = 28, LINE_WIDTH = 96, REASON_INDENT = 8 };

static struct plain duration(int64_t nanoseconds)
{
    return format_duration(nanoseconds, "u");
}

static struct plain share(const struct statistics *statistics, int64_t nanoseconds)
{
    return format_share((double)nanoseconds, (double)statistics->times.whole);
}

static double sum_groups(const struct statistics *statistics, bool only_kernels)
{
    double sum = 0;
    ARRAY_EACH (const struct group, group, &statistics->groups)
        sum += !only_kernels || group->activity == ACTIVITY_KERNEL ? group->nanoseconds : 0;
    return sum;
}

/* Busy times would be equal on unequal devices, so work is work-items, weighted by their time. */
static double sum_work(const struct statistics *statistics, uint32_t device)
{
    double work = 0;
    ARRAY_EACH (const struct group, group, &statistics->groups) {
        double items = 0;
        DEVICE_SET_EACH (other, &group->devices)
            items += group->items[other];
        work += items > 0 ? group->nanoseconds * (group->items[device] / items) : 0;
    }
    return work;
}

static void write_devices(const struct statistics *statistics, const struct machine *machine,
                          FILE *file)
{
    static const char row[] = "%-6s %9s %5s %9s %10s %10s %11s %5s  %s\n";
    const struct times *const times = &statistics->times;
    fprintf(file, row, "device", "kernels", "busy", "copies", "bytes in", "bytes out",
            "peak memory", "work", "name");
    const device_set own = own_devices(machine);
    DEVICE_SET_EACH (i, &own)
        fprintf(file, row, plain_format("%" PRIu32, i).text,
                duration(times->computing[own_slot(i)]).text,
                share(statistics, times->computing[own_slot(i)]).text,
                duration(times->copying[own_slot(i)]).text,
                format_bytes(statistics->bytes_in[i]).text,
                format_bytes(statistics->bytes_out[i]).text,
                format_bytes(statistics->peak_bytes[own_slot(i)]).text,
                format_share(sum_work(statistics, i), sum_groups(statistics, true)).text,
                plain_of(machine->devices[i].name).text);
}

/* A graph's first run also allocates and checks, and the driver may still be compiling. So replays
 * have a column of their own. */
static void write_time(const struct statistics *statistics, const char *what, int64_t in_all,
                       int64_t in_replays, FILE *file)
{
    fprintf(file, "%9s %5s", duration(in_all).text, share(statistics, in_all).text);
    if (statistics->replays > 0)
        fprintf(file, " %9s",
                format_share((double)in_replays, (double)statistics->replay_times.whole).text);
    fprintf(file, "  %s\n", what);
}

static int64_t idle_time(const struct times *times)
{
    int64_t idle = times->together[0];
    for (size_t i = 0; i < ACTIVITIES; i++)
        idle -= times->instead[i];
    return idle;
}

static void write_overlap(const struct statistics *statistics, uint32_t devices, FILE *file)
{
    static const char *const instead[] = {
        [ACTIVITY_COPY] = "none: data was being copied",
        [ACTIVITY_CALL] = "none: a host function was running",
        [ACTIVITY_MESSAGE] = "none: a message between ranks was awaited",
        [ACTIVITY_UPKEEP] = "none: cldag was allocating, or checking footprints"};
    const struct times *const all = &statistics->times;
    const struct times *const replays = &statistics->replay_times;
    fprintf(file, "\n%9s %5s%s  %s\n", "time", "share", statistics->replays > 0 ? "   replays" : "",
            "devices that were computing");
    if (devices > 1)
        write_time(statistics, "two or more at once", times_together(all, 2),
                   times_together(replays, 2), file);
    if (devices > 2)
        write_time(statistics, "(all at once)", all->together[devices], replays->together[devices],
                   file);
    write_time(statistics, "one", all->together[1], replays->together[1], file);
    for (size_t i = ACTIVITY_COPY; i < ACTIVITIES; i++)
        if (all->instead[i] > 0)
            write_time(statistics, instead[i], all->instead[i], replays->instead[i], file);
    write_time(statistics, "none: the host or a driver was between commands", idle_time(all),
               idle_time(replays), file);
    if (all->late > 0)
        fprintf(file, "These leave out %s of commands that each outlasted very many others.\n",
                duration(all->late).text);
}

static int by_time(double first, double second)
{
    return (first < second) - (first > second);
}

static int by_group_time(const void *a, const void *b)
{
    return by_time(((const struct group *)a)->nanoseconds, ((const struct group *)b)->nanoseconds);
}

static int by_finding_time(const void *a, const void *b)
{
    return by_time(((const struct finding *)a)->nanoseconds,
                   ((const struct finding *)b)->nanoseconds);
}

static struct plain group_label(const struct group *group)
{
    const struct plain label = format_cut(group->label.text, LABEL_WIDTH);
    if (group->graph == 0)
        return label;
    return plain_format("%s (node %" PRIu32 "%s)", label.text, group->position,
                        group->has_others ? " and others" : "");
}

static void write_costliest(const struct statistics *statistics, FILE *file)
{
    const struct group *listed[COSTLIEST + 1];
    size_t count = 0;
    ARRAY_EACH (const struct group, group, &statistics->groups) {
        size_t at = count;
        for (; at > 0 && by_group_time(listed[at - 1], group) > 0; at--)
            listed[at] = listed[at - 1];
        listed[at] = group;
        count += count < COSTLIEST;
    }
    fprintf(file, "\n%9s %5s %9s  %-8s %s\n", "time", "share", "commands", "devices",
            "costliest nodes");
    for (size_t i = 0; i < count; i++)
        fprintf(file, "%9s %5s %9" PRIu64 "  %-8s %s\n",
                duration((int64_t)listed[i]->nanoseconds).text,
                format_share(listed[i]->nanoseconds, sum_groups(statistics, false)).text,
                listed[i]->executions,
                device_set_is_empty(&listed[i]->devices) ? "host"
                                                         : format_devices(&listed[i]->devices).text,
                group_label(listed[i]).text);
}

static void write_wrapped(const char *text, FILE *file)
{
    while (*text) {
        size_t length = min_size(strlen(text), LINE_WIDTH - REASON_INDENT);
        while (text[length] && text[length] != ' ')
            length--;
        fprintf(file, "%*s%.*s\n", REASON_INDENT, "", (int)length, text);
        text += length + (text[length] == ' ');
    }
}

static bool is_alike(const struct finding *a, const struct finding *b)
{
    return strcmp(a->reason, b->reason) == 0;
}

/* Writes the findings that are like `first`. */
static void write_reason(const struct statistics *statistics, struct finding first, FILE *file)
{
    double nanoseconds = 0;
    ARRAY_EACH (const struct finding, finding, &statistics->findings)
        nanoseconds += is_alike(finding, &first) ? finding->nanoseconds : 0;
    fprintf(file, "%6s  ", format_share(nanoseconds, sum_groups(statistics, true)).text);
    size_t count = 0;
    ARRAY_EACH (const struct finding, finding, &statistics->findings) {
        if (is_alike(finding, &first) && count++ < LISTED)
            fprintf(file, "%s%s", count > 1 ? ", " : "",
                    group_label(&statistics->groups.items[finding->group]).text);
    }
    if (count > LISTED)
        fprintf(file, " and %zu more", count - LISTED);
    fputs(":\n", file);
    write_wrapped(first.reason, file);
}

static void write_findings(const struct statistics *statistics, enum verdict verdict, FILE *file)
{
    bool has_heading = false;
    ARRAY_EACH (const struct finding, finding, &statistics->findings) {
        const struct finding *first = statistics->findings.items;
        while (!is_alike(first, finding))
            first++;
        if (finding->verdict != verdict || first != finding)
            continue;
        if (!has_heading)
            fprintf(file, "\nNot %s, with their share of the kernels' time:\n",
                    verdict == NOT_SPLIT ? "split" : "merged");
        has_heading = true;
        write_reason(statistics, *finding, file);
    }
}

void statistics_write(struct statistics *statistics, const struct machine *machine, FILE *file)
{
    fputs("cldag", file);
    if (machine->rank_count > 1)
        fprintf(file, " on rank %" PRIu32, machine->rank);
    if (statistics->runs == 0) {
        fputs(": no graph ran\n", file);
        return;
    }
    fprintf(file, ": %" PRIu64 " run%s", statistics->runs, plural(statistics->runs));
    if (statistics->failed_runs > 0)
        fprintf(file, " (%" PRIu64 " failed or cancelled)", statistics->failed_runs);
    fprintf(file, " took %s for %" PRIu64 " command%s, besides %s of planning and building\n\n",
            duration(statistics->times.whole).text, statistics->commands,
            plural(statistics->commands), duration(statistics->preparing).text);
    write_devices(statistics, machine, file);
    const device_set own = own_devices(machine);
    write_overlap(statistics, device_set_count(&own), file);
    write_costliest(statistics, file);
    if (statistics->merged_launches > 0)
        fprintf(file, "Merging turned %" PRIu64 " launches into %" PRIu64 ".\n",
                statistics->merged_members, statistics->merged_launches);
    if (statistics->findings.count > 0)
        qsort(statistics->findings.items, statistics->findings.count, sizeof(struct finding),
              by_finding_time);
    write_findings(statistics, NOT_SPLIT, file);
    write_findings(statistics, NOT_MERGED, file);
}
