/* Reads the arithmetic within a footprint's brackets. Errors do not quote the footprint. */
#ifndef CLDAG_GEOMETRY_BOUND_PARSE_H
#define CLDAG_GEOMETRY_BOUND_PARSE_H

#include "geometry/footprint_form.h"

enum { PARENTHESIS_DEPTH_LIMIT = 32 };

struct reader {
    const struct footprint_scope *scope;
    const char *next;
    int depth;            /* of parentheses */
    bool has_id;          /* whether the present bracket has named an id */
    struct bracket_id id; /* and which */
};

/* Skips spaces, and then `token` if it comes next. A word must come whole. */
bool reader_accept(struct reader *reader, const char *token);

/* Fails, saying what was `wanted` and what comes next instead. */
cldag_status reader_expected(struct reader *reader, const char *wanted);

/* Words a fault, unless it is BOUND_OK. */
cldag_status bound_status(enum bound_fault fault);

cldag_status bound_parse(struct reader *reader, struct bound *bound);

#endif
