#include "source/variables.h"

#include "source/survey.h"

#include <string.h>

#define REFUSAL                                                                                    \
    "_Static_assert(0, \"cldag cannot share a writable program-scope or static variable between "  \
    "devices or builds; pass it in a buffer, or make it constant\"); "

enum { MOST_REFUSALS = 10000 }; /* which bounds how much the text grows */

static cldag_status add_refusals(struct source *source, const size_t *offsets, size_t count)
{
    struct text text = {};
    size_t copied = 0;
    for (size_t i = 0; i < count && i < MOST_REFUSALS; i++) {
        text_append(&text, source->text + copied, offsets[i] - copied);
        text_append(&text, REFUSAL, strlen(REFUSAL));
        copied = offsets[i];
    }
    text_append(&text, source->text + copied, strlen(source->text + copied));
    char *changed;
    TRY(text_finish(&text, &changed));
    free(source->text);
    source->text = changed;
    return CLDAG_OK;
}

cldag_status forbid_lasting_variables(struct source *source)
{
    struct survey survey;
    cldag_status status = survey_read(source, &survey);
    if (status == CLDAG_OK && survey.lasting_variables.count > 0)
        status =
            add_refusals(source, survey.lasting_variables.items, survey.lasting_variables.count);
    survey_free(&survey);
    return status;
}
