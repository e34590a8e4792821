/* The files of one program, each read and scanned once however often it is included. */
#ifndef CLDAG_SOURCE_FILE_H
#define CLDAG_SOURCE_FILE_H

#include "source/directive.h"
#include "source/names.h"

struct file {
    char *text;
    ARRAY(struct directive) directives; /* their conditionals are balanced */
    struct token guard;                 /* the macro of an #ifndef round it all, else TOKEN_END */
    char once[32];                      /* the macro that stands in for #pragma once, or "" */
};

struct files {
    struct names identities; /* numbered like `all` */
    ARRAY(struct file *) all;
};

/* The file lasts as long as `files`. */
cldag_status files_add_string(struct files *files, const char *name, const char *string,
                              const struct file **file);
cldag_status files_add_path(struct files *files, const char *path, const struct file **file);

void files_free(struct files *files);

/* Sets *path, which the caller frees, to where an #include in the file `includer` leads, or to NULL
 * if nothing is there. */
cldag_status file_find_header(struct token header, const char *includer,
                              const struct names *folders, char **path);

/* The length of the path's folder with its last slash; 0 for the working folder. */
size_t file_folder_length(const char *path);

#endif
