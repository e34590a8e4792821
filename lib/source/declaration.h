/* One declaration of the plain form `specifiers name`, read as far as its first name. */
#ifndef CLDAG_SOURCE_DECLARATION_H
#define CLDAG_SOURCE_DECLARATION_H

#include "source/vocabulary.h"

struct declaration {
    bool is_plain;       /* if not, it is a function, a statement, or anything that is in doubt */
    struct meaning type; /* the roles are those of the thing declared, not of a pointer's target */
    struct token name;
};

/* With `allows_body`, the type may be a struct, union or enum that is defined in place. */
cldag_status declaration_read(struct vocabulary *vocabulary, struct token first, bool allows_body,
                              struct declaration *declaration);

/* Whether it is `struct`, `union` or `enum`. */
bool introduces_tag(struct token token);

#endif
