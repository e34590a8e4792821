/* cldag runs a DAG of buffer and kernel nodes on all of a machine's OpenCL devices at once.
 *
 * Given true footprints, a run gives the result of running the nodes one by one, in the order they
 * were added, on one device. This header is the API reference.
 *
 * Any thread may call any function. Calls on objects of one context take turns, and runs take
 * effect in the order they were started. */
#ifndef CLDAG_H
#define CLDAG_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#include <initializer_list>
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

/* ---- Errors ---------------------------------------------------------------------------------
 *
 * Errors stick, so checking cldag_run is enough. A constructor that fails returns NULL. Passing
 * that NULL on fails too and keeps the first message. A graph that lost a node or a setting refuses
 * to run and reports that first error, while its context stays usable. */

typedef enum cldag_status {
    CLDAG_OK = 0,
    CLDAG_ERROR_ARGUMENT, /* a call, a footprint or an environment variable is wrong */
    CLDAG_ERROR_MEMORY,   /* the host or a device lacks the memory */
    CLDAG_ERROR_FILE,     /* a kernel file cannot be read */
    CLDAG_ERROR_BUILD,    /* a program does not compile; the message has the compiler's log */
    CLDAG_ERROR_DEVICE,   /* no device matches, or a driver failed */
    CLDAG_ERROR_INTERNAL  /* a fault in cldag */
} cldag_status;

/* The message of this thread's last failure, or "". The next failure overwrites it. */
const char *cldag_last_error(void);

/* ---- Contexts and devices ------------------------------------------------------------------- */

/* Opens the devices that `devices` selects: a comma list of `all`, `gpu`, `cpu` or part of a name,
 * each with an optional `:index` and `/N`, which makes N logical devices of each. NULL or "" means
 * the variable CLDAG_DEVICES, else every GPU of the platform with the strongest one, else the CPU.
 * CLDAG_SPLIT and CLDAG_LINK are read here too. */
cldag_context *cldag_context_new(const char *devices);

/* Also frees every program, buffer and graph made from the context. Accepts NULL. */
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

/* The type of an element: one of the constants below, or CLDAG_BYTES(size) for a struct. */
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
#define CLDAG_BYTES(size) ((cldag_type)(size) << 8)

/* One to three sizes in C order, outermost first: CLDAG_SHAPE(rows, columns). */
typedef struct cldag_shape {
    size_t dimensions;
    size_t size[3];
} cldag_shape;
#define CLDAG_SHAPE(...) CLDAG_SIZES_(cldag_shape_of, __VA_ARGS__)
cldag_shape cldag_shape_of(size_t dimensions, size_t first, size_t second, size_t third);

/* A new buffer reads as zeros, and keeps its contents between runs and between graphs. A device
 * allocates only the rows (outermost indices) that it comes to touch. */
cldag_buffer *cldag_buffer_new(cldag_context *context, cldag_type type, cldag_shape shape);

/* Graphs that use the buffer keep it alive. Accepts NULL. */
void cldag_buffer_free(cldag_buffer *buffer);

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
    uint64_t reserved[4];
} cldag_arg;

/* A footprint says which elements one work-item touches, written like the kernel's subscripts:
 * "[y-1..y+1][x]". NULL means anywhere, which is always right, but a node that writes anywhere is
 * not split. Output elements that the kernel leaves alone keep their values. docs/footprints.md
 * has the grammar. */
cldag_arg cldag_in(cldag_buffer *buffer, const char *footprint);
cldag_arg cldag_out(cldag_buffer *buffer, const char *footprint);
cldag_arg cldag_inout(cldag_buffer *buffer, const char *reads, const char *writes);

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

/* cldag_add_kernel(graph, program, name, range, arguments...) launches a kernel. Strings are
 * copied. A range with a zero in it makes a node that does nothing. */
#define cldag_add_kernel(graph, program, name, ...)                                                \
    CLDAG_ADD_KERNEL_(graph, program, name, __VA_ARGS__, cldag_local(0))
cldag_node *cldag_add_kernel_array(cldag_graph *graph, cldag_program *program, const char *name,
                                   cldag_range range, const cldag_arg *arguments, size_t count);

/* Runs `body` a number of times, with no join between iterations. The body is referenced, not
 * copied, so later edits to it count. */
cldag_node *cldag_add_repeat(cldag_graph *graph, cldag_graph *body, size_t times);

/* A join: every earlier node finishes, on every device, before any later node starts. */
cldag_node *cldag_add_barrier(cldag_graph *graph);

/* Plans the graph if it is new or was edited, runs it, and waits for it. When it returns, nothing
 * is in flight. If a driver fails part way, the elements that the graph writes are in doubt, and
 * runs that read them are refused until they are written anew. */
cldag_status cldag_run(cldag_graph *graph);

/* ---- Nodes ---------------------------------------------------------------------------------- */

/* A kernel node's work-group size, which must divide its range. Without one, a kernel that can
 * observe its group gets a size chosen from the kernel and the whole range alone. */
void cldag_node_set_local(cldag_node *node, cldag_range local);

/* Runs a kernel node whole on one device, or sends an upload there. On a repeat node, it applies to
 * every node inside that has no pin of its own. */
void cldag_node_pin(cldag_node *node, size_t device);

/* An explicit edge: `node` starts after `earlier`, which was added to the same graph before it,
 * has finished. Edges that follow from footprints need no call. */
void cldag_node_after(cldag_node *node, cldag_node *earlier);

/* The number of devices that the node's last run used; 0 before its first. */
size_t cldag_node_device_count(const cldag_node *node);

/* The fraction of a kernel node's work-items that its last run gave to a device. */
double cldag_node_device_share(const cldag_node *node, size_t device);

/* Why a kernel node's last run did not split it, as a constant string. NULL if it was split, has
 * not run, or is no kernel. */
const char *cldag_node_why_whole(const cldag_node *node);

/* ---- Private to the macros above ------------------------------------------------------------ */

#define CLDAG_SIZES_(make, ...) CLDAG_PAD_(make, CLDAG_COUNT_(__VA_ARGS__), __VA_ARGS__, 1, 1, 1)
#define CLDAG_PAD_(make, count, a, b, c, ...) make(count, (size_t)(a), (size_t)(b), (size_t)(c))
#define CLDAG_COUNT_(...) CLDAG_NINTH_(__VA_ARGS__, 8, 7, 6, 5, 4, 3, 2, 1, 0)
#define CLDAG_NINTH_(a, b, c, d, e, f, g, h, ninth, ...) ninth

#ifdef __GNUC__
#pragma GCC visibility pop
#endif

/* The list ends in a spare argument, so that it is never empty. */
#ifdef __cplusplus
}
inline cldag_node *cldag_add_kernel_list_(cldag_graph *graph, cldag_program *program,
                                          const char *name, cldag_range range,
                                          std::initializer_list<cldag_arg> list)
{
    return cldag_add_kernel_array(graph, program, name, range, list.begin(), list.size() - 1);
}
#define CLDAG_ADD_KERNEL_(graph, program, name, range, ...)                                        \
    cldag_add_kernel_list_(graph, program, name, range, {__VA_ARGS__})
#else
#define CLDAG_ADD_KERNEL_(graph, program, name, range, ...)                                        \
    cldag_add_kernel_array(graph, program, name, range, (const cldag_arg[]){__VA_ARGS__},          \
                           sizeof((const cldag_arg[]){__VA_ARGS__}) / sizeof(cldag_arg) - 1)
#endif

#endif
