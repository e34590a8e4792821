#include "save.h"

#include "complain.h"

#include <errno.h>
#include <string.h>

FILE *save_open(const char *path)
{
    FILE *file = fopen(path, "wb");
    if (!file)
        complain("cannot write %s: %s", path, strerror(errno));
    return file;
}

bool save_close(FILE *file, const char *path)
{
    const bool written = !ferror(file);
    return (fclose(file) == 0 && written) || complain("cannot write %s: %s", path, strerror(errno));
}

#ifdef WITHOUT_STB

bool png_possible(void)
{
    return complain("this build cannot write PNG files; install libstb-dev and configure again");
}

bool save_png(const char *, const unsigned char *, size_t, size_t, size_t)
{
    return png_possible();
}

#else

#include <stb_image_write.h>

bool png_possible(void)
{
    return true;
}

/* stb's own file output ignores a full disk. */
static void append(void *file, void *bytes, int count)
{
    fwrite(bytes, 1, (size_t)count, file);
}

bool save_png(const char *path, const unsigned char *pixels, size_t rows, size_t columns,
              size_t channels)
{
    FILE *file = save_open(path);
    if (!file)
        return false;
    const bool encoded =
        stbi_write_png_to_func(append, file, (int)columns, (int)rows, (int)channels, pixels, 0);
    return save_close(file, path) && (encoded || complain("out of memory"));
}

#endif
