#include "random/declare.h"

#include "base/text.h"
#include "support/suite.h"

static void add_bound(struct text *text, const struct subscript *subscript, int side)
{
    static const char *const ids[] = {"x", "y", "z", "gx", "gy", "gz"};
    text_format(text, "(");
    if (subscript->id != ID_NONE && subscript->scale[side] != 0)
        text_format(text, "%d*%s+", subscript->scale[side], ids[subscript->id]);
    text_format(text, "%d%s)", subscript->offset[side], subscript->adds_k ? "+$k" : "");
    if (subscript->divisor > 1)
        text_format(text, "/%d", subscript->divisor);
}

static void add_subscript(struct text *text, const struct subscript *subscript, int size)
{
    static const char *const edges[] = {
        [EDGE_DROP] = "", [EDGE_WRAP] = " wrap", [EDGE_CLAMP] = " clamp"};
    if (subscript->id == ID_NONE && !subscript->adds_k && subscript->offset[0] == 0 &&
        subscript->offset[1] == size - 1) {
        text_format(text, "[*]");
        return;
    }
    text_format(text, "[");
    add_bound(text, subscript, 0);
    if (subscript->scale[0] != subscript->scale[1] ||
        subscript->offset[0] != subscript->offset[1]) {
        text_format(text, "..");
        add_bound(text, subscript, 1);
    }
    text_format(text, "%s]", edges[subscript->edge]);
}

/* The union of two patterns. */
static char *footprint_text(const struct case_buffer *buffer, const struct pattern *first,
                            const struct pattern *second)
{
    struct text text = {};
    for (int t = 0; t < first->count + second->count; t++) {
        const struct subscript *const term =
            t < first->count ? first->terms[t] : second->terms[t - first->count];
        text_format(&text, "%s", t > 0 ? " | " : "");
        for (int d = 0; d < buffer->dimensions; d++)
            add_subscript(&text, &term[d], buffer->size[d]);
    }
    char *finished;
    ASSERT_OK(text_finish(&text, &finished));
    return finished;
}

char *declare_box(const struct case_buffer *buffer, const struct case_box *box)
{
    struct text text = {};
    for (int d = 0; d < buffer->dimensions; d++)
        text_format(&text, "[%d..%d]", box->origin[d], box->origin[d] + box->size[d] - 1);
    char *finished;
    ASSERT_OK(text_finish(&text, &finished));
    return finished;
}

struct declaration declare_operand(const struct random_case *script,
                                   const struct case_launch *launch, int index)
{
    static const struct pattern nothing;
    const struct case_buffer *const buffer = &script->buffers[launch->buffers[index]];
    const struct operand *const operand = &launch->table.operands[index];
    struct declaration declaration = {.is_read = operand->reads.count > 0 || operand->accumulates,
                                      .is_written = operand->writes.count > 0};
    if (declaration.is_read && !launch->hides_reads[index])
        declaration.reads = footprint_text(buffer, &operand->reads,
                                           operand->accumulates ? &operand->writes : &nothing);
    if (declaration.is_written && !launch->hides_writes[index])
        declaration.writes = footprint_text(buffer, &operand->writes, &nothing);
    return declaration;
}
