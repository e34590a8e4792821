/* Opens a link, and sees that it is closed before MPI is. */
#include "mpi/link.h"

#include <cldag-mpi.h>
#include <stdlib.h>
#include <unistd.h>

struct open_link {
    struct link link;
    /* MPI_Finalize first deletes the attributes of MPI_COMM_SELF, and so tells of its coming. */
    int key;
    bool is_attached;
};

static void close_link(struct transport *transport)
{
    struct open_link *const open = (struct open_link *)transport;
    if (open->is_attached) {
        open->is_attached = false;
        MPI_Comm_delete_attr(MPI_COMM_SELF, open->key);
    }
    if (open->key != MPI_KEYVAL_INVALID)
        MPI_Comm_free_keyval(&open->key);
    if (open->link.communicator != MPI_COMM_NULL)
        MPI_Comm_free(&open->link.communicator);
    free(open);
}

static int detach(MPI_Comm, int, void *value, void *)
{
    struct open_link *const open = value;
    const bool is_finalizing = open->is_attached;
    open->is_attached = false;
    if (is_finalizing)
        open->link.transport.leave(open->link.transport.owner);
    return MPI_SUCCESS;
}

static atomic_size_t all_runs;
static pid_t starter; /* the process in which cldag started MPI */

/* A rank that exits in the middle of a run would wait here for ever for the others, which wait for
 * it. Unfinalized, it has died, and MPI ends them. A forked child is no rank. */
static void finalize(void)
{
    int is_finalized;
    if (all_runs == 0 && getpid() == starter && MPI_Finalized(&is_finalized) == MPI_SUCCESS &&
        !is_finalized)
        MPI_Finalize();
}

/* Gives NULL, or why MPI cannot be used. */
static const char *start_mpi(void)
{
    int is_started;
    int is_finalized;
    int level;
    MPI_Initialized(&is_started);
    MPI_Finalized(&is_finalized);
    if (is_finalized)
        return "MPI has been finalized";
    if (!is_started)
        starter = getpid();
    if (!is_started &&
        (MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &level) != MPI_SUCCESS ||
         atexit(finalize) != 0))
        return "MPI cannot be started";
    MPI_Query_thread(&level);
    if (level < MPI_THREAD_SERIALIZED)
        return "cldag needs MPI_THREAD_SERIALIZED; ask MPI_Init_thread for it, or leave it to "
               "cldag_mpi_context_new to start MPI";
    return nullptr;
}

static void find_place(MPI_Comm communicator, uint32_t *rank, uint32_t *count)
{
    int number;
    MPI_Comm_rank(communicator, &number);
    *rank = (uint32_t)number;
    MPI_Comm_size(communicator, &number);
    *count = (uint32_t)number;
}

static bool connect(struct open_link *open, MPI_Comm communicator)
{
    struct link *const link = &open->link;
    MPI_Comm host;
    if (MPI_Comm_dup(communicator, &link->communicator) != MPI_SUCCESS ||
        MPI_Comm_set_errhandler(link->communicator, MPI_ERRORS_RETURN) != MPI_SUCCESS ||
        MPI_Comm_split_type(link->communicator, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host) !=
            MPI_SUCCESS)
        return false;
    find_place(link->communicator, &link->transport.rank, &link->transport.rank_count);
    find_place(host, &link->transport.host_rank, &link->transport.host_rank_count);
    MPI_Comm_free(&host);
    open->is_attached =
        MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, detach, &open->key, nullptr) == MPI_SUCCESS &&
        MPI_Comm_set_attr(MPI_COMM_SELF, open->key, open) == MPI_SUCCESS;
    return open->is_attached;
}

static bool is_one_group(MPI_Comm communicator)
{
    int is_between_groups;
    return communicator != MPI_COMM_NULL &&
           MPI_Comm_test_inter(communicator, &is_between_groups) == MPI_SUCCESS &&
           !is_between_groups;
}

cldag_context *cldag_mpi_context_new(MPI_Comm communicator, const char *devices)
{
    const char *const refusal = start_mpi();
    if (refusal)
        return cldag_context_join_(nullptr, nullptr, refusal);
    if (!is_one_group(communicator))
        return cldag_context_join_(nullptr, nullptr,
                                   "the communicator is null, or between two groups");
    struct open_link *const open = malloc(sizeof *open);
    if (!open)
        return cldag_context_join_(nullptr, nullptr, "out of host memory");
    *open = (struct open_link){.link = {.transport = {.close = close_link, .all_runs = &all_runs},
                                        .communicator = MPI_COMM_NULL},
                               .key = MPI_KEYVAL_INVALID};
    cldag_link_equip(&open->link);
    if (connect(open, communicator))
        return cldag_context_join_(&open->link.transport, devices, nullptr);
    close_link(&open->link.transport);
    return cldag_context_join_(nullptr, nullptr, "MPI cannot duplicate the communicator");
}
