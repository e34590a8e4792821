/* Whatever bytes the cache holds for a program, they are a miss or a whole entry, and a file with
 * any byte changed is a miss. It writes the folder `cache`. */
#include "fuzz/fuzz.h"

#include "cache/entry.h"

static const struct cache_folder folder = {"cache"};
static const struct cache_key key = {{1}};

static void check_same_kernel(const struct kernel *a, const struct kernel *b)
{
    MUST(strcmp(a->name, b->name) == 0 && a->parameters.count == b->parameters.count);
    for (size_t i = 0; i < a->parameters.count; i++) {
        const struct parameter *const p = &a->parameters.items[i];
        const struct parameter *const q = &b->parameters.items[i];
        MUST(p->kind <= PARAMETER_OPAQUE && p->kind == q->kind);
        MUST(p->is_const == q->is_const && p->is_restrict == q->is_restrict);
        MUST(strcmp(p->name, q->name) == 0 && strcmp(p->type_name, q->type_name) == 0);
    }
}

static void check_round_trip(const struct cache_entry *entry)
{
    cache_entry_save(&folder, key, entry);
    struct cache_entry again = cache_entry_load(&folder, key);
    MUST(again.source_builds == entry->source_builds && again.binary_size == entry->binary_size);
    MUST(!entry->binary || memcmp(again.binary, entry->binary, again.binary_size) == 0);
    MUST(again.signatures.count == entry->signatures.count);
    for (size_t i = 0; i < again.signatures.count; i++)
        check_same_kernel(&again.signatures.items[i], &entry->signatures.items[i]);
    cache_entry_free(&again);
}

static void check_damage_is_a_miss(uint8_t place, uint8_t bits)
{
    char path[PATH_MAX];
    MUST(cache_folder_path(&folder, key, "", path));
    FILE *const file = fopen(path, "r+b");
    MUST(file && fseek(file, place, SEEK_SET) == 0);
    const int byte = fgetc(file);
    MUST(fseek(file, place, SEEK_SET) == 0 && fputc(byte ^ (bits ? bits : 1), file) != EOF);
    MUST(fclose(file) == 0);
    size_t size;
    MUST(!cache_load(&folder, key, &size));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0)
        return 0;
    cache_save(&folder, key, (const char *)data, size);
    struct cache_entry entry = cache_entry_load(&folder, key);
    MUST(entry.binary_size < size && !entry.binary == (entry.binary_size == 0));
    MUST(!entry.binary ||
         memcmp(entry.binary, data + size - entry.binary_size, entry.binary_size) == 0);
    check_round_trip(&entry);
    check_damage_is_a_miss(data[0], data[size - 1]);
    cache_entry_free(&entry);
    return 0;
}
