#include "opencl/binary.h"

#include <string.h>

/* Through these, a driver takes build options behind the caller's back. */
static const char *const driver_variables[] = {"AMD_OCL_BUILD_OPTIONS",
                                               "AMD_OCL_BUILD_OPTIONS_APPEND",
                                               "POCL_EXTRA_BUILD_FLAGS", "POCL_WORK_GROUP_METHOD"};

static const struct quirks *quirks_of(const struct recipe *recipe)
{
    const struct driver *const driver = recipe->driver;
    return &driver->devices[driver_first_device(driver, recipe->domain)].physical.quirks;
}

/* An entry has one binary, so the domain's devices must be alike. */
static bool add_domain(struct cache_key *key, const struct driver *driver, uint32_t domain)
{
    const uint64_t identity =
        driver->devices[driver_first_device(driver, domain)].physical.identity;
    cache_key_add(key, &identity, sizeof identity);
    DEVICE_SET_EACH (device, &driver->domains[domain].members)
        if (driver->devices[device].physical.identity != identity)
            return false;
    return true;
}

/* PoCL 5 and 7 mix up the binaries of a program that is built for only some of a context's devices.
 */
static bool spans_context(const struct recipe *recipe)
{
    cl_device_id ids[OWN_DEVICE_LIMIT];
    cl_uint count;
    return clGetContextInfo(recipe->driver->domains[recipe->domain].context, CL_CONTEXT_NUM_DEVICES,
                            sizeof count, &count, nullptr) == CL_SUCCESS &&
           count <= driver_domain_ids(recipe->driver, recipe->domain, ids);
}

static bool mentions(const struct recipe *recipe, const char *word)
{
    return strstr(recipe->text, word) || strstr(recipe->options, word);
}

static bool reads_clock(const struct recipe *recipe)
{
    return mentions(recipe, "__DATE__") || mentions(recipe, "__TIME__") ||
           mentions(recipe, "__TIMESTAMP__");
}

static bool suits_driver(const struct recipe *recipe)
{
    const struct quirks *const quirks = quirks_of(recipe);
    if (!quirks->compiles_for_binaries)
        return !quirks->reports_from_source;
    /* PoCL's binary names a folder of its own cache, which is a temporary one if that is off. */
    const char *const own_cache = getenv("POCL_KERNEL_CACHE");
    /* PoCL 3.1 aborts if it compiles such a kernel for a binary while an equal one is running. */
    return (!own_cache || *own_cache == '1') && !mentions(recipe, "reqd_work_group_size");
}

bool binary_find_slot(const struct recipe *recipe, struct binary_slot *slot)
{
    if (!cache_folder_find(&slot->folder) || !suits_driver(recipe) || !spans_context(recipe) ||
        reads_clock(recipe))
        return false;
    slot->key = cache_key_start();
    cache_key_add_string(&slot->key, recipe->text);
    cache_key_add_string(&slot->key, recipe->options);
    for (size_t i = 0; i < COUNT_OF(driver_variables); i++) {
        const char *const value = getenv(driver_variables[i]);
        cache_key_add_string(&slot->key, value ? value : "");
    }
    return add_domain(&slot->key, recipe->driver, recipe->domain);
}

/* NULL if the driver refuses the binary. */
static cl_program build_binary(const struct recipe *recipe, const struct cache_entry *entry)
{
    cl_device_id ids[OWN_DEVICE_LIMIT];
    const unsigned char *binaries[OWN_DEVICE_LIMIT];
    size_t sizes[OWN_DEVICE_LIMIT];
    const cl_uint count = driver_domain_ids(recipe->driver, recipe->domain, ids);
    for (cl_uint i = 0; i < count; i++) {
        binaries[i] = entry->binary;
        sizes[i] = entry->binary_size;
    }
    cl_program program = clCreateProgramWithBinary(recipe->driver->domains[recipe->domain].context,
                                                   count, ids, sizes, binaries, nullptr, nullptr);
    if (!program ||
        clBuildProgram(program, 0, nullptr, recipe->options, nullptr, nullptr) == CL_SUCCESS)
        return program;
    clReleaseProgram(program);
    return nullptr;
}

bool binary_load(const struct recipe *recipe, struct binary_slot *slot, cl_program *program,
                 kernel_list *signatures)
{
    struct cache_entry entry = cache_entry_load(&slot->folder, slot->key);
    slot->source_builds = entry.source_builds;
    *program = entry.binary ? build_binary(recipe, &entry) : nullptr;
    if (*program) {
        *signatures = entry.signatures;
        entry.signatures = (kernel_list){};
    }
    cache_entry_free(&entry);
    return *program;
}

/* Gives the first device's binary, or NULL. Not every driver can leave out the others. */
static unsigned char *read_binary(cl_program program, size_t *size)
{
    size_t sizes[OWN_DEVICE_LIMIT] = {};
    size_t filled;
    if (clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof sizes, sizes, &filled) ||
        sizes[0] == 0 || sizes[0] > CACHE_MAX_CONTENTS)
        return nullptr;
    const size_t count = filled / sizeof *sizes;
    size_t total = sizes[0];
    for (size_t i = 1; i < count; i++)
        total += sizes[i];
    unsigned char *binaries[OWN_DEVICE_LIMIT] = {malloc(total)};
    if (!binaries[0])
        return nullptr;
    for (size_t i = 1; i < count; i++)
        binaries[i] = binaries[i - 1] + sizes[i - 1];
    if (clGetProgramInfo(program, CL_PROGRAM_BINARIES, count * sizeof *binaries, binaries,
                         nullptr)) {
        free(binaries[0]);
        return nullptr;
    }
    *size = sizes[0];
    return binaries[0];
}

/* Where the driver compiles for a binary, each kernel costs about what one later hit saves. Waiting
 * until misses have cost as much spares the programs that are built only a few times. */
static bool is_worth_a_binary(const struct recipe *recipe, uint64_t earlier_builds, size_t kernels)
{
    return !quirks_of(recipe)->compiles_for_binaries || earlier_builds >= kernels;
}

void binary_save(const struct recipe *recipe, const struct binary_slot *slot, cl_program program,
                 const kernel_list *signatures)
{
    if (signatures->count == 0 || !cache_is_writable(&slot->folder))
        return;
    struct cache_entry entry = {.source_builds = slot->source_builds + 1};
    if (is_worth_a_binary(recipe, slot->source_builds, signatures->count)) {
        entry.binary = read_binary(program, &entry.binary_size);
        entry.signatures = *signatures;
    }
    cache_entry_save(&slot->folder, slot->key, &entry);
    free(entry.binary);
}
