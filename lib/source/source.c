#include "source/source.h"

#include "source/expand.h"
#include "source/variables.h"

#include <string.h>

/* What is needed only while a source is made. */
struct scratch {
    struct options options;
    struct files files;
    struct names driver_folders;
    struct text text;
};

static void pass_folders(struct options *options, const struct names *folders)
{
    for (size_t i = 0; i < names_count(folders); i++)
        options_pass_folder(options, names_spelling(folders, i));
}

/* Reads the file `name` if `string` is NULL. */
static cldag_status fill(struct source *source, struct scratch *scratch, const char *name,
                         const char *string)
{
    const struct file *file;
    TRY(string ? files_add_string(&scratch->files, name, string, &file)
               : files_add_path(&scratch->files, name, &file));
    TRY(expand_includes(&scratch->files, file, name, &scratch->options, &scratch->text,
                        &scratch->driver_folders));
    source->incomplete =
        names_count(&scratch->driver_folders) > 0 || scratch->options.forces_include;
    if (source->incomplete) {
        pass_folders(&scratch->options, &scratch->driver_folders);
        pass_folders(&scratch->options, &scratch->options.folders);
    }
    TRY(text_finish(&scratch->text, &source->text));
    TRY(text_finish(&scratch->options.others, &source->options));
    source->name = strdup(name);
    if (!source->name)
        return FAIL_NO_MEMORY();
    return forbid_lasting_variables(source);
}

static cldag_status make(const char *name, const char *string, const char *options,
                         struct source *source)
{
    *source = (struct source){};
    struct scratch scratch = {};
    cldag_status status = options_parse(options, &scratch.options);
    if (status == CLDAG_OK)
        status = fill(source, &scratch, name, string);
    if (status != CLDAG_OK)
        source_free(source);
    options_free(&scratch.options);
    files_free(&scratch.files);
    names_free(&scratch.driver_folders);
    ARRAY_FREE(&scratch.text.bytes);
    return status;
}

cldag_status source_from_string(const char *string, const char *options, struct source *source)
{
    return make("<source>", string, options, source);
}

cldag_status source_from_file(const char *path, const char *options, struct source *source)
{
    return make(path, nullptr, options, source);
}

void source_free(struct source *source)
{
    free(source->name);
    free(source->text);
    free(source->options);
    *source = (struct source){};
}
