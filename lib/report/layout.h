/* Where the parts of a picture go, in pixels, and their colours. */
#ifndef CLDAG_REPORT_LAYOUT_H
#define CLDAG_REPORT_LAYOUT_H

#include "report/picture.h"

enum {
    PICTURE_WIDTH = 960,
    MARGIN = 20,
    PLOT_LEFT = 176,
    PLOT_RIGHT = PICTURE_WIDTH - MARGIN - 10,
    HEADING = 78,
    DEVICE_LINE = 15,
    OUTLINE_ROW = 20,
    KEY_SWATCH = 16,
    COLOURED_NAMES = 9
};

/* Of the small type, on average and with some to spare. */
constexpr double CHARACTER_WIDTH = 6.2;

struct extent {
    int top, height; /* 0 if it is not shown */
};

struct key {
    struct plain label;
    const char *colour;
    int left, top;
};

struct layout {
    const struct picture *picture;
    device_set devices;
    struct extent bands[HOST_PLACE + 1]; /* for each place */
    struct extent rows[OWN_LANE_LIMIT];  /* by lane_slot */
    int outline_top, detail_top, detail_bottom, height;
    bool has_arrows; /* too many would hide the rest */

    const char *names[COLOURED_NAMES]; /* of the launches that take longest */
    size_t name_count;
    struct key keys[COLOURED_NAMES + ACTIVITIES];
    size_t key_count;
};

void layout_init(struct layout *layout, const struct picture *picture,
                 const struct machine *machine);

/* Devices of one name share a line under the title. Empty unless `device` is their first. */
device_set layout_namesakes(const struct layout *layout, const struct machine *machine,
                            uint32_t device);

/* Of one of the place's own lanes, and else empty. */
struct extent layout_row(const struct layout *layout, uint32_t place, uint32_t role);

/* In the detail, which cuts off what lies outside it. */
double layout_x(const struct layout *layout, int64_t time);

const char *layout_colour(const struct layout *layout, const struct slice *slice);

#endif
