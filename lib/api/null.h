/* A NULL handle stands for the failure that gave it, which each thread keeps for each kind. */
#ifndef CLDAG_API_NULL_H
#define CLDAG_API_NULL_H

#include "base/error.h"

enum handle_kind {
    HANDLE_CONTEXT,
    HANDLE_PROGRAM,
    HANDLE_BUFFER,
    HANDLE_GRAPH,
    HANDLE_NODE,
    HANDLE_KINDS
};

/* Keeps the last error as the reason for NULLs of this kind, and gives NULL. */
void *null_handle(enum handle_kind kind);

/* Makes that reason the last error again. */
void repeat_null_error(enum handle_kind kind);

static inline cldag_status refuse_null(enum handle_kind kind)
{
    repeat_null_error(kind);
    const cldag_status status = error_last()->status;
    return status != CLDAG_OK ? status : CLDAG_ERROR_ARGUMENT;
}

#endif
