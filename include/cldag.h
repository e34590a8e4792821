/* cldag runs a DAG of buffer and kernel nodes on all of a machine's OpenCL devices at once.
 *
 * Given true footprints, a run gives the result of running the nodes one by one, in the order they
 * were added, on one device. This header is the API reference.
 *
 * Threads: contexts are independent of each other. Within one, any threads may call any functions
 * at once, also on the same program, buffer or graph; calls that edit one graph take effect in some
 * order. A context does one run at a time, in the order they were started. There is one rule: a
 * handle may be freed only when no other thread is in a call that was given it, or will make one. A
 * graph's nodes count as the graph, and everything made from a context as the context. Graphs and
 * queued runs keep alive the handles that they use, but not host arrays, variables or pinned
 * memory.
 *
 * Processes: fork before the first context, or exec after the fork. In any other child, calls fail
 * at once with a message that says so, and freeing does nothing. The parent is not affected.
 *
 * <cldag_opencl.h> adds what is needed to mix cldag with other OpenCL code. */
#ifndef CLDAG_H
#define CLDAG_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

typedef struct cldag_context cldag_context;
typedef struct cldag_program cldag_program;
typedef struct cldag_buffer cldag_buffer;
typedef struct cldag_graph cldag_graph;
typedef struct cldag_node cldag_node;

/* ---- Version -------------------------------------------------------------------------------- */

/* That of this header, also as a string such as "1.2.3". */
#define CLDAG_VERSION_MAJOR 0
#define CLDAG_VERSION_MINOR 1
#define CLDAG_VERSION_PATCH 0
#define CLDAG_VERSION CLDAG_DOTTED_(CLDAG_VERSION_MAJOR, CLDAG_VERSION_MINOR, CLDAG_VERSION_PATCH)

/* That of the library that the program is running with. */
const char *cldag_version(void);

/* ---- Errors ---------------------------------------------------------------------------------
 *
 * Errors stick, so checking cldag_run is enough. A constructor that fails returns NULL. Passing
 * that NULL on fails too and keeps the first message. A graph that lost a node or a setting refuses
 * to run and reports that first error, while its context stays usable. */

typedef enum cldag_status {
    CLDAG_OK = 0,
    CLDAG_ERROR_ARGUMENT,  /* a call, a footprint or an environment variable is wrong */
    CLDAG_ERROR_MEMORY,    /* the host or a device lacks the memory */
    CLDAG_ERROR_FILE,      /* a kernel file cannot be read, or a report written */
    CLDAG_ERROR_BUILD,     /* a program does not compile; the message has the compiler's log */
    CLDAG_ERROR_DEVICE,    /* no device matches, or a driver failed */
    CLDAG_ERROR_INTERNAL,  /* a fault in cldag */
    CLDAG_ERROR_CALLBACK,  /* a host or native node's function did not return 0 */
    CLDAG_ERROR_FOOTPRINT, /* a kernel was seen to stray from its footprints (docs/checking.md) */
    CLDAG_CANCELLED
} cldag_status;

/* The message of this thread's last failure, or "". The next failure overwrites it. */
const char *cldag_last_error(void);

/* ---- Contexts and devices ------------------------------------------------------------------- */

/* Opens the devices that `devices` selects: a comma list of `all`, `gpu`, `cpu` or part of a name,
 * each with an optional `:index` and `/N`, which makes N logical devices of each. NULL or "" means
 * the variable CLDAG_DEVICES, else every GPU of the platform with the strongest one, else the CPU.
 * CLDAG_SPLIT, CLDAG_LINK, CLDAG_MERGE, CLDAG_MEMORY_LIMIT, CLDAG_CHECK, CLDAG_STATS, CLDAG_TRACE
 * and CLDAG_DOT are read here too. */
cldag_context *cldag_context_new(const char *devices);

/* Cancels any runs, and also frees everything made from the context. Accepts NULL. In a function
 * that one of its runs calls, it does nothing. */
void cldag_context_free(cldag_context *context);

/* The number of logical devices; 0 for NULL. */
size_t cldag_device_count(const cldag_context *context);

typedef enum cldag_device_kind {
    CLDAG_DEVICE_NONE, /* there is no such device */
    CLDAG_DEVICE_CPU,
    CLDAG_DEVICE_GPU,
    CLDAG_DEVICE_OTHER
} cldag_device_kind;

/* Facts for choosing a kernel's form. With no such device they are NULL, CLDAG_DEVICE_NONE and 0.
 * The name lasts as long as the context. Logical devices share out their device's compute units. */
const char *cldag_device_name(const cldag_context *context, size_t device);
cldag_device_kind cldag_device_kind_of(const cldag_context *context, size_t device);
size_t cldag_device_compute_units(const cldag_context *context, size_t device);

/* The bytes that cldag may use on a device: its share of the memory, less a sixteenth for the
 * driver, and at most CLDAG_MEMORY_LIMIT. 0 with no such device. */
uint64_t cldag_device_memory(const cldag_context *context, size_t device);

/* The name and version of a device's driver, and the selector of its physical device, such as
 * "gpu:1", which is "" in a wrapped context. They last as long as the context, and are NULL with no
 * such device. */
const char *cldag_device_driver(const cldag_context *context, size_t device);
const char *cldag_device_selector(const cldag_context *context, size_t device);

/* Lists the host's cores that are nearest a device, as taskset -c takes them: "0-15,32-47". They
 * are all of them unless the device is an NVIDIA or AMD card. Writes and returns as snprintf does;
 * the list is empty with no such device, or if the host does not tell. */
size_t cldag_device_near_cores(const cldag_context *context, size_t device, char *list,
                               size_t size);

/* The MPI rank that has a device, in a context of <cldag-mpi.h>; else 0. */
size_t cldag_device_rank(const cldag_context *context, size_t device);

/* ---- Programs ------------------------------------------------------------------------------- */

/* Builds OpenCL C for every device. `options` are those of clBuildProgram, or NULL. Includes are
 * looked for beside the including file (for a string, in the working folder), then in each -I
 * folder. Names that start with `cldag_` are reserved. Builds are cached on disk; the variable
 * CLDAG_CACHE names another folder for that, or is 0 for none (docs/cache.md). */
cldag_program *cldag_program_from_source(cldag_context *context, const char *source,
                                         const char *options);
cldag_program *cldag_program_from_file(cldag_context *context, const char *path,
                                       const char *options);

/* Graphs that use the program keep it alive. Accepts NULL. */
void cldag_program_free(cldag_program *program);

/* ---- Buffers -------------------------------------------------------------------------------- */

/* The type of an element: one of the constants below, or CLDAG_BYTES(size) for a struct or a
 * vector. */
typedef uint64_t cldag_type;
enum {
    CLDAG_CHAR = 1,
    CLDAG_UCHAR,
    CLDAG_SHORT,
    CLDAG_USHORT,
    CLDAG_INT,
    CLDAG_UINT,
    CLDAG_LONG,
    CLDAG_ULONG,
    CLDAG_HALF,
    CLDAG_FLOAT,
    CLDAG_DOUBLE
};
/* `size` is evaluated twice. One too large to encode gives a type that every function refuses. */
#define CLDAG_BYTES(size) ((cldag_type)(size) >> 56 ? 0 : (cldag_type)(size) << 8)

/* One to three sizes in C order, outermost first: CLDAG_SHAPE(rows, columns). */
typedef struct cldag_shape {
    size_t dimensions;
    size_t size[3];
} cldag_shape;
#define CLDAG_SHAPE(...) CLDAG_SIZES_(cldag_shape_of, __VA_ARGS__)
cldag_shape cldag_shape_of(size_t dimensions, size_t first, size_t second, size_t third);

/* A new buffer reads as zeros, and keeps its contents between runs and between graphs. A device
 * allocates only the rows (outermost indices) from the first to the last that it comes to touch.
 * What it has no room for is kept on the host and streamed through (docs/scheduling.md). */
cldag_buffer *cldag_buffer_new(cldag_context *context, cldag_type type, cldag_shape shape);

/* Graphs that use the buffer keep it alive. Accepts NULL. */
void cldag_buffer_free(cldag_buffer *buffer);

/* Host memory that GPUs copy at the full speed of their link, with no help from the host's
 * cores, which other memory needs. It takes a while to get, so keep it. It is freed with the
 * context at the latest. */
void *cldag_pinned_new(cldag_context *context, size_t bytes);
void cldag_pinned_free(cldag_context *context, void *memory);

/* Some elements of a buffer: cldag_box_of(CLDAG_AT(row, column), CLDAG_SHAPE(rows, columns)). */
typedef struct cldag_box {
    cldag_shape origin, shape;
} cldag_box;
#define CLDAG_AT CLDAG_SHAPE
cldag_box cldag_box_of(cldag_shape origin, cldag_shape shape);

typedef enum cldag_operator {
    CLDAG_SUM = 1, /* integers wrap round */
    CLDAG_MIN,     /* in a reduction, a NaN wins */
    CLDAG_MAX,
    CLDAG_OR,            /* of the bits of integers */
    CLDAG_SUM_OF_SQUARES /* for reductions only */
} cldag_operator;

/* ---- Kernel arguments ----------------------------------------------------------------------- */

/* Made by the functions below. The fields are private. */
typedef struct cldag_arg {
    uint64_t kind;
    cldag_type type;
    cldag_buffer *buffer;
    const char *reads;
    const char *writes;
    const void *bytes;
    size_t size;
    unsigned char value[8];
    cldag_graph *loop;
    cldag_shape shape;
    double numbers[2];
    uint64_t reserved[4];
} cldag_arg;

/* A footprint says which elements one work-item touches, written like the kernel's subscripts:
 * "[y-1..y+1][x]". NULL means anywhere, which is always right, but a node that writes anywhere is
 * not split. Output elements that the kernel leaves alone keep their values. docs/footprints.md
 * has the grammar. */
cldag_arg cldag_in(cldag_buffer *buffer, const char *footprint);
cldag_arg cldag_out(cldag_buffer *buffer, const char *footprint);
cldag_arg cldag_inout(cldag_buffer *buffer, const char *reads, const char *writes);

/* An output whose old contents are given up, which spares fetching them. The kernel must write
 * every element of the footprint, so one with gaps, such as "[2*x]", is refused. */
cldag_arg cldag_overwrite(cldag_buffer *buffer, const char *footprint);

/* An output that the kernel scatters into with atomics that apply `operation`, such as a histogram.
 * The kernel can then be split: each device gets a private copy, merged afterwards. So it may not
 * use the values that it finds there. */
cldag_arg cldag_accumulate(cldag_buffer *buffer, cldag_operator operation);

/* What a bare buffer among a kernel's arguments stands for: it may be read anywhere, and written
 * anywhere unless the kernel's pointer is const. */
cldag_arg cldag_bare(cldag_buffer *buffer);

cldag_arg cldag_char(int8_t value);
cldag_arg cldag_uchar(uint8_t value);
cldag_arg cldag_short(int16_t value);
cldag_arg cldag_ushort(uint16_t value);
cldag_arg cldag_int(int32_t value);
cldag_arg cldag_uint(uint32_t value);
cldag_arg cldag_long(int64_t value);
cldag_arg cldag_ulong(uint64_t value);
cldag_arg cldag_float(float value);
cldag_arg cldag_double(double value);

/* A vector or a struct, by value. The bytes are copied when the node is added. */
cldag_arg cldag_bytes(const void *value, size_t size);

/* These three are values that change without a new plan, so a footprint cannot name them. */

/* Whatever `variable`, of `type`, holds when each run is started. */
cldag_arg cldag_variable(cldag_type type, const void *variable);

/* Whatever a buffer of one element holds when the node is reached. It comes by way of the host, so
 * in a tight loop it is quicker to pass the buffer itself. */
cldag_arg cldag_value_of(cldag_buffer *buffer);

/* start + step * i as a scalar `type`, in iteration i of the nearest enclosing loop over `body`. i
 * is 0 if there is none, as when the body is run by itself. */
cldag_arg cldag_index(cldag_graph *body, cldag_type type, double start, double step);

/* Memory for a `local` pointer. */
cldag_arg cldag_local(size_t bytes);

/* ---- Graphs --------------------------------------------------------------------------------- */

/* One to three sizes in OpenCL's order, fastest first: CLDAG_RANGE(x, y). */
typedef struct cldag_range {
    size_t dimensions;
    size_t size[3];
} cldag_range;
#define CLDAG_RANGE(...) CLDAG_SIZES_(cldag_range_of, __VA_ARGS__)
cldag_range cldag_range_of(size_t dimensions, size_t x, size_t y, size_t z);

cldag_graph *cldag_graph_new(cldag_context *context);

/* Frees the graph and its nodes once no other graph repeats it. Accepts NULL. */
void cldag_graph_free(cldag_graph *graph);

/* Copy the whole buffer from or to a host array, which is touched only during a run. Nodes that
 * touch the same host memory keep their order. */
cldag_node *cldag_add_upload(cldag_graph *graph, cldag_buffer *buffer, const void *host);
cldag_node *cldag_add_download(cldag_graph *graph, cldag_buffer *buffer, void *host);

/* The same for a box, whose first element is at `host`. There, `row_pitch` bytes lie between the
 * starts of its innermost rows, and `plane_pitch`, a multiple of that, between the planes of a box
 * of three dimensions. A pitch of 0 means no gap. */
cldag_node *cldag_add_upload_box(cldag_graph *graph, cldag_buffer *buffer, cldag_box box,
                                 const void *host, size_t row_pitch, size_t plane_pitch);
cldag_node *cldag_add_download_box(cldag_graph *graph, cldag_buffer *buffer, cldag_box box,
                                   void *host, size_t row_pitch, size_t plane_pitch);

/* Sets elements to `value`: any argument that is a value of the buffer's type. */
cldag_node *cldag_add_fill(cldag_graph *graph, cldag_buffer *buffer, cldag_arg value);
cldag_node *cldag_add_fill_box(cldag_graph *graph, cldag_buffer *buffer, cldag_box box,
                               cldag_arg value);

/* Copies a buffer to one of the same type and shape, or a box to `origin` in a buffer of the same
 * type and dimensions. Within one buffer, the two places may not overlap. */
cldag_node *cldag_add_copy(cldag_graph *graph, cldag_buffer *to, cldag_buffer *from);
cldag_node *cldag_add_copy_box(cldag_graph *graph, cldag_buffer *to, cldag_shape origin,
                               cldag_buffer *from, cldag_box box);

/* Reduces `input`, or the products of `a` and `b`, which have one type and shape, into a buffer of
 * one element. Elements are first converted to the result's type, which may be wider. They are
 * combined pairwise in an order that the shape alone fixes, so the result is the same bit for bit
 * on any number of devices. Each device reduces the rows that it holds. An empty input gives the
 * operator's identity, which for a floating-point sum is -0. */
cldag_node *cldag_add_reduce(cldag_graph *graph, cldag_buffer *result, cldag_operator operation,
                             cldag_buffer *input);
cldag_node *cldag_add_dot(cldag_graph *graph, cldag_buffer *result, cldag_buffer *a,
                          cldag_buffer *b);

/* cldag_add_kernel(graph, program, name, range, arguments...) launches a kernel, with up to 39
 * arguments; the function takes up to 65,535. Strings are copied. A range with a zero in it makes a
 * node that does nothing. */
#define cldag_add_kernel(graph, program, name, ...)                                                \
    CLDAG_CALL_(cldag_add_kernel_array, (graph, program, name), __VA_ARGS__, cldag_local(0))
cldag_node *cldag_add_kernel_array(cldag_graph *graph, cldag_program *program, const char *name,
                                   cldag_range range, const cldag_arg *arguments, size_t count);

/* A host node's function. arguments[i] points to a value, or to element 0 of an array shaped like a
 * buffer, of which the function may touch what it declared. Anything but 0 fails the run. */
typedef int cldag_host_function(void *user, void *const *arguments);

/* cldag_add_host(graph, function, user, arguments...) calls a function on the host, while devices
 * go on with work that does not depend on it. Host nodes run in order among themselves, on the
 * thread that called cldag_run, or on one of cldag's after cldag_start. Their footprints use no
 * ids. To order one against the upload or download of an array that it touches by itself, use
 * cldag_node_after. */
#define cldag_add_host(graph, function, ...)                                                       \
    CLDAG_CALL_(cldag_add_host_array, (graph, function), __VA_ARGS__, cldag_local(0))
cldag_node *cldag_add_host_array(cldag_graph *graph, cldag_host_function *function, void *user,
                                 const cldag_arg *arguments, size_t count);

/* Runs `body` a number of times, with no join between iterations. The body is referenced, not
 * copied, so later edits to it count. */
cldag_node *cldag_add_repeat(cldag_graph *graph, cldag_graph *body, size_t times);

/* A join: every earlier node finishes, on every device, before any later node starts. */
cldag_node *cldag_add_barrier(cldag_graph *graph);

/* A test of the value in a buffer of one scalar. A NaN is neither above nor below anything. The
 * fields are private. */
typedef struct cldag_condition {
    cldag_buffer *buffer;
    int64_t comparison;
    double threshold;
} cldag_condition;
cldag_condition cldag_nonzero(cldag_buffer *buffer);
cldag_condition cldag_above(cldag_buffer *buffer, double threshold);
cldag_condition cldag_below(cldag_buffer *buffer, double threshold);

/* Runs `body` while the condition holds, testing before each iteration, and at most `limit` times.
 * Reaching the limit is no error; cldag_node_iterations tells. */
cldag_node *cldag_add_while(cldag_graph *graph, cldag_condition condition, cldag_graph *body,
                            size_t limit);

/* Runs `then` if the condition holds, else `otherwise`, which may be NULL. */
cldag_node *cldag_add_if(cldag_graph *graph, cldag_condition condition, cldag_graph *then,
                         cldag_graph *otherwise);

/* ---- Running -------------------------------------------------------------------------------- */

/* Plans the graph if it is new or was edited, or if measurements show a better way, runs it, and
 * waits for it. When it returns, nothing is in flight. If a run fails or is cancelled part way, the
 * elements that the graph writes are in doubt, and runs that read them are refused until they are
 * written anew. */
cldag_status cldag_run(cldag_graph *graph);

/* Does the planning and building of the next run now, which also finds what would not fit. Checks
 * of footprints need the data, so they and their builds are left to the run. */
cldag_status cldag_plan(cldag_graph *graph);

/* Predicts the seconds of a run from what earlier runs have measured, and else from estimates. With
 * `like` NULL, it is the next run here. Otherwise it is a repeated run on an imagined machine of
 * `count` separate devices (1 to 1024), of which number i is like this context's device like[i].
 * Host functions count as instant, an if takes its first branch, and a while loop runs at most 100
 * times. */
cldag_status cldag_predict(cldag_graph *graph, const size_t *like, size_t count, double *seconds);

/* Queues a run and returns at once. Its host arrays are in use until it ends. Editing the graph or
 * its bodies meanwhile does not affect it, but waits until its turn has come. A node's function
 * cannot wait, so there such an edit fails. */
cldag_status cldag_start(cldag_graph *graph);

/* Whether every run of the graph has ended. */
bool cldag_poll(cldag_graph *graph);

/* Waits for every run of the graph, and reports the first failure of those that cldag_start queued
 * since the last wait. A node's function, or a progress function, cannot wait or run. */
cldag_status cldag_wait(cldag_graph *graph);

/* Asks every run of the graph to end early with CLDAG_CANCELLED, and does not wait. Commands that
 * a device already has still finish. */
void cldag_cancel(cldag_graph *graph);

/* `fraction` rises to 1, counting commands, and a while loop's as if it will reach its limit.
 * Anything but 0 cancels the run. */
typedef int cldag_progress_function(void *user, double fraction);

/* Has `function`, or NULL for none, called about ten times a second during later runs and once when
 * they succeed, on the thread that runs host nodes. */
void cldag_graph_on_progress(cldag_graph *graph, cldag_progress_function *function, void *user);

/* cldag_call(program, name, range, arguments...) runs one kernel on host arrays and waits for it.
 */
#define cldag_call(program, name, ...)                                                             \
    CLDAG_CALL_(cldag_call_array, (program, name), __VA_ARGS__, cldag_local(0))
cldag_status cldag_call_array(cldag_program *program, const char *name, cldag_range range,
                              const cldag_arg *arguments, size_t count);

/* A host array as an argument of cldag_call. The kernel reads it, and unless its pointer is const,
 * changes it, within `footprint`. Two arrays that it changes are the same or do not overlap. */
cldag_arg cldag_array(const void *host, cldag_type type, cldag_shape shape, const char *footprint);

/* ---- Nodes ---------------------------------------------------------------------------------- */

/* A kernel node's work-group size, which must divide its range. Without one, a kernel that can
 * observe its group gets a size chosen from the kernel and the whole range alone. */
void cldag_node_set_local(cldag_node *node, cldag_range local);

/* Runs a node whole on one device, or sends an upload there. On a loop or an if, it applies to
 * every node inside that has no pin of its own. Among MPI ranks, it also keeps a download or a host
 * node to that device's rank (docs/mpi.md). */
void cldag_node_pin(cldag_node *node, size_t device);

/* An explicit edge: `node` starts after `earlier`, which was added to the same graph before it,
 * has finished. Edges that follow from footprints need no call. */
void cldag_node_after(cldag_node *node, cldag_node *earlier);

/* Gives an upload or a download another host array, for runs started from now on. That needs no new
 * plan unless it changes how the graph's host arrays overlap, or whether a large one is pinned. */
void cldag_node_set_host(cldag_node *node, const void *host);

/* How often a loop ran its body, the last time that a run reached it; for an if, 1 if the condition
 * held. During a run it is the count so far. A repeat that has begun gives its whole count. */
size_t cldag_node_iterations(const cldag_node *node);

/* The number of devices that the node's last run used; 0 before its first. */
size_t cldag_node_device_count(const cldag_node *node);

/* The fraction of a kernel node's work-items that its last run gave to a device. */
double cldag_node_device_share(const cldag_node *node, size_t device);

/* Why a kernel node's last run did not split it, as a constant string. NULL if it was split, has
 * not run, or is no kernel. */
const char *cldag_node_why_whole(const cldag_node *node);

/* ---- Seeing what ran where ------------------------------------------------------------------ */

/* Names appear in reports and in later errors. They are copied, and may hold any bytes: what cannot
 * be shown is spelt out as in C, and a name is cut after 199 bytes. NULL or "" means none. */
void cldag_node_set_name(cldag_node *node, const char *name);
cldag_status cldag_buffer_set_name(cldag_buffer *buffer, const char *name);

/* The variables ask for these of each new context, with no call; see docs/seeing.md. */
typedef enum cldag_report_kind {
    CLDAG_REPORT_STATS = 1, /* CLDAG_STATS=1: a table of busy times, overlap, and what hinders it */
    CLDAG_REPORT_TRACE,     /* CLDAG_TRACE=FILE: JSON for Perfetto, or for FILE.svg a picture */
    CLDAG_REPORT_DOT        /* CLDAG_DOT=FILE: the graphs, for Graphviz */
} cldag_report_kind;

/* Begins a report on the context's later runs. The file is made or emptied at once; NULL means
 * stderr. Any number may be open. While a table or a trace is, every command is timed, which costs
 * some microseconds each. */
cldag_status cldag_report_begin(cldag_context *context, cldag_report_kind kind, const char *path);

/* Writes and ends all that cldag_report_begin began, with the runs that have ended so far. Freeing
 * the context does so too, and else the program's exit, but they cannot tell of a failure. */
cldag_status cldag_report_end(cldag_context *context);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif

#ifdef __cplusplus
}
#endif

#include <cldag_macros.h>

#endif
