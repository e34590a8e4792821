/* What is learnt inside a branch is forgotten at its end, with one exception. If G is defined
 * nowhere but inside one `#ifndef G`, then after that block its body has run, now or earlier, so
 * what was learnt in it stays true. */
#include "source/guards.h"

#include <stdint.h>

static constexpr size_t NO_MACRO = SIZE_MAX;

struct guard_macro {
    const void *open_block; /* the place of the innermost open #ifndef of it */
    const void *owner;      /* the place of the #ifndef that defines it */
    bool is_shared;         /* defined elsewhere too */
    bool is_revocable;      /* an #undef names it, so it is never sure */
    bool is_sure;
};

struct guard_branch {
    size_t macro; /* that it wants undefined, or NO_MACRO */
    const void *place, *outer_block;
    bool is_private;
    size_t facts_before;
    size_t lasting_facts; /* how many of all the facts outlast the branch in any case */
};

static cldag_status find_macro(struct guards *guards, struct token name, size_t *macro)
{
    TRY(token_number(name, &guards->names, macro));
    if (*macro == guards->macros.count)
        return ARRAY_PUSH(&guards->macros, (struct guard_macro){});
    return CLDAG_OK;
}

static cldag_status learn(struct guards *guards, size_t number)
{
    struct guard_macro *const macro = &guards->macros.items[number];
    if (macro->is_sure || macro->is_revocable)
        return CLDAG_OK;
    macro->is_sure = true;
    return ARRAY_PUSH(&guards->facts, number);
}

static void keep_facts(struct guards *guards, size_t count)
{
    while (guards->facts.count > count)
        guards->macros.items[guards->facts.items[--guards->facts.count]].is_sure = false;
}

static struct guard_branch *innermost(const struct guards *guards)
{
    return &guards->branches.items[guards->branches.count - 1];
}

cldag_status guards_if(struct guards *guards, struct token macro, const void *place,
                       bool is_private)
{
    struct guard_branch branch = {.macro = NO_MACRO,
                                  .place = place,
                                  .is_private = is_private,
                                  .facts_before = guards->facts.count,
                                  .lasting_facts = guards->facts.count};
    if (macro.kind == TOKEN_WORD && guards->dead_depth == 0) {
        TRY(find_macro(guards, macro, &branch.macro));
        struct guard_macro *const guard = &guards->macros.items[branch.macro];
        branch.outer_block = guard->open_block;
        guard->open_block = place;
        if (guard->is_sure)
            guards->dead_depth = guards->branches.count + 1;
    }
    return ARRAY_PUSH(&guards->branches, branch);
}

static void end_branch(struct guards *guards, size_t lasting_facts)
{
    const struct guard_branch *const branch = innermost(guards);
    keep_facts(guards, lasting_facts);
    if (branch->macro != NO_MACRO)
        guards->macros.items[branch->macro].open_block = branch->outer_block;
    if (guards->dead_depth == guards->branches.count)
        guards->dead_depth = 0;
}

void guards_else(struct guards *guards)
{
    struct guard_branch *const branch = innermost(guards);
    end_branch(guards, branch->facts_before);
    branch->macro = NO_MACRO;
    branch->lasting_facts = branch->facts_before;
}

static bool has_surely_run(const struct guards *guards, const struct guard_branch *branch)
{
    if (branch->macro == NO_MACRO || !branch->place)
        return false;
    const struct guard_macro *const guard = &guards->macros.items[branch->macro];
    return branch->is_private ||
           (guard->is_sure && !guard->is_shared && guard->owner == branch->place);
}

cldag_status guards_endif(struct guards *guards)
{
    const struct guard_branch branch = *innermost(guards);
    const bool has_run = has_surely_run(guards, &branch);
    const bool is_defined = branch.macro != NO_MACRO && guards->macros.items[branch.macro].is_sure;
    end_branch(guards, has_run ? guards->facts.count : branch.lasting_facts);
    guards->branches.count--;
    /* A guard that is repeated round the #include keeps what the header's own guard keeps. */
    if (has_run && guards->branches.count > 0) {
        struct guard_branch *const outer = innermost(guards);
        if (outer->macro == branch.macro && outer->facts_before == branch.facts_before)
            outer->lasting_facts = guards->facts.count;
    }
    return is_defined ? learn(guards, branch.macro) : CLDAG_OK;
}

/* A macro with a real value, like M_PI, may be a stand-in for one that the compiler defines. */
static bool is_flag(struct token macro)
{
    const struct token value = token_after(macro);
    return token_ends_line(token_is(value, "1") ? token_after(value) : value);
}

cldag_status guards_define(struct guards *guards, struct token macro)
{
    if (guards->dead_depth > 0)
        return CLDAG_OK;
    size_t number;
    TRY(find_macro(guards, macro, &number));
    struct guard_macro *const defined = &guards->macros.items[number];
    defined->is_shared |= !defined->open_block || !is_flag(macro) ||
                          (defined->owner && defined->owner != defined->open_block);
    defined->owner = defined->open_block;
    return learn(guards, number);
}

cldag_status guards_undefine(struct guards *guards, struct token macro)
{
    size_t number;
    TRY(find_macro(guards, macro, &number));
    guards->macros.items[number].is_revocable = true;
    guards->macros.items[number].is_sure = false;
    return CLDAG_OK;
}

cldag_status guards_predefine(struct guards *guards, struct token macro)
{
    size_t number;
    TRY(find_macro(guards, macro, &number));
    guards->macros.items[number].is_shared = true;
    return CLDAG_OK;
}

cldag_status guards_is_defined(struct guards *guards, struct token macro, bool *is_sure)
{
    *is_sure = false;
    if (macro.kind != TOKEN_WORD)
        return CLDAG_OK;
    size_t number;
    TRY(find_macro(guards, macro, &number));
    *is_sure = guards->macros.items[number].is_sure;
    return CLDAG_OK;
}

void guards_free(struct guards *guards)
{
    names_free(&guards->names);
    ARRAY_FREE(&guards->macros);
    ARRAY_FREE(&guards->facts);
    ARRAY_FREE(&guards->branches);
}
