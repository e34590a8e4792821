#include "mpi/link.h"

#include <stdlib.h>

/* MPI counts in ints, so longer messages are described in blocks. */
enum { BLOCK_BYTES = 1 << 30 };

#define NO_MEMORY "out of host memory"

#define TRY_MPI(call)                                                                              \
    do {                                                                                           \
        const int code_ = (call);                                                                  \
        if (code_ != MPI_SUCCESS)                                                                  \
            return code_;                                                                          \
    } while (0)

static struct link *link_of(struct transport *transport)
{
    return (struct link *)transport;
}

const char *cldag_link_explain(struct link *link, int code)
{
    int length;
    if (code == MPI_SUCCESS)
        return nullptr;
    return MPI_Error_string(code, link->message, &length) == MPI_SUCCESS ? link->message
                                                                         : "an unknown error";
}

/* Some bytes, as MPI takes them. */
struct extent {
    int count;
    MPI_Datatype type;
};

static int describe(size_t size, struct extent *extent)
{
    *extent = (struct extent){(int)(size % BLOCK_BYTES), MPI_BYTE};
    if (size < BLOCK_BYTES)
        return MPI_SUCCESS;
    const int counts[] = {(int)(size / BLOCK_BYTES), extent->count};
    const MPI_Aint offsets[] = {0, (MPI_Aint)(size - size % BLOCK_BYTES)};
    MPI_Datatype types[] = {MPI_DATATYPE_NULL, MPI_BYTE};
    TRY_MPI(MPI_Type_contiguous(BLOCK_BYTES, MPI_BYTE, &types[0]));
    const int code = MPI_Type_create_struct(2, counts, offsets, types, &extent->type);
    MPI_Type_free(&types[0]);
    extent->count = 1;
    return code == MPI_SUCCESS ? MPI_Type_commit(&extent->type) : code;
}

/* An operation that is under way keeps the type alive. */
static void forget(struct extent *extent)
{
    if (extent->type != MPI_BYTE)
        MPI_Type_free(&extent->type);
}

enum verb { SEND, RECEIVE, GATHER, BROADCAST };

struct operation {
    enum verb verb;
    const void *from;
    void *to;
    size_t size;
    int rank, tag;
};

static int begin(const struct operation *job, struct extent extent, MPI_Comm communicator,
                 MPI_Request *request)
{
    switch (job->verb) {
    case SEND:
        return MPI_Issend(job->from, extent.count, extent.type, job->rank, job->tag, communicator,
                          request);
    case RECEIVE:
        return MPI_Irecv(job->to, extent.count, extent.type, job->rank, job->tag, communicator,
                         request);
    case GATHER:
        return MPI_Iallgather(job->from, extent.count, extent.type, job->to, extent.count,
                              extent.type, communicator, request);
    default:
        return MPI_Ibcast(job->to, extent.count, extent.type, job->rank, communicator, request);
    }
}

static const char *start(struct transport *self, struct operation job, void **request)
{
    struct extent extent;
    *request = malloc(sizeof(MPI_Request));
    if (!*request)
        return NO_MEMORY;
    int code = describe(job.size, &extent);
    if (code == MPI_SUCCESS)
        code = begin(&job, extent, link_of(self)->communicator, *request);
    forget(&extent);
    if (code != MPI_SUCCESS) {
        free(*request);
        *request = nullptr;
    }
    return cldag_link_explain(link_of(self), code);
}

static const char *start_send(struct transport *self, const void *bytes, size_t size, uint32_t rank,
                              uint32_t tag, void **request)
{
    return start(self, (struct operation){SEND, bytes, nullptr, size, (int)rank, (int)tag},
                 request);
}

static const char *start_receive(struct transport *self, void *bytes, size_t size, uint32_t rank,
                                 uint32_t tag, void **request)
{
    return start(self, (struct operation){RECEIVE, nullptr, bytes, size, (int)rank, (int)tag},
                 request);
}

static const char *start_gather(struct transport *self, const void *own, size_t size, void *all,
                                void **request)
{
    return start(self, (struct operation){GATHER, own, all, size, 0, 0}, request);
}

static const char *start_broadcast(struct transport *self, void *bytes, size_t size, uint32_t root,
                                   void **request)
{
    return start(self, (struct operation){BROADCAST, nullptr, bytes, size, (int)root, 0}, request);
}

/* A request that has failed is done. */
static const char *test(struct transport *self, void *request, bool *is_done)
{
    int flag = 0;
    const int code = MPI_Test(request, &flag, MPI_STATUS_IGNORE);
    *is_done = flag || code != MPI_SUCCESS;
    if (*is_done)
        free(request);
    return cldag_link_explain(link_of(self), code);
}

static const char *cancel(struct transport *self, void *request)
{
    return cldag_link_explain(link_of(self), MPI_Cancel(request));
}

static const char *peek(struct transport *self, uint32_t tag, bool *has_come)
{
    int flag = 0;
    const int code =
        MPI_Iprobe(MPI_ANY_SOURCE, (int)tag, link_of(self)->communicator, &flag, MPI_STATUS_IGNORE);
    *has_come = flag;
    return cldag_link_explain(link_of(self), code);
}

static int drop_message(MPI_Comm communicator)
{
    int has_come = 0;
    MPI_Status status;
    MPI_Count size;
    TRY_MPI(MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, communicator, &has_come, &status));
    if (!has_come)
        return MPI_SUCCESS;
    TRY_MPI(MPI_Get_elements_x(&status, MPI_BYTE, &size));
    struct extent extent;
    TRY_MPI(describe((size_t)size, &extent));
    void *const bytes = malloc((size_t)size + 1);
    const int code = bytes ? MPI_Recv(bytes, extent.count, extent.type, status.MPI_SOURCE,
                                      status.MPI_TAG, communicator, MPI_STATUS_IGNORE)
                           : MPI_ERR_NO_MEM;
    forget(&extent);
    free(bytes);
    return code;
}

static const char *discard(struct transport *self)
{
    return cldag_link_explain(link_of(self), drop_message(link_of(self)->communicator));
}

void cldag_link_equip(struct link *link)
{
    struct transport *const transport = &link->transport;
    transport->send = start_send;
    transport->receive = start_receive;
    transport->gather = start_gather;
    transport->broadcast = start_broadcast;
    transport->test = test;
    transport->cancel = cancel;
    transport->peek = peek;
    transport->discard = discard;
}
