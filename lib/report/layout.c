#include "report/layout.h"

#include "report/format.h"

#include <string.h>

enum {
    TALL_ROW = 28,
    SHARED_ROW = 15, /* for one of many lanes of kernels */
    THIN_ROW = 12,
    ROW_GAP = 3,
    BAND_PADDING = 8,
    BAND_GAP = 12,
    ZOOM_HEIGHT = 40,
    KEY_ROW = 20,
    KEY_CHARACTERS = 40,
    ARROW_LIMIT = 160
};

/* All are dark enough for white type. */
static const char *const name_colours[COLOURED_NAMES] = {"#2f6fd0", "#d1495b", "#1d8f6e",
                                                         "#8257c7", "#0f8aa6", "#b8469b",
                                                         "#6b8a1e", "#9a6038", "#3d4b9e"};

static const struct {
    const char *label, *colour;
} kinds[ACTIVITIES] = {[ACTIVITY_KERNEL] = {"other kernels", "#66788f"},
                       [ACTIVITY_COPY] = {"copy", "#f0a020"},
                       [ACTIVITY_CALL] = {"host function", "#3a4252"},
                       [ACTIVITY_MESSAGE] = {"message", "#f6cf8a"},
                       [ACTIVITY_UPKEEP] = {"upkeep", "#b9c1cd"}};

double layout_x(const struct layout *layout, int64_t time)
{
    const struct picture *const picture = layout->picture;
    const int64_t since = clamp_i64(time, picture->begin, picture->end) - picture->begin;
    return PLOT_LEFT +
           (PLOT_RIGHT - PLOT_LEFT) * (double)since / (double)(picture->end - picture->begin);
}

const char *layout_colour(const struct layout *layout, const struct slice *slice)
{
    for (size_t i = 0; slice->activity == ACTIVITY_KERNEL && i < layout->name_count; i++)
        if (strcmp(layout->names[i], slice->name) == 0)
            return name_colours[i];
    return kinds[slice->activity].colour;
}

static bool lacks_colour(const struct layout *layout, const struct slice *slice)
{
    return layout_colour(layout, slice) == kinds[ACTIVITY_KERNEL].colour;
}

static void choose_names(struct layout *layout)
{
    while (layout->name_count < COLOURED_NAMES) {
        const struct slice *longest = nullptr;
        ARRAY_EACH (const struct slice, slice, &layout->picture->list.slices)
            if (lacks_colour(layout, slice) &&
                (!longest || slice->at.end - slice->at.begin > longest->at.end - longest->at.begin))
                longest = slice;
        if (!longest)
            return;
        layout->names[layout->name_count++] = longest->name;
    }
}

static int by_name(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

struct extent layout_row(const struct layout *layout, uint32_t place, uint32_t role)
{
    const uint32_t lane = place_lane(place, role);
    const bool is_shown = place == HOST_PLACE || device_set_has(&layout->devices, place);
    return is_shown && (role == LANE_CALLS) == (place == HOST_PLACE) ? layout->rows[lane_slot(lane)]
                                                                     : (struct extent){};
}

static int row_height(const struct layout *layout, uint32_t lane)
{
    const uint32_t role = lane % LANES_PER_DEVICE;
    if (role >= COMPUTE_LANE_LIMIT)
        return role == LANE_CALLS ? TALL_ROW : THIN_ROW;
    int lanes = 0;
    for (uint32_t other = 0; other < COMPUTE_LANE_LIMIT; other++)
        lanes += layout->rows[lane_slot(lane - role + other)].height > 0;
    return lanes > 2 ? SHARED_ROW : TALL_ROW;
}

/* Within a band, data flows from the top down. */
static const struct {
    uint32_t first, end;
} row_order[] = {{LANE_RECEIVE, LANE_OUTBOUND},     {LANE_UPLOAD, LANE_DOWNLOAD},
                 {LANE_COMPUTE, LANE_UPLOAD},       {LANE_DOWNLOAD, LANE_CONTROL},
                 {LANE_OUTBOUND, LANES_PER_DEVICE}, {LANE_SEND, LANE_RECEIVE},
                 {LANE_CONTROL, LANE_SEND}};

/* Gives the next band's top. Rows that are to be shown have some height already. */
static int place_band(struct layout *layout, uint32_t place, int top)
{
    int bottom = top + BAND_PADDING;
    for (size_t i = 0; i < COUNT_OF(row_order); i++) {
        for (uint32_t role = row_order[i].first; role < row_order[i].end; role++) {
            if (layout_row(layout, place, role).height == 0)
                continue;
            const uint32_t lane = place_lane(place, role);
            const int height = row_height(layout, lane);
            layout->rows[lane_slot(lane)] = (struct extent){bottom, height};
            bottom += height + ROW_GAP;
        }
    }
    if (bottom == top + BAND_PADDING)
        return top;
    layout->bands[place] = (struct extent){top, bottom + BAND_PADDING - ROW_GAP - top};
    return top + layout->bands[place].height + BAND_GAP;
}

static void add_key(struct layout *layout, const char *label, const char *colour, int *left)
{
    struct key key = {format_cut(label, KEY_CHARACTERS), colour, *left, layout->height};
    const int width =
        2 * KEY_SWATCH + (int)(CHARACTER_WIDTH * (double)count_columns(key.label.text));
    if (key.left + width > PICTURE_WIDTH) {
        key.left = PLOT_LEFT;
        key.top = layout->height += KEY_ROW;
    }
    *left = key.left + width;
    layout->keys[layout->key_count++] = key;
}

static void place_keys(struct layout *layout)
{
    bool is_used[ACTIVITIES] = {false};
    int left = PLOT_LEFT;
    ARRAY_EACH (const struct slice, slice, &layout->picture->list.slices)
        is_used[slice->activity] |= layout_colour(layout, slice) == kinds[slice->activity].colour;
    for (size_t i = 0; i < layout->name_count; i++)
        add_key(layout, layout->names[i], name_colours[i], &left);
    for (size_t i = 0; i < ACTIVITIES; i++)
        if (is_used[i])
            add_key(layout, kinds[i].label, kinds[i].colour, &left);
}

device_set layout_namesakes(const struct layout *layout, const struct machine *machine,
                            uint32_t device)
{
    device_set namesakes = {};
    DEVICE_SET_EACH (other, &layout->devices)
        if (strcmp(machine->devices[other].name, machine->devices[device].name) == 0)
            device_set_add(&namesakes, other);
    return device_set_next(&namesakes, 0) == device ? namesakes : (device_set){};
}

void layout_init(struct layout *layout, const struct picture *picture,
                 const struct machine *machine)
{
    *layout = (struct layout){
        .picture = picture, .devices = own_devices(machine), .outline_top = HEADING};
    DEVICE_SET_EACH (device, &layout->devices) {
        const device_set namesakes = layout_namesakes(layout, machine, device);
        layout->outline_top += device_set_is_empty(&namesakes) ? 0 : DEVICE_LINE;
    }
    layout->detail_top = layout->outline_top;
    if (picture_is_excerpt(picture))
        layout->detail_top += OUTLINE_ROW * (int)device_set_count(&layout->devices) + ZOOM_HEIGHT;
    /* An idle device is worth seeing. */
    DEVICE_SET_EACH (device, &layout->devices)
        layout->rows[lane_slot(lane_of(device, LANE_COMPUTE))].height = 1;
    int arrows = 0;
    ARRAY_EACH (const struct slice, slice, &picture->list.slices) {
        layout->rows[lane_slot(slice->at.lane)].height = 1;
        arrows += picture_has_arrow(picture, slice->source, slice->at) +
                  picture_has_arrow(picture, slice->at, slice->reader);
    }
    layout->has_arrows = arrows <= ARROW_LIMIT;
    int top = layout->detail_top;
    for (uint32_t place = 0; place <= HOST_PLACE; place++)
        top = place_band(layout, place, top);
    layout->detail_bottom = top - BAND_GAP;

    /* In the alphabet's order, a kernel keeps its colour from one picture to the next. */
    choose_names(layout);
    qsort(layout->names, layout->name_count, sizeof *layout->names, by_name);
    layout->height = layout->detail_bottom + 2 * KEY_ROW - 6;
    place_keys(layout);
    layout->height += KEY_ROW + MARGIN / 2;
}
