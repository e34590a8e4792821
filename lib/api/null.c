#include "api/null.h"

static thread_local struct error reasons[HANDLE_KINDS];

void *null_handle(enum handle_kind kind)
{
    reasons[kind] = *error_last();
    return nullptr;
}

void repeat_null_error(enum handle_kind kind)
{
    static const char *const names[] = {[HANDLE_CONTEXT] = "the context",
                                        [HANDLE_PROGRAM] = "the program",
                                        [HANDLE_BUFFER] = "the buffer",
                                        [HANDLE_GRAPH] = "the graph",
                                        [HANDLE_NODE] = "the node"};
    if (reasons[kind].status != CLDAG_OK)
        error_set(reasons[kind].status, "%s", reasons[kind].message);
    else
        error_set(CLDAG_ERROR_ARGUMENT, "%s is NULL", names[kind]);
}
