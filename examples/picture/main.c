/* Draws the edges of one PNG in another, and checks them against the serial version. */
#include "../common/complain.h"
#include "../common/save.h"
#include "edges.h"

#include <errno.h>
#include <stb_image.h>
#include <stdlib.h>
#include <string.h>

const char program_name[] = "edges";

/* stb counts bytes in an int, and may need 8 for a pixel. */
enum { MOST_PIXELS = 250000000 };

/* stb turns every kind of PNG into 16 bits of grey and 16 of alpha. */
static uint16_t *decode(FILE *file, const char *path, struct picture *picture)
{
    int columns = 0, rows = 0;
    if (stbi_info_from_file(file, &columns, &rows, nullptr) &&
        (int64_t)rows * columns > MOST_PIXELS) {
        complain("%s has over %d pixels; scale it down", path, MOST_PIXELS);
        return nullptr;
    }
    uint16_t *pixels = stbi_load_from_file_16(file, &columns, &rows, nullptr, 2);
    if (!pixels)
        complain("%s is not a PNG that can be read: %s", path, stbi_failure_reason());
    *picture = (struct picture){(size_t)rows, (size_t)columns, pixels};
    return pixels;
}

static bool process(const struct picture *picture, const char *path)
{
    static struct edges found;
    found.pixels = calloc(picture->rows, picture->columns);
    if (!found.pixels)
        return complain("out of memory");
    const bool right = find_edges(picture, &found) && check_edges(picture, &found) &&
                       save_png(path, found.pixels, picture->rows, picture->columns, 1);
    if (right)
        printf("verified: %zu rows of %zu pixels, with white at a slope of %u\n", picture->rows,
               picture->columns, white_level(found.histogram));
    free(found.pixels);
    return right;
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fputs("Usage: edges INPUT.png OUTPUT.png\n", stderr);
        return EXIT_USAGE;
    }
    FILE *file = fopen(argv[1], "rb");
    if (!file) {
        complain("cannot read %s: %s", argv[1], strerror(errno));
        return EXIT_FAILURE;
    }
    struct picture picture;
    uint16_t *pixels = decode(file, argv[1], &picture);
    fclose(file);
    const bool right = pixels && process(&picture, argv[2]);
    stbi_image_free(pixels);
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
