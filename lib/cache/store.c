#include "cache/store.h"

#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

struct header {
    char magic[8];
    uint64_t format;
    struct cache_key key;
    uint64_t size;
    uint64_t checksum;
};

static struct header header_for(struct cache_key key, const char *contents, size_t size)
{
    return (struct header){"cldag\n", CACHE_FORMAT, key, size, XXH3_64bits(contents, size)};
}

/* An entry is code that will run, so one that another user could have written is no good. */
static bool is_trusted(const struct stat *facts)
{
    return S_ISREG(facts->st_mode) && (facts->st_uid == geteuid() || facts->st_uid == 0) &&
           !(facts->st_mode & (S_IWGRP | S_IWOTH));
}

static char *read_contents(int file, struct cache_key key, size_t *size)
{
    struct stat facts;
    struct header found;
    if (fstat(file, &facts) != 0 || !is_trusted(&facts) ||
        read(file, &found, sizeof found) != sizeof found || found.size == 0 ||
        found.size > CACHE_MAX_CONTENTS || (uint64_t)facts.st_size != sizeof found + found.size)
        return nullptr;
    *size = (size_t)found.size;
    char *const contents = malloc(*size);
    if (contents && read(file, contents, *size) == (ssize_t)*size) {
        const struct header expected = header_for(key, contents, *size);
        if (memcmp(&found, &expected, sizeof found) == 0)
            return contents;
    }
    free(contents);
    return nullptr;
}

char *cache_load(const struct cache_folder *folder, struct cache_key key, size_t *size)
{
    char path[PATH_MAX];
    if (!cache_folder_path(folder, key, "", path))
        return nullptr;
    const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return nullptr;
    char *const contents = read_contents(file, key, size);
    /* Many file systems keep no access times. */
    if (contents)
        (void)futimens(file, nullptr);
    (void)close(file);
    return contents;
}

bool cache_is_writable(const struct cache_folder *folder)
{
    cache_folder_make(folder);
    return faccessat(AT_FDCWD, folder->path, W_OK | X_OK, AT_EACCESS) == 0;
}

/* Writing past the process's limit would raise a fatal signal. */
static bool may_write(size_t size)
{
    struct rlimit limit;
    return size <= CACHE_MAX_CONTENTS && getrlimit(RLIMIT_FSIZE, &limit) == 0 &&
           sizeof(struct header) + size <= limit.rlim_cur;
}

/* There is no fsync, because the checksum catches what a crash leaves. */
static bool write_and_close(int file, struct cache_key key, const char *contents, size_t size)
{
    const struct header header = header_for(key, contents, size);
    const bool is_whole = write(file, &header, sizeof header) == sizeof header &&
                          write(file, contents, size) == (ssize_t)size;
    return close(file) == 0 && is_whole;
}

void cache_save(const struct cache_folder *folder, struct cache_key key, const char *contents,
                size_t size)
{
    char path[PATH_MAX];
    char draft[PATH_MAX];
    if (!may_write(size) || !cache_folder_path(folder, key, "", path) ||
        !cache_folder_path(folder, key, CACHE_DRAFT_SUFFIX, draft))
        return;
    cache_folder_make(folder);
    const int file = mkstemp(draft);
    if (file < 0)
        return;
    if (write_and_close(file, key, contents, size) && rename(draft, path) == 0)
        cache_folder_trim(folder);
    else
        (void)unlink(draft);
}
