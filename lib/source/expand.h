/* Puts a file's includes in place, with #line directives that keep each line's origin. */
#ifndef CLDAG_SOURCE_EXPAND_H
#define CLDAG_SOURCE_EXPAND_H

#include "source/file.h"
#include "source/options.h"

/* Appends `file`, which lies at `path`, to `text`. Adds to `driver_folders` the folder of each file
 * with an include that is left to the driver. */
cldag_status expand_includes(struct files *files, const struct file *file, const char *path,
                             const struct options *options, struct text *text,
                             struct names *driver_folders);

#endif
