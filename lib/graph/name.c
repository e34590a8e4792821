#include "graph/name.h"

#include <pthread.h>
#include <string.h>

static pthread_mutex_t names_lock = PTHREAD_MUTEX_INITIALIZER;

static cldag_status replace(char **kept, const char *name)
{
    const bool has_name = name && *name;
    char *const copy = has_name ? strdup(plain_of(name).text) : nullptr;
    if (has_name && !copy)
        return FAIL_NO_MEMORY();
    free(*kept);
    *kept = copy;
    return CLDAG_OK;
}

static cldag_status replace_in_graph(struct graph *graph, size_t position, const char *name)
{
    while (graph->names.count <= position)
        TRY(ARRAY_PUSH(&graph->names, nullptr));
    return replace(&graph->names.items[position], name);
}

cldag_status node_set_name(cldag_node *node, const char *name)
{
    pthread_mutex_lock(&names_lock);
    const cldag_status status = replace_in_graph(node->graph, node->position, name);
    pthread_mutex_unlock(&names_lock);
    return status;
}

cldag_status buffer_set_name(struct buffer *buffer, const char *name)
{
    pthread_mutex_lock(&names_lock);
    const cldag_status status = replace(&buffer->name, name);
    pthread_mutex_unlock(&names_lock);
    return status;
}

static struct plain copy_of(const char *kept)
{
    struct plain name = {{}};
    if (kept)
        memcpy(name.text, kept, strlen(kept) + 1);
    return name;
}

struct plain node_name(const cldag_node *node)
{
    const struct graph *const graph = node->graph;
    pthread_mutex_lock(&names_lock);
    const struct plain name =
        copy_of(node->position < graph->names.count ? graph->names.items[node->position] : nullptr);
    pthread_mutex_unlock(&names_lock);
    return name;
}

struct plain buffer_name(const struct buffer *buffer)
{
    pthread_mutex_lock(&names_lock);
    const struct plain name = copy_of(buffer->name);
    pthread_mutex_unlock(&names_lock);
    return name;
}

const char *node_kind_name(enum node_kind kind)
{
    static const char *const names[] = {
        [NODE_UPLOAD] = "upload", [NODE_DOWNLOAD] = "download", [NODE_BARRIER] = "barrier",
        [NODE_KERNEL] = "kernel", [NODE_FILL] = "fill",         [NODE_COPY] = "copy",
        [NODE_REDUCE] = "reduce", [NODE_NATIVE] = "native",     [NODE_HOST] = "host",
        [NODE_REPEAT] = "repeat", [NODE_WHILE] = "while",       [NODE_IF] = "if"};
    return names[kind];
}

void buffer_blame(const struct buffer *buffer)
{
    const struct plain name = buffer_name(buffer);
    if (*name.text)
        error_prefix("buffer \"%s\"", name.text);
}

void graph_free_names(struct graph *graph)
{
    for (size_t i = 0; i < graph->names.count; i++)
        free(graph->names.items[i]);
    ARRAY_FREE(&graph->names);
}
