/* Draws a picture. It has no script, font or link, so it shows wherever an image does. */
#include "report/format.h"
#include "report/layout.h"

#include <inttypes.h>
#include <math.h>

#define MICRO "\xC2\xB5"

static const char style[] =
    "<style>\n"
    "text{font-size:11px;"
    "font-family:Helvetica,Arial,'Liberation Sans',sans-serif;fill:#5b6575}\n"
    ".title{font-size:18px;font-weight:bold;fill:#1c2330}\n"
    ".subtitle{font-size:12px}\n"
    ".place{font-size:12px;font-weight:bold;fill:#1c2330}\n"
    ".right{text-anchor:end}\n"
    ".tick{text-anchor:middle}\n"
    ".name{text-anchor:middle;fill:#fff;pointer-events:none}\n"
    ".band{fill:#f3f5f9}\n"
    ".grid{stroke:#dfe4ec}\n"
    ".outline{fill:#7f9cc9}\n"
    ".zoom{fill:#1c2330;fill-opacity:.07}\n"
    ".excerpt{fill:#1c2330;fill-opacity:.25;stroke:#1c2330}\n"
    ".arrow{fill:none;stroke:#39424f;stroke-opacity:.55;marker-end:url(#head)}\n"
    "</style>\n"
    "<marker id=\"head\" viewBox=\"0 0 6 6\" refX=\"5\" refY=\"3\" markerWidth=\"6\" "
    "markerHeight=\"6\" orient=\"auto\"><path d=\"M0 .5L6 3L0 5.5z\" fill=\"#39424f\"/></marker>\n";

static void draw_text(const char *class, double x, double y, const char *text, FILE *file)
{
    fprintf(file, "<text class=\"%s\" x=\"%.1f\" y=\"%.1f\">%s</text>\n", class, x, y,
            escape_xml(text).text);
}

static void draw_box(const char *class, double left, double right, struct extent extent, int radius,
                     FILE *file)
{
    fprintf(file,
            "<rect class=\"%s\" x=\"%.1f\" y=\"%d\" width=\"%.1f\" height=\"%d\" rx=\"%d\"/>\n",
            class, left, extent.top, right - left, extent.height, radius);
}

static struct plain share_of_run(const struct picture *picture, int64_t nanoseconds)
{
    return format_share((double)nanoseconds, (double)picture->times.whole);
}

static struct plain headline(const struct picture *picture, uint32_t devices)
{
    const int64_t overlap = times_together(&picture->times, 2);
    if (picture->runs == 0)
        return plain_of("No graph ran");
    if (devices == 1)
        return plain_format("The device computed for %s of the run",
                            share_of_run(picture, picture->times.together[1]).text);
    if (overlap == 0)
        return plain_of("No two devices computed at the same time");
    return plain_format("%s devices computed at the same time for %s of the run",
                        devices == 2 ? "Both" : "Two or more", share_of_run(picture, overlap).text);
}

static struct plain subtitle(const struct layout *layout)
{
    const struct picture *const picture = layout->picture;
    const char *const outcome =
        picture->outcome == CLDAG_CANCELLED ? ", and was cancelled" : ", and failed";
    struct plain text = plain_format(
        "Run %" PRIu64 " of %" PRIu64 " took %s for %" PRIu64 " command%s%s.", picture->run,
        picture->runs, format_duration(picture->times.whole, MICRO).text, picture->commands,
        plural(picture->commands), picture->outcome == CLDAG_OK ? "" : outcome);
    if (picture_is_excerpt(picture))
        text = plain_format("%s All of it is shown in outline, and %s in detail%s.", text.text,
                            format_duration(picture->end - picture->begin, MICRO).text,
                            omission_meets(&picture->list.omission, picture->begin, picture->end)
                                ? ", where some commands are left out"
                                : "");
    return layout->has_arrows ? text : plain_format("%s Arrows are left out.", text.text);
}

static double outline_x(const struct picture *picture, int64_t since)
{
    return PLOT_LEFT + (PLOT_RIGHT - PLOT_LEFT) * (double)since / (double)picture->times.whole;
}

/* For each device, a graph of how busy it was. */
static void draw_outline(const struct layout *layout, FILE *file)
{
    const struct picture *const picture = layout->picture;
    const int64_t width = picture->profile.bin_width;
    int top = layout->outline_top;
    DEVICE_SET_EACH (device, &layout->devices) {
        const struct extent row = {top, OUTLINE_ROW - 4};
        const int bottom = row.top + row.height;
        top += OUTLINE_ROW;
        draw_text("right", PLOT_LEFT - 10, bottom - 4, place_label(device).text, file);
        draw_box("band", PLOT_LEFT, PLOT_RIGHT, row, 0, file);
        fprintf(file, "<path class=\"outline\" d=\"M%d %d", PLOT_LEFT, bottom);
        for (int64_t bin = 0; bin * width < picture->times.whole; bin++) {
            const int64_t end = min_i64((bin + 1) * width, picture->times.whole);
            const double busy =
                (double)picture->profile.bins[own_slot(device)][bin] / (double)(end - bin * width);
            fprintf(file, "V%.1fH%.1f", bottom - row.height * fmin(busy, 1),
                    outline_x(picture, end));
        }
        fprintf(file, "V%dz\"/>\n", bottom);
    }
    const struct extent all = {layout->outline_top - 2, top - layout->outline_top};
    const double left = outline_x(picture, picture->begin - picture->began);
    const double right = fmax(outline_x(picture, picture->end - picture->began), left + 1);
    draw_box("excerpt", left, right, all, 0, file);
    fprintf(file, "<path class=\"zoom\" d=\"M%.1f %dH%.1fL%d %dH%dz\"/>\n", left,
            all.top + all.height, right, PLOT_RIGHT, layout->detail_top, PLOT_LEFT);
    draw_text("", PLOT_LEFT, all.top + all.height + 12, "0", file);
    draw_text("right", PLOT_RIGHT, all.top + all.height + 12,
              format_duration(picture->times.whole, MICRO).text, file);
}

static void draw_subtitles(const struct layout *layout, const struct machine *machine, FILE *file)
{
    enum { NAME_CHARACTERS = 100 };
    int y = 56;
    draw_text("subtitle", MARGIN, y, subtitle(layout).text, file);
    DEVICE_SET_EACH (device, &layout->devices) {
        const device_set namesakes = layout_namesakes(layout, machine, device);
        const struct plain name =
            format_cut(plain_of(machine->devices[device].name).text, NAME_CHARACTERS);
        if (!device_set_is_empty(&namesakes))
            draw_text("subtitle", MARGIN, y += DEVICE_LINE,
                      plain_format("Device%s %s: %s", plural(device_set_count(&namesakes)),
                                   format_devices(&namesakes).text, name.text)
                          .text,
                      file);
    }
}

static void draw_bands(const struct layout *layout, FILE *file)
{
    const struct picture *const picture = layout->picture;
    for (uint32_t place = 0; place <= HOST_PLACE; place++) {
        const struct extent band = layout->bands[place];
        const double middle = band.top + band.height / 2.0;
        if (band.height == 0)
            continue;
        draw_box("band", MARGIN, PICTURE_WIDTH - MARGIN, band, 6, file);
        draw_text("place", MARGIN + 10, middle + (place == HOST_PLACE ? 4 : -3),
                  place_label(place).text, file);
        if (place != HOST_PLACE)
            draw_text(
                "", MARGIN + 10, middle + 11,
                plain_format("%s busy",
                             share_of_run(picture, picture->times.computing[own_slot(place)]).text)
                    .text,
                file);
        for (uint32_t role = 0; role < LANES_PER_DEVICE; role++) {
            const struct extent row = layout_row(layout, place, role);
            if (row.height > 0)
                draw_text("right", PLOT_LEFT - 10, row.top + row.height / 2.0 + 4,
                          lane_label(place_lane(place, role)).text, file);
        }
    }
}

/* Ticks are 1, 2 or 5 times a power of ten apart, and count from the start of the detail. */
static void draw_axis(const struct layout *layout, FILE *file)
{
    enum { MOST_TICKS = 10 };
    const struct picture *const picture = layout->picture;
    const int64_t length = picture->end - picture->begin;
    int64_t step = 1;
    for (int i = 0; step * MOST_TICKS < length; i++)
        step = i % 3 == 1 ? step / 2 * 5 : step * 2;
    const int power = (length >= 1000000) + (length >= 1000000000);
    const char *const units[] = {MICRO "s", "ms", "s"};
    for (int64_t time = 0; time <= length; time += step) {
        const double x = layout_x(layout, picture->begin + time);
        for (const struct extent *band = layout->bands; band <= layout->bands + HOST_PLACE; band++)
            if (band->height > 0)
                fprintf(file, "<path class=\"grid\" d=\"M%.1f %dV%d\"/>\n", x, band->top,
                        band->top + band->height);
        const struct plain tick = plain_format("%s%g %s", picture_is_excerpt(picture) ? "+" : "",
                                               (double)time / pow(1e3, power + 1), units[power]);
        draw_text("tick", x, layout->detail_bottom + 15, time > 0 ? tick.text : "0", file);
    }
}

static struct plain describe(const struct slice *slice)
{
    const struct plain duration = format_duration(slice->at.end - slice->at.begin, MICRO);
    if (activity_moves_data(slice->activity))
        return plain_format("%s from %s to %s in %s",
                            format_bytes((uint64_t)slice->passage.bytes).text,
                            place_label(slice->passage.from).text,
                            place_label(slice->passage.to).text, duration.text);
    return slice->activity == ACTIVITY_UPKEEP
               ? duration
               : plain_format("node %" PRIu32 ", %s", slice->position, duration.text);
}

static void draw_slice(const struct layout *layout, const struct slice *slice, FILE *file)
{
    enum { FEWEST_CHARACTERS = 8 };
    const struct extent row = layout->rows[lane_slot(slice->at.lane)];
    const double left = layout_x(layout, slice->at.begin);
    /* Neighbours stay apart, and the shortest stay visible. */
    const double width = fmax(layout_x(layout, slice->at.end) - left - 0.8, 1.5);
    fprintf(file,
            "<rect class=\"command\" x=\"%.1f\" y=\"%d\" width=\"%.1f\" height=\"%d\" rx=\"%d\" "
            "fill=\"%s\"><title>%s: %s</title></rect>\n",
            left, row.top, width, row.height, width > 6 ? 2 : 0, layout_colour(layout, slice),
            escape_xml(slice->name).text, escape_xml(describe(slice).text).text);
    const size_t room = (size_t)(fmax(width - 4, 0) / CHARACTER_WIDTH);
    if (room >= min_size(FEWEST_CHARACTERS, count_columns(slice->name)))
        draw_text(slice->activity == ACTIVITY_KERNEL || slice->activity == ACTIVITY_CALL ? "name"
                                                                                         : "tick",
                  left + width / 2, row.top + row.height / 2.0 + 4,
                  format_cut(slice->name, room).text, file);
}

static void draw_arrow(const struct layout *layout, struct stint from, struct stint to, FILE *file)
{
    if (!layout->has_arrows || !picture_has_arrow(layout->picture, from, to))
        return;
    const struct extent start = layout->rows[lane_slot(from.lane)];
    const struct extent end = layout->rows[lane_slot(to.lane)];
    const bool goes_down = end.top > start.top;
    const double x[] = {layout_x(layout, from.end), layout_x(layout, to.begin)};
    const int y[] = {start.top + (goes_down ? start.height : 0),
                     end.top + (goes_down ? 0 : end.height)};
    const int middle = (y[0] + y[1]) / 2;
    fprintf(file, "<path class=\"arrow\" d=\"M%.1f %dC%.1f %d %.1f %d %.1f %d\"/>\n", x[0], y[0],
            x[0], middle, x[1], middle, x[1], y[1]);
}

static void draw_run(const struct layout *layout, const struct machine *machine, FILE *file)
{
    const struct picture *const picture = layout->picture;
    draw_subtitles(layout, machine, file);
    if (picture_is_excerpt(picture))
        draw_outline(layout, file);
    draw_bands(layout, file);
    draw_axis(layout, file);
    /* A short copy between two kernels must not lie under the second. */
    for (enum activity activity = ACTIVITY_KERNEL; activity < ACTIVITIES; activity++)
        ARRAY_EACH (const struct slice, slice, &picture->list.slices)
            if (slice->activity == activity)
                draw_slice(layout, slice, file);
    ARRAY_EACH (const struct slice, slice, &picture->list.slices) {
        draw_arrow(layout, slice->source, slice->at, file);
        draw_arrow(layout, slice->at, slice->reader, file);
    }
    for (const struct key *key = layout->keys; key < layout->keys + layout->key_count; key++) {
        fprintf(file, "<rect x=\"%d\" y=\"%d\" width=\"11\" height=\"11\" rx=\"2\" fill=\"%s\"/>\n",
                key->left, key->top, key->colour);
        draw_text("", key->left + KEY_SWATCH, key->top + 9.5, key->label.text, file);
    }
}

void picture_write(const struct picture *picture, const struct machine *machine, FILE *file)
{
    struct layout layout;
    layout_init(&layout, picture, machine);
    const struct plain title = headline(picture, device_set_count(&layout.devices));
    fprintf(file,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
            "viewBox=\"0 0 %d %d\" role=\"img\" aria-label=\"%s\">\n%s"
            "<rect x=\".5\" y=\".5\" width=\"%d\" height=\"%d\" rx=\"8\" fill=\"#fff\" "
            "stroke=\"#dfe4ec\"/>\n",
            PICTURE_WIDTH, layout.height, PICTURE_WIDTH, layout.height, escape_xml(title.text).text,
            style, PICTURE_WIDTH - 1, layout.height - 1);
    draw_text("title", MARGIN, 36, title.text, file);
    if (picture->runs > 0)
        draw_run(&layout, machine, file);
    fputs("</svg>\n", file);
}
