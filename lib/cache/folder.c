#include "cache/folder.h"

#include "base/array.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define EXTENSION ".cldag"

enum {
    KEY_DIGITS = 2 * sizeof(struct cache_key),
    ENTRY_NAME_LENGTH = KEY_DIGITS + sizeof EXTENSION - 1,
    DRAFT_NAME_LENGTH = ENTRY_NAME_LENGTH + sizeof CACHE_DRAFT_SUFFIX - 1
};

static bool fits_path(int length)
{
    return length >= 0 && length < PATH_MAX;
}

static bool place(struct cache_folder *folder, const char *base, const char *rest)
{
    return fits_path(snprintf(folder->path, sizeof folder->path, "%s%s", base, rest));
}

bool cache_folder_find(struct cache_folder *folder)
{
    const char *const chosen = getenv("CLDAG_CACHE");
    if (chosen && *chosen)
        return strcmp(chosen, "0") != 0 && place(folder, chosen, "");
    const char *const caches = getenv("XDG_CACHE_HOME");
    if (caches && *caches == '/')
        return place(folder, caches, "/cldag");
    const char *const home = getenv("HOME");
    return home && *home == '/' && place(folder, home, "/.cache/cldag");
}

void cache_folder_make(const struct cache_folder *folder)
{
    if (access(folder->path, F_OK) == 0)
        return;
    struct cache_folder parent = *folder;
    for (char *slash = strchr(parent.path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        (void)mkdir(parent.path, S_IRWXU);
        *slash = '/';
    }
    (void)mkdir(folder->path, S_IRWXU);
}

bool cache_folder_path(const struct cache_folder *folder, struct cache_key key, const char *suffix,
                       char path[PATH_MAX])
{
    char digits[KEY_DIGITS + 1];
    for (size_t i = 0; i < sizeof key.bytes; i++)
        (void)snprintf(digits + 2 * i, 3, "%02x", key.bytes[i]);
    return fits_path(
        snprintf(path, PATH_MAX, "%s/%s" EXTENSION "%s", folder->path, digits, suffix));
}

/* The folder may hold the user's files too. Drafts count, since a killed process leaves one. */
static bool is_own_name(const char *name)
{
    const size_t length = strlen(name);
    return (length == ENTRY_NAME_LENGTH || length == DRAFT_NAME_LENGTH) &&
           strspn(name, "0123456789abcdef") == KEY_DIGITS &&
           strncmp(name + KEY_DIGITS, EXTENSION, strlen(EXTENSION)) == 0;
}

struct own_file {
    char name[DRAFT_NAME_LENGTH + 1];
    struct timespec used;
    off_t size;
};
typedef ARRAY(struct own_file) own_file_list;

static cldag_status list_files(DIR *listing, int folder, own_file_list *files)
{
    for (const struct dirent *item = readdir(listing); item; item = readdir(listing)) {
        struct stat facts;
        if (!is_own_name(item->d_name) ||
            fstatat(folder, item->d_name, &facts, AT_SYMLINK_NOFOLLOW) != 0)
            continue;
        struct own_file file = {.used = facts.st_mtim, .size = facts.st_size};
        memcpy(file.name, item->d_name, strlen(item->d_name) + 1);
        TRY(ARRAY_PUSH(files, file));
    }
    return CLDAG_OK;
}

static int latest_first(const void *first, const void *second)
{
    const struct timespec a = ((const struct own_file *)first)->used;
    const struct timespec b = ((const struct own_file *)second)->used;
    if (a.tv_sec != b.tv_sec)
        return a.tv_sec < b.tv_sec ? 1 : -1;
    return (a.tv_nsec < b.tv_nsec) - (a.tv_nsec > b.tv_nsec);
}

static void remove_excess(int folder, own_file_list *files)
{
    qsort(files->items, files->count, sizeof *files->items, latest_first);
    off_t room = CACHE_MAX_BYTES;
    size_t kept = 0;
    while (kept < files->count && kept < CACHE_MAX_FILES && files->items[kept].size <= room)
        room -= files->items[kept++].size;
    for (size_t i = kept; i < files->count; i++)
        (void)unlinkat(folder, files->items[i].name, 0);
}

void cache_folder_trim(const struct cache_folder *folder)
{
    DIR *const listing = opendir(folder->path);
    if (!listing)
        return;
    own_file_list files = {};
    const int descriptor = dirfd(listing);
    if (descriptor >= 0 && list_files(listing, descriptor, &files) == CLDAG_OK && files.count > 0)
        remove_excess(descriptor, &files);
    ARRAY_FREE(&files);
    (void)closedir(listing);
}
