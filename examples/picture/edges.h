/* The edge finder, on devices and in plain C. Whatever fails has complained. */
#ifndef PICTURE_EDGES_H
#define PICTURE_EDGES_H

#include <cldag.h>

enum { LEVELS = 65536 };

struct picture {
    size_t rows, columns;
    const uint16_t *pixels; /* grey, then alpha */
};

struct edges {
    uint8_t *pixels;
    uint32_t histogram[LEVELS]; /* of the slopes */
};

/* Returns the node that counts the slopes. */
const cldag_node *add_edge_finder(cldag_context *context, cldag_graph *graph,
                                  const struct picture *picture, struct edges *edges);

bool find_edges(const struct picture *picture, struct edges *edges);

/* Compares them with the serial version's. */
bool check_edges(const struct picture *picture, const struct edges *found);

/* The slope to draw as white, from 1: only one in a hundred pixels with any slope has more. */
uint32_t white_level(const uint32_t histogram[LEVELS]);

#endif
