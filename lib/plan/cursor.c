#include "plan/cursor.h"

uint32_t cursor_next(struct cursor *cursor)
{
    while (cursor->next < cursor->plan->instructions.count) {
        const uint32_t index = cursor->next++;
        const struct instruction *const instruction = &cursor->plan->instructions.items[index];
        const uint64_t limit = cursor->iteration_limit;
        if (instruction->operation == OP_LOOP)
            cursor->loops[cursor->depth++] = (struct open_loop){
                cursor->next, instruction->times < limit ? instruction->times : limit};
        else if (instruction->operation != OP_END_LOOP)
            return index;
        else if (--cursor->loops[cursor->depth - 1].left > 0)
            cursor->next = cursor->loops[cursor->depth - 1].body;
        else
            cursor->depth--;
    }
    return NO_INDEX;
}
