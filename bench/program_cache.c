/* Times cldag_program_from_source with and without the cache, each time in a fresh process.
 * Usage: program_cache [DEVICES] */
#include <cldag.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { SAMPLES = 5, LARGE = 16, STEPS = 32, COUNT = 4096, TEXT_SIZE = 1 << 16 };

/* Each seed gives a text that no cache has seen, the driver's included. */
struct sample {
    const char *devices;
    const char *cache;
    int kernels;
    unsigned seed;
};

struct times {
    double build, first_run; /* in milliseconds */
};

[[noreturn]] static void give_up(const char *why)
{
    fprintf(stderr, "program_cache: %s\n", why);
    exit(EXIT_FAILURE);
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec * 1e-6;
}

static const char *text_of(struct sample sample)
{
    static char text[TEXT_SIZE];
    char *end = text;
    for (int k = 0; k < sample.kernels; k++) {
        end += sprintf(end, "kernel void mix%d(global uint *out) {\n", k);
        end += sprintf(end, "    uint v = get_global_id(0) + %uu;\n", sample.seed + (unsigned)k);
        for (int step = 0; step < STEPS; step++)
            end += sprintf(end, "    v = (v ^ v >> 15) * %du;\n", 2 * step + 3);
        end += sprintf(end, "    out[get_global_id(0)] = v;\n}\n");
    }
    return text;
}

static uint32_t mix(uint32_t value)
{
    for (uint32_t step = 0; step < STEPS; step++)
        value = (value ^ value >> 15) * (2 * step + 3);
    return value;
}

static struct times build_and_check(struct sample sample)
{
    static uint32_t found[COUNT];
    const char *const text = text_of(sample);
    setenv("CLDAG_CACHE", sample.cache, 1);
    cldag_context *const context = cldag_context_new(sample.devices);
    const double start = now();
    cldag_program *const program = cldag_program_from_source(context, text, nullptr);
    const double built = now();
    cldag_buffer *const out = cldag_buffer_new(context, CLDAG_UINT, CLDAG_SHAPE(COUNT));
    cldag_graph *const graph = cldag_graph_new(context);
    cldag_add_kernel(graph, program, "mix0", CLDAG_RANGE(COUNT), cldag_out(out, "[x]"));
    cldag_add_download(graph, out, found);
    if (cldag_run(graph) != CLDAG_OK)
        give_up(cldag_last_error());
    const struct times times = {built - start, now() - built};
    cldag_context_free(context);
    for (uint32_t i = 0; i < COUNT; i++)
        if (found[i] != mix(sample.seed + i))
            give_up("the result is wrong");
    return times;
}

static struct times in_fresh_process(struct sample sample)
{
    int ends[2];
    struct times times;
    if (fflush(stdout) != 0 || pipe(ends) != 0)
        give_up("cannot write or make a pipe");
    const pid_t child = fork();
    if (child == 0) {
        times = build_and_check(sample);
        exit(write(ends[1], &times, sizeof times) != sizeof times);
    }
    close(ends[1]);
    int status;
    if (read(ends[0], &times, sizeof times) != sizeof times ||
        waitpid(child, &status, 0) != child || status != 0)
        give_up("a measuring process failed");
    close(ends[0]);
    return times;
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double values[SAMPLES])
{
    qsort(values, SAMPLES, sizeof *values, ascending);
    return values[SAMPLES / 2];
}

static void print_row(const char *state, struct sample sample, bool is_new)
{
    static unsigned new_texts;
    double builds[SAMPLES];
    double runs[SAMPLES];
    for (int i = 0; i < SAMPLES; i++) {
        struct sample next = sample;
        next.seed += is_new ? ++new_texts : 0;
        const struct times times = in_fresh_process(next);
        builds[i] = times.build;
        runs[i] = times.first_run;
    }
    printf("%7d  %-28s %9.2f %12.2f\n", sample.kernels, state, median(builds), median(runs));
}

static void print_rows(struct sample cached)
{
    struct sample uncached = cached;
    uncached.cache = "0";
    print_row("cold, cache off", uncached, true);
    print_row("cold", cached, true);
    /* PoCL's binary is stored after one source build more than it has kernels. */
    in_fresh_process(cached);
    double slowest = 0;
    for (int i = 0; i < cached.kernels; i++) {
        const double build = in_fresh_process(cached).build;
        slowest = build > slowest ? build : slowest;
    }
    printf("%7d  %-28s %9.2f\n", cached.kernels, "slowest while warming", slowest);
    print_row("warm, driver's cache alone", uncached, false);
    print_row("warm", cached, false);
}

static int remove_file(const char *path, const struct stat *, int, struct FTW *)
{
    return remove(path);
}

int main(int argc, char **argv)
{
    if (argc > 2)
        give_up("usage: program_cache [DEVICES]");
    char folder[] = "program-cache-XXXXXX";
    if (!mkdtemp(folder))
        give_up("cannot make a cache in the working folder");
    const unsigned seed = (unsigned)time(nullptr) * 1000;
    printf("kernels  %-28s %9s %12s\n", "state", "build ms", "first run ms");
    print_rows((struct sample){argv[1], folder, 1, seed});
    print_rows((struct sample){argv[1], folder, LARGE, seed});
    return nftw(folder, remove_file, 2, FTW_DEPTH | FTW_PHYS) != 0;
}
