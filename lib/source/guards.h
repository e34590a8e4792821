/* Which macros are sure to be defined at a point of the text, whichever way its conditions go.
 * Only the driver can evaluate those, so a header may be left out only where its guard is sure to
 * be defined. Without that, shared headers would grow the text exponentially. */
#ifndef CLDAG_SOURCE_GUARDS_H
#define CLDAG_SOURCE_GUARDS_H

#include "source/lexer.h"
#include "source/names.h"

/* All zeros is the state before any text. */
struct guards {
    struct names names;
    ARRAY(struct guard_macro) macros;    /* numbered like `names` */
    ARRAY(size_t) facts;                 /* the macros that are sure, in the order learnt */
    ARRAY(struct guard_branch) branches; /* the open conditionals */
    size_t dead_depth;                   /* of the outermost branch sure to be skipped, or 0 */
};

/* Follows an #if. `macro` is the one that it wants undefined, or TOKEN_END. `place` tells this #if
 * from others, and is the same each time its file is included; it is NULL in a file within itself.
 * `is_private` says that the compiler cannot have defined the macro. */
cldag_status guards_if(struct guards *guards, struct token macro, const void *place,
                       bool is_private);
void guards_else(struct guards *guards);
cldag_status guards_endif(struct guards *guards);

/* The token must lie in its line, since the value after it matters. */
cldag_status guards_define(struct guards *guards, struct token macro);
cldag_status guards_undefine(struct guards *guards, struct token macro);

/* Notes that something outside the text may define the macro. */
cldag_status guards_predefine(struct guards *guards, struct token macro);

/* False for TOKEN_END. */
cldag_status guards_is_defined(struct guards *guards, struct token macro, bool *is_sure);

void guards_free(struct guards *guards);

#endif
