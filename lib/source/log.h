/* Build logs in the user's terms, also from a compiler that ignores #line. */
#ifndef CLDAG_SOURCE_LOG_H
#define CLDAG_SOURCE_LOG_H

#include "source/source.h"

/* Copies `log` with each `<kernel>:LINE` (NVIDIA) or `input.cl:LINE` (Oclgrind), counted in
 * source->text, turned into the user's file and line. Everything else stays as it is. The caller
 * frees the copy. */
cldag_status source_translate_log(const struct source *source, const char *log, char **translated);

#endif
