/* The link by itself, on two ranks. */
#include "mpi/fixture.h"
#include "mpi/link.h"

#include <stdlib.h>

/* It comes first, and starts MPI for the next. */
START_TEST(too_low_a_thread_level_is_refused)
{
    int level;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &level);
    ck_assert_int_eq(level, MPI_THREAD_FUNNELED);
    ck_assert_ptr_null(cldag_mpi_context_new(MPI_COMM_WORLD, nullptr));
    ASSERT_ERROR_SAYS("MPI_THREAD_SERIALIZED");
}
END_TEST

/* Only a few pages are marked, which spares the sender the memory. */
START_TEST(a_message_may_be_over_2_gib)
{
    enum { STRIDE = (1 << 20) + 1 };
    const size_t size = ((size_t)2 << 30) + 12345;
    struct link link = {.communicator = MPI_COMM_WORLD};
    struct transport *const transport = &link.transport;
    cldag_link_equip(&link);
    unsigned char *const bytes = calloc(size + 1, 1);
    ck_assert_ptr_nonnull(bytes);
    for (size_t i = 0; own_rank() == 0 && i < size; i += STRIDE)
        bytes[size - 1 - i] = (unsigned char)(i / STRIDE | 1);
    bytes[size] = (unsigned char)own_rank();
    void *request;
    const char *failure = own_rank() == 0
                              ? transport->send(transport, bytes, size, 1, 5, &request)
                              : transport->receive(transport, bytes, size, 0, 5, &request);
    for (bool is_done = false; !failure && !is_done;)
        failure = transport->test(transport, request, &is_done);
    ck_assert_msg(!failure, "%s", failure);
    ASSERT_EACH(i, size / STRIDE + 1, bytes[size - 1 - i * STRIDE] == (unsigned char)(i | 1));
    ck_assert_int_eq(bytes[size], own_rank());
    free(bytes);
    MPI_Finalize();
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("the link", too_low_a_thread_level_is_refused, a_message_may_be_over_2_gib);
}
