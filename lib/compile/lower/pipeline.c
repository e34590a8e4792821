/* Lanes run in order, so a kernel overlaps its own uploads and downloads only if all are cut into
 * pieces that take turns. The same order lets kernels on paged slabs share their windows.
 *
 * Neighbouring copies and launches form a segment, which is written in waves. In each, every member
 * moves on by a piece, after whichever pieces of earlier members that one conflicts with. */
#include "compile/conflict.h"
#include "compile/instruction.h"
#include "compile/lower/piece.h"
#include "compile/lower/residency.h"

enum {
    SEGMENT_LIMIT = 64,  /* members, and as many more for every 16 devices */
    OVERLAP_LAUNCHES = 4 /* on a device before and after a transfer; more hide little more of it */
};

struct member {
    struct instruction rest; /* not yet written; its box may be empty */
    access_list accesses;    /* of that, located */
    struct piecing piecing;
    int64_t pieces, written;
};

struct pipeliner {
    struct compiler *compiler;
    struct piecer piecer;
    struct member *members;
    size_t count, limit;
    int *reach; /* for each device, the launches that may still keep in step */
};

static cldag_status locate(const struct plan *plan, const struct instruction *instruction,
                           access_list *accesses)
{
    accesses->count = 0;
    if (!box_is_empty(&instruction->box))
        TRY(plan_accesses(plan, instruction, accesses));
    ARRAY_EACH (struct access, access, accesses)
        locate_access(plan, access);
    return CLDAG_OK;
}

static bool conflict(const access_list *first, const access_list *second)
{
    ARRAY_EACH (const struct access, a, first)
        ARRAY_EACH (const struct access, b, second)
            if (a->store == b->store && (a->writes || b->writes) && box_overlaps(&a->box, &b->box))
                return true;
    return false;
}

static cldag_status append_piece(struct compiler *compiler, const struct member *member,
                                 const struct instruction *piece)
{
    if (piece->operation != OP_LAUNCH || member->pieces == 1)
        return append_instruction(compiler->plan, piece);
    begin_task(compiler, piece->task);
    instruction_list *const written = &compiler->plan->instructions;
    const size_t first = written->count;
    TRY(add_launches(compiler, &compiler->plan->tasks.items[piece->task], piece->lane,
                     &piece->box));
    for (size_t i = first; i < written->count; i++)
        written->items[i].is_piece = true;
    return CLDAG_OK;
}

static cldag_status advance(struct pipeliner *pipeliner, struct member *member);

static cldag_status write_piece(struct pipeliner *pipeliner, struct member *member,
                                access_list *accesses)
{
    struct instruction piece;
    TRY(take_piece(&pipeliner->piecer, member->piecing.dimension,
                   member->pieces - member->written++, &member->rest, &piece));
    TRY(locate(pipeliner->compiler->plan, &piece, accesses));
    TRY(locate(pipeliner->compiler->plan, &member->rest, &member->accesses));
    for (struct member *earlier = pipeliner->members; earlier != member; earlier++)
        while (conflict(&earlier->accesses, accesses))
            TRY(advance(pipeliner, earlier));
    return append_piece(pipeliner->compiler, member, &piece);
}

static cldag_status advance(struct pipeliner *pipeliner, struct member *member)
{
    access_list accesses = {};
    const cldag_status status = write_piece(pipeliner, member, &accesses);
    ARRAY_FREE(&accesses);
    return status;
}

static bool is_upload(const struct plan *plan, const struct member *member)
{
    return member->rest.operation == OP_COPY &&
           plan->stores.items[member->rest.from].kind == STORE_HOST;
}

/* Uploads go last, so that what kernels ask for goes first. Members in one piece wait until they
 * are asked for, since they might ask for all of another. */
static cldag_status write_wave(struct pipeliner *pipeliner, int64_t wave, int64_t waves)
{
    for (int uploads = 0; uploads <= 1; uploads++) {
        for (size_t i = 0; i < pipeliner->count; i++) {
            struct member *const member = &pipeliner->members[i];
            if (member->pieces == 1 || is_upload(pipeliner->compiler->plan, member) != uploads)
                continue;
            while (!box_is_empty(&member->rest.box) &&
                   (double)member->written * (double)waves <= (double)wave * (double)member->pieces)
                TRY(advance(pipeliner, member));
        }
    }
    return CLDAG_OK;
}

/* Lets the launches keep in step that come soon after a member that wants pieces, in `direction`.
 */
static void spread_pieces(struct pipeliner *pipeliner, int direction, int64_t waves)
{
    int *const reach =
        memset(pipeliner->reach, 0, pipeliner->compiler->plan->device_count * sizeof *reach);
    for (size_t i = 0; i < pipeliner->count; i++) {
        struct member *const member =
            &pipeliner->members[direction > 0 ? i : pipeliner->count - 1 - i];
        int *const left = &reach[lane_device(member->rest.lane)];
        if (member->piecing.wanted > 1)
            *left = OVERLAP_LAUNCHES + 1;
        if (member->piecing.useful > 1 && *left > 0) {
            member->pieces = min_i64(waves, member->piecing.useful);
            --*left;
        }
    }
}

/* Transfers gain nothing from pieces unless something else can take turns with them. */
static int64_t count_waves(const struct pipeliner *pipeliner)
{
    int64_t waves = 1;
    unsigned kinds = 0;
    for (const struct member *member = pipeliner->members;
         member != pipeliner->members + pipeliner->count; member++) {
        waves = max_i64(waves, member->piecing.wanted);
        if (member->piecing.useful > 1)
            kinds |= member->rest.operation == OP_LAUNCH
                         ? 3U
                         : 1U << is_upload(pipeliner->compiler->plan, member);
    }
    return kinds == 3 ? waves : 1;
}

static cldag_status write_segment(struct pipeliner *pipeliner)
{
    struct plan *const plan = pipeliner->compiler->plan;
    const int64_t waves = count_waves(pipeliner);
    if (waves > 1) {
        plan->is_lowered = true;
        spread_pieces(pipeliner, 1, waves);
        spread_pieces(pipeliner, -1, waves);
        for (size_t i = 0; i < pipeliner->count; i++)
            TRY(locate(plan, &pipeliner->members[i].rest, &pipeliner->members[i].accesses));
        for (int64_t wave = 0; wave < waves; wave++)
            TRY(write_wave(pipeliner, wave, waves));
    }
    for (size_t i = 0; i < pipeliner->count; i++) {
        struct member *const member = &pipeliner->members[i];
        if (waves == 1)
            TRY(append_instruction(plan, &member->rest));
        while (waves > 1 && !box_is_empty(&member->rest.box))
            TRY(advance(pipeliner, member));
    }
    pipeliner->count = 0;
    return CLDAG_OK;
}

/* A large launch that cannot be cut ends a segment, so that such launches keep their order. */
static cldag_status take(struct pipeliner *pipeliner, const struct instruction *instruction)
{
    const struct compiler *const compiler = pipeliner->compiler;
    struct piecing piecing = {};
    bool joins = instruction->operation == OP_COPY || instruction->operation == OP_LAUNCH;
    if (joins)
        TRY(find_piecing(&pipeliner->piecer, instruction, &piecing));
    joins &= !(instruction->operation == OP_LAUNCH && piecing.is_large && piecing.useful == 1);
    if (!joins || pipeliner->count == pipeliner->limit ||
        has_explicit_edge(compiler, instruction->task))
        TRY(write_segment(pipeliner));
    if (!joins)
        return append_instruction(compiler->plan, instruction);
    struct member *const member = &pipeliner->members[pipeliner->count++];
    *member = (struct member){*instruction, member->accesses, piecing, 1, 0};
    return CLDAG_OK;
}

static cldag_status write_pipelined(void *state, const instruction_list *old)
{
    ARRAY_EACH (const struct instruction, instruction, old)
        TRY(take(state, instruction));
    return write_segment(state);
}

cldag_status pipeline(struct compiler *compiler)
{
    bool is_needed = !device_set_is_empty(&compiler->paging);
    ARRAY_EACH (const struct instruction, instruction, &compiler->plan->instructions)
        is_needed = is_needed || is_large_transfer(compiler, instruction);
    if (!is_needed)
        return CLDAG_OK;
    struct pipeliner pipeliner = {.compiler = compiler,
                                  .piecer = {.compiler = compiler},
                                  .limit = (size_t)SEGMENT_LIMIT *
                                           (1 + compiler->plan->device_count / 16)};
    TRY(PER_DEVICE(compiler, &pipeliner.reach));
    TRY(PER_DEVICE(compiler, &pipeliner.piecer.window_room));
    DEVICE_SET_EACH (device, &compiler->paging)
        pipeliner.piecer.window_room[device] = window_room(compiler, device);
    TRY(ALLOCATE(&pipeliner.members, pipeliner.limit));
    const cldag_status status = rewrite(compiler, write_pipelined, &pipeliner);
    for (size_t i = 0; i < pipeliner.limit; i++)
        ARRAY_FREE(&pipeliner.members[i].accesses);
    free(pipeliner.members);
    piecer_free(&pipeliner.piecer);
    return status;
}
