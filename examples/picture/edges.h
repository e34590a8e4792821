/* The edge finder, on devices and in plain C. Whatever fails has complained. */
#ifndef PICTURE_EDGES_H
#define PICTURE_EDGES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { LEVELS = 65536 };

struct picture {
    size_t rows, columns;
    const uint16_t *pixels; /* grey, then alpha */
};

struct edges {
    uint8_t *pixels;
    uint32_t histogram[LEVELS]; /* of the slopes */
};

bool find_edges(const struct picture *picture, struct edges *edges);
bool find_edges_serially(const struct picture *picture, struct edges *edges);

/* The slope to draw as white, from 1: only one in a hundred pixels with any slope has more. */
uint32_t white_level(const uint32_t histogram[LEVELS]);

#endif
