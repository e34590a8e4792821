/* What is judged from a program's declarations, without a driver. */
#include "source/refine.h"
#include "source/traits.h"
#include "support/suite.h"

#include <string.h>

#define TANGLE "void t(int a) {\n#if A\nif (a) {\n#else\nif (!a) {\n#endif\n} }\n"

static const struct {
    const char *program;
    const char *refused; /* how the one declaration that is refused starts, or NULL */
} variables[] = {
    {"global int s;", "global int s"},
    {"void f(void) {}\nunsigned long\ns[4] = {1}, t;", "unsigned long"},
    {"void f(void) { int a; static global atomic_int s; }", "static global"},
    {"global const float *s;", "global const"},
    {"struct p { int a; } s;", "struct p"},
    {"typedef struct { int a; } pair; pair s __attribute__((aligned(8)));", "pair s"},
    {"#define G __global\n#if A\n#define R float\n#else\n#define R int\n#endif\nG R s;", "G R s"},
    {"#ifndef __OPENCL_VERSION__\n#define global\n#endif\nglobal int s;", "global int s"},
    {TANGLE "global int s;", "global int s"},
    {"constant int a = 1; global const int b = 2; int const c = 3; extern global int d;", nullptr},
    {"constant char *constant names[] = {\"a\"}; const sampler_t s = 0;", nullptr},
    {"int f(void); static int g(int a[static 2]) { int b; global int *c, *d; return b; }", nullptr},
    {"struct a; struct b { int c; global int *d; }; enum e { F, G = 1 };", nullptr},
    {"#define PACKED\ntypedef struct { int a; } PACKED b; typedef int c, d[2];", nullptr},
    {"typedef constant int fixed; fixed a = 1; typedef int function(void); function f;", nullptr},
    {"#ifndef __OPENCL_VERSION__\n#define __constant\n#endif\n__constant int a = 1;", nullptr},
    {"#if A\n#define C constant\n#else\n#define C\n#endif\nC int a = 1;", nullptr},
    {"#define C\n#define Q C\n#undef C\n#define C constant\nQ int a = 1;", nullptr},
    {"constant\n#if A\nint a = 1;\n#else\nlong a = 1;\n#endif\n", nullptr},
    {"#define BEGIN {\nvoid f(void) BEGIN int a; int b; }", nullptr},
    {"#define P float *\n#define HEAD f(void)\nint HEAD; void g(void) { global P p; }", nullptr},
    {"#define FIELDS(x) struct s { x };\nFIELDS(int a; int b;)", nullptr},
};

START_TEST(only_writable_lasting_variables_are_refused)
{
    static const char assertion_end[] = "constant\"); ";
    const char *const refused = variables[_i].refused;
    struct source source;
    ASSERT_OK(source_from_string(variables[_i].program, nullptr, &source));
    const char *const found = strstr(source.text, assertion_end);
    ck_assert_msg(!found == !refused, "%s", source.text);
    if (found && refused) {
        const char *const rest = found + strlen(assertion_end);
        ck_assert_msg(strstr(rest, refused) == rest && !strstr(rest, assertion_end), "%s",
                      source.text);
    }
    source_free(&source);
}

/* A kernel k with one value, as a driver would describe it. */
static kernel_list refined(const char *program, const char *type_name)
{
    struct kernel kernel = {.name = strdup("k"), .can_be_wrapped = true};
    kernel_list kernels = {};
    struct source source;
    ASSERT_OK(ARRAY_PUSH(&kernel.parameters, (struct parameter){.type_name = strdup(type_name)}));
    ASSERT_OK(source_from_string(program, "-DOPTION=int", &source));
    ASSERT_OK(source_traits(&source, (const char *[]){"k"}, 1, &kernel.traits));
    ASSERT_OK(ARRAY_PUSH(&kernels, kernel));
    ASSERT_OK(refine_kernels(&source, &kernels));
    source_free(&source);
    return kernels;
}

static const struct {
    const char *program, *type_name;
} typedefs[] = {
    {"typedef double t;", "double"},
    {"typedef const float4 s; typedef s\nt;", "float4"},
    {"typedef unsigned t;", "uint"},
    {"typedef long unsigned int t;", "ulong"},
    {"typedef signed char t; void f(void) { typedef int t; }", "char"},
    {"typedef long long t;", "t"},
    {"typedef size_t t;", "t"},
    {"typedef OPTION t;", "t"},
    {"#define double float\ntypedef double t;", "t"},
    {"#if A\ntypedef double t;\n#else\nDEFINE(t);\n#endif\n", "t"},
    {"typedef\n#if A\ndouble\n#else\nfloat\n#endif\nt;", "t"},
    {"typedef float t __attribute__((ext_vector_type(4)));", "t"},
    {"typedef __attribute__((ext_vector_type(4))) float t;", "t"},
    {"typedef struct { int a; } t;", "t"},
    {"#include NAME\ntypedef double t;", "t"},
};

START_TEST(only_sure_typedefs_are_resolved)
{
    kernel_list kernels = refined(typedefs[_i].program, "t");
    ck_assert_str_eq(kernels.items[0].parameters.items[0].type_name, typedefs[_i].type_name);
    kernel_list_free(&kernels);
}

static const struct {
    const char *program, *type_name;
    bool can_be_wrapped;
} wrappers[] = {
    {"struct s { int a; }; kernel void k(struct s v) {}", "struct s", true},
    {"kernel void k(unsigned int v) {}", "unsigned int", true},
    {"kernel void k(struct s { int a; } v) {}", "struct s", false},
    {"kernel void k(struct { int a; } v) {}", "struct (unnamed struct at k.cl:1:15)", false},
    {"kernel void k(struct { int a; } v) {}", "struct ", false},
    {"__attribute__((intel_reqd_sub_group_size(8))) kernel void k(int v) {}", "int", false},
};

START_TEST(a_wrapper_must_repeat_types_and_attributes)
{
    kernel_list kernels = refined(wrappers[_i].program, wrappers[_i].type_name);
    ck_assert_int_eq(kernels.items[0].can_be_wrapped, wrappers[_i].can_be_wrapped);
    kernel_list_free(&kernels);
}

Suite *test_suite(void)
{
    Suite *const suite = suite_create("declarations");
    TCase *const tests = tcase_create("declarations");
    tcase_add_loop_test(tests, only_writable_lasting_variables_are_refused, 0, COUNT_OF(variables));
    tcase_add_loop_test(tests, only_sure_typedefs_are_resolved, 0, COUNT_OF(typedefs));
    tcase_add_loop_test(tests, a_wrapper_must_repeat_types_and_attributes, 0, COUNT_OF(wrappers));
    suite_add_tcase(suite, tests);
    return suite;
}
