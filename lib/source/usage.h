/* Who uses whom among a program's words. Flags spread from each word to all that use it. */
#ifndef CLDAG_SOURCE_USAGE_H
#define CLDAG_SOURCE_USAGE_H

#include "source/lexer.h"

struct usage_node {
    unsigned flags;
    bool is_macro;
    bool is_function; /* its definition is in plain sight */
    size_t last_use;  /* 1 + an index into `uses`, or 0 */
};

/* All zeros is an empty graph. */
struct usage {
    struct names words;
    ARRAY(size_t) word_nodes; /* numbered like `words` */
    ARRAY(struct usage_node) nodes;
    ARRAY(struct usage_use) uses;
    ARRAY(size_t) pending; /* nodes whose users lack some of their flags */
};

/* A node that no word names. */
cldag_status usage_add_node(struct usage *usage, size_t *node);

/* The node of a word. A built-in starts with its traits as flags. */
cldag_status usage_word(struct usage *usage, struct token word, size_t *node);

/* After each of these, every node has the flags of all that it can reach. A flag crosses each link
 * once, so the total time is linear. */
cldag_status usage_link(struct usage *usage, size_t user, size_t used);
cldag_status usage_flag(struct usage *usage, size_t node, unsigned flags);

/* Links `user` to the token if that is a word. */
cldag_status usage_mention(struct usage *usage, size_t user, struct token token);

void usage_free(struct usage *usage);

#endif
