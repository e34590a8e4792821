/* What a program surely declares. Anything that macros or conditions put in doubt is left out. */
#ifndef CLDAG_SOURCE_SURVEY_H
#define CLDAG_SOURCE_SURVEY_H

#include "source/source.h"
#include "source/vocabulary.h"

struct survey {
    struct vocabulary vocabulary; /* as at the end of the text */
    struct names parameter_tags;  /* of types defined in parentheses, unknown outside them */
    /* The offsets of declarations of writable variables that outlive a launch. An #if may skip
     * them. */
    ARRAY(size_t) lasting_variables;
};

/* Free the survey also on failure. */
cldag_status survey_read(const struct source *source, struct survey *survey);

void survey_free(struct survey *survey);

#endif
