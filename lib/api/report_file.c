#include "api/report_file.h"

#include "base/hash.h"
#include "base/text.h"

#include <inttypes.h>
#include <sys/stat.h>

static struct series {
    uint64_t path; /* a hash */
    uint64_t count;
} series[CLDAG_REPORT_DOT + 1];

/* /dev/stdout may lead to an ordinary file. */
static bool is_shared(const char *path)
{
    static const char streams[] = "/dev/std";
    struct stat facts;
    return strncmp(path, streams, strlen(streams)) == 0 ||
           (stat(path, &facts) == 0 && !S_ISREG(facts.st_mode));
}

cldag_status numbered_file_take(struct numbered_file *file, cldag_report_kind kind,
                                const char *path, const struct machine *machine)
{
    if (series[kind].path != hash_string(0, path))
        series[kind] = (struct series){hash_string(0, path), 0};
    *file = (struct numbered_file){kind, is_shared(path) ? 0 : ++series[kind].count, nullptr};
    struct text text = {};
    const char *const name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    const char *const dot = strrchr(name, '.');
    const char *const extension = dot && dot > name ? dot : name + strlen(name);
    text_append(&text, path, (size_t)(extension - path));
    if (file->number > 0 && machine->rank_count > 1)
        text_format(&text, ".rank%" PRIu32, machine->rank);
    if (file->number > 1)
        text_format(&text, ".%" PRIu64, file->number);
    text_append(&text, extension, strlen(extension));
    return text_finish(&text, &file->path);
}

void numbered_file_give_back(const struct numbered_file *file)
{
    if (file->number > 0 && file->number == series[file->kind].count)
        series[file->kind].count--;
}
