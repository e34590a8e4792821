#include "base/type.h"

#include "base/array.h"

#include <string.h>

static const struct {
    const char *name;
    size_t size;
} scalars[] = {
    [CLDAG_CHAR] = {"char", 1},     [CLDAG_UCHAR] = {"uchar", 1},   [CLDAG_SHORT] = {"short", 2},
    [CLDAG_USHORT] = {"ushort", 2}, [CLDAG_INT] = {"int", 4},       [CLDAG_UINT] = {"uint", 4},
    [CLDAG_LONG] = {"long", 8},     [CLDAG_ULONG] = {"ulong", 8},   [CLDAG_HALF] = {"half", 2},
    [CLDAG_FLOAT] = {"float", 4},   [CLDAG_DOUBLE] = {"double", 8},
};

union scalar {
    int8_t i8;
    uint8_t u8;
    int16_t i16;
    uint16_t u16;
    int32_t i32;
    uint32_t u32;
    int64_t i64;
    uint64_t u64;
    float f32;
    double f64;
};

size_t type_size(cldag_type type)
{
    if (type < COUNT_OF(scalars))
        return scalars[type].size;
    return type % CLDAG_BYTES(1) == 0 ? (size_t)(type / CLDAG_BYTES(1)) : 0;
}

const char *type_name(cldag_type type)
{
    return type < COUNT_OF(scalars) ? scalars[type].name : nullptr;
}

bool type_is_integer(cldag_type type)
{
    return type >= CLDAG_CHAR && type <= CLDAG_ULONG;
}

bool type_matches(cldag_type a, cldag_type b)
{
    return a == b || (type_is_integer(a) && type_is_integer(b) && type_size(a) == type_size(b));
}

bool type_parse(const char *name, cldag_type *scalar, size_t *lanes)
{
    static const struct {
        const char *suffix;
        size_t lanes;
    } widths[] = {{"", 1}, {"2", 2}, {"3", 4}, {"4", 4}, {"8", 8}, {"16", 16}};
    const size_t length = strcspn(name, "*");
    for (*scalar = CLDAG_CHAR; *scalar < COUNT_OF(scalars); ++*scalar) {
        const size_t stem = strlen(scalars[*scalar].name);
        if (strncmp(name, scalars[*scalar].name, stem) != 0)
            continue;
        for (size_t i = 0; i < COUNT_OF(widths); i++) {
            *lanes = widths[i].lanes;
            if (stem + strlen(widths[i].suffix) == length &&
                strncmp(name + stem, widths[i].suffix, length - stem) == 0)
                return true;
        }
    }
    return false;
}

bool type_is_dense(const char *name)
{
    cldag_type scalar;
    size_t lanes;
    return type_parse(name, &scalar, &lanes) && !strchr(name, '3');
}

int64_t type_read_integer(cldag_type type, const void *bytes)
{
    union scalar value = {.i64 = 0};
    memcpy(&value, bytes, type_size(type));
    switch (type) {
    case CLDAG_CHAR:
        return value.i8;
    case CLDAG_UCHAR:
        return value.u8;
    case CLDAG_SHORT:
        return value.i16;
    case CLDAG_USHORT:
        return value.u16;
    case CLDAG_INT:
        return value.i32;
    case CLDAG_UINT:
        return value.u32;
    default:
        return type == CLDAG_ULONG && value.i64 < 0 ? INT64_MAX : value.i64;
    }
}

bool type_is_number(cldag_type type)
{
    return type_name(type) && type != CLDAG_HALF;
}

static double read_number(cldag_type type, const void *bytes)
{
    union scalar value = {.i64 = 0};
    memcpy(&value, bytes, type_size(type));
    if (type == CLDAG_FLOAT || type == CLDAG_DOUBLE)
        return type == CLDAG_FLOAT ? value.f32 : value.f64;
    return type == CLDAG_ULONG ? (double)value.u64 : (double)type_read_integer(type, bytes);
}

bool condition_holds(const struct condition *condition, const void *bytes)
{
    const double value = read_number(condition->type, bytes);
    bool holds = value != 0;
    if (condition->comparison == COMPARE_ABOVE)
        holds = value > condition->threshold;
    if (condition->comparison == COMPARE_BELOW)
        holds = value < condition->threshold;
    return holds != condition->is_negated;
}

void progression_write(const struct progression *progression, uint64_t count, void *bytes)
{
    const cldag_type type = progression->type;
    const double start = progression->start;
    const double step = progression->step;
    union scalar value = {.f64 = start + step * (double)count};
    if (type == CLDAG_FLOAT)
        value.f32 = (float)value.f64;
    if (type_is_integer(type)) {
        value.u64 = (uint64_t)(int64_t)start + (uint64_t)(int64_t)step * count;
        if (type_size(type) == sizeof value.u32)
            value.u32 = (uint32_t)value.u64;
        else if (type_size(type) == sizeof value.u16)
            value.u16 = (uint16_t)value.u64;
        else if (type_size(type) == sizeof value.u8)
            value.u8 = (uint8_t)value.u64;
    }
    memcpy(bytes, &value, type_size(type));
}
