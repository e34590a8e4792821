/* The build options that bear on a program's text. */
#ifndef CLDAG_SOURCE_OPTIONS_H
#define CLDAG_SOURCE_OPTIONS_H

#include "base/text.h"
#include "source/names.h"

struct options {
    struct names folders; /* of -I, in order, unquoted */
    struct names macros;  /* of -D, as they would follow #define, with blanks for quotes */
    struct text others;   /* all but -I, as written */
    bool forces_include;  /* the driver is told to read a file first */
};

/* `string` may be NULL. Free the options also on failure. */
cldag_status options_parse(const char *string, struct options *options);

/* Adds an -I to `others`. */
void options_pass_folder(struct options *options, const char *folder);

void options_free(struct options *options);

#endif
