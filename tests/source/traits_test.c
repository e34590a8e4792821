#include "base/text.h"
#include "source/traits.h"
#include "support/suite.h"

enum {
    GROUPS = TRAIT_SEES_GROUPS,
    RANGE = TRAIT_SEES_RANGE,
    SIZE = TRAIT_SEES_RANGE | TRAIT_SEES_SIZE,
    LOOPS = TRAIT_LOOPS,
    VARIABLES = GROUPS | TRAIT_LOCAL_VARIABLES,
    EFFECTS = TRAIT_SIDE_EFFECTS,
    ALL = VARIABLES | SIZE | LOOPS | EFFECTS
};

/* A neighbour whose traits show when the whole program's words are used. */
#define REDUCE                                                                                     \
    "kernel __attribute__((reqd_work_group_size(64, 1, 1))) void reduce(local int *p)\n"           \
    "{ for (;;) barrier(CLK_LOCAL_MEM_FENCE); }\n"
#define K(body) "kernel void k(global int *out) { " body "; }\n"
#define OFFSET "{ return get_global_offset(0); }\n"
#define CAT "#define CAT(x, y) x##y\n"

static const struct example {
    const char *program;
    unsigned traits; /* of the kernel k */
    const char *options;
} examples[] = {
    /* Built-ins */
    {K("out[get_global_id(0)] = 1"), 0, nullptr},
    {K("get_local_id(0)"), GROUPS, nullptr},
    {K("get_enqueued_local_size(0)"), GROUPS, nullptr},
    {K("sub_group_reduce_add(1)"), GROUPS, nullptr},
    {K("__asm__(\"\")"), GROUPS | EFFECTS, nullptr},
    {K("atomic_inc(out)"), EFFECTS, nullptr},
    {K("get_group_id(0)"), GROUPS | RANGE, nullptr},
    {K("get_num_groups(0)"), GROUPS | SIZE, nullptr},
    {K("get_global_size(0)"), SIZE, nullptr},
    {K("get_global_linear_id()"), SIZE, nullptr},
    {K("get_global_\\\noffset(0)"), RANGE, nullptr},
    {K("do {} while (*out)"), LOOPS, nullptr},
    {K("again: goto again"), LOOPS, nullptr},
    {K("do {} while (0)"), 0, nullptr},
    {K("int locale, barriers; /* for } */ printf(\"barrier }\", '}')"), EFFECTS, nullptr},

    /* Local variables, as against pointers into local memory */
    {K("__local int a[4]"), VARIABLES, nullptr},
    {K("volatile local unsigned int n"), VARIABLES, nullptr},
    {K("local int *p, a[4]"), VARIABLES, nullptr},
    {K("global int *local p"), VARIABLES, nullptr},
    {"#define SHARED local\n" K("SHARED int a[4]"), VARIABLES, nullptr},
    {"typedef local int shared;\n" K("shared a[4]"), VARIABLES, nullptr},
    {"kernel void k(local int *a, local const float4 *b, int n) {}", GROUPS, nullptr},
    {K("local int *p = f((local int *)out, 1)"), GROUPS, nullptr},
    {"kernel void other(void) { local int a[4]; }\n" K(""), 0, nullptr},

    /* Attributes */
    {"__attribute__((intel_reqd_sub_group_size(8))) " K(""), TRAIT_VENDOR_ATTRIBUTE, nullptr},
    {"SIMD " K(""), TRAIT_VENDOR_ATTRIBUTE, "-DSIMD=__attribute__((amdgpu_num_vgpr(8)))"},
    {"__attribute__((intel_reqd_sub_group_size(8))) kernel void other(void) {}" K(""), 0, nullptr},

    /* Reach */
    {REDUCE K("*out = 1"), 0, nullptr},
    {K("*out = 1") REDUCE, 0, nullptr},
    {"void reduce(local int *p);\nconstant int t[] = {1};\n" REDUCE K("t[0]"), 0, nullptr},
    {"typedef struct { int a; } pair;\n#define REAL float\nREAL f(REAL a)" OFFSET K(""), 0,
     nullptr},
    {"#define SIZE(n) __attribute__((vec_type_hint(n)))\nSIZE(int) " REDUCE K(""), 0, nullptr},
    {"#ifndef H\n#define H\n" REDUCE "#endif\n" K("\n#if A\n{}\n#endif\n"), 0, nullptr},
    {REDUCE K("reduce(0)"), GROUPS | LOOPS, nullptr},
    {REDUCE "int g(void);\nint f(void) { return g(); }\n" K("f()") "int g(void)" OFFSET, RANGE,
     nullptr},
    {REDUCE "#define A B\n#define B A + f()\nint f(void)" OFFSET K("A"), RANGE, nullptr},
    {REDUCE "#if A\n#define N 1\n#else\n#define N get_global_size(0)\n#endif\n" K("N"), SIZE,
     nullptr},
    {"#if A\nint f(void)\n#else\nint g(void)\n#endif\n" OFFSET REDUCE K("f()"), RANGE, nullptr},
    {REDUCE K("N"), SIZE, "-D N=get_global_size(0)"},
    {REDUCE K("N(0)"), SIZE, "-w -DN(d)=\"1 + get_global_size(d)\""},
    {K(""), 0, "-DN=get_global_size(0)"},

    /* Definitions that hide their names */
    {"typedef local int *shared;\n" K("shared p"), GROUPS, nullptr},
    {REDUCE "#define ALIAS f\nint ALIAS(void)" OFFSET K("f()"), RANGE, nullptr},
    {REDUCE "#define HEAD int f(void)\nHEAD" OFFSET K("f()"), RANGE, nullptr},
    {REDUCE "#define MAKE(f) int f(void)" OFFSET "MAKE(g) void h(void) {}\n" K("g()"), RANGE,
     nullptr},
    {REDUCE "#define ID(x) x\nID(int f(void)" OFFSET ") void h(void) {}\n" K("f()"), RANGE,
     nullptr},
    {REDUCE "static int (f(void))" OFFSET K("f()"), RANGE, nullptr},
    {"int f(void) __asm(\"other\");\n" K("f()"), GROUPS | EFFECTS, nullptr},

    /* Kernels that cannot be told apart */
    {REDUCE "#define MAKE(name) kernel void name(void) {}\nMAKE(k)", GROUPS | LOOPS, nullptr},
    {REDUCE K("\n#if A\nif (1) {\n#else\nif (2) {\n#endif\n}"), GROUPS | LOOPS, nullptr},
    {REDUCE "#define END }\n" K("{ END"), GROUPS | LOOPS, nullptr},
    {K("\n#if A\n}\nvoid f(void) {\n#endif\nget_local_id(0)"), GROUPS, nullptr},

    /* Pasting */
    {CAT K("CAT(get_lo, cal_id)(0)"), ALL, nullptr},
    {CAT K("CAT(CAT(get_, global), _size)(0)"), ALL, nullptr},
    {"#define GET(what) get_##what##_id(0)\n" K("GET(group)"), ALL, nullptr},
    {REDUCE CAT "int at_2(void)" OFFSET K("CAT(at_, 2)()"), RANGE, nullptr},
    {REDUCE CAT "#define N2 get_global_size(0)\n" K("CAT(N, 2)"), SIZE, nullptr},
    {REDUCE CAT "int CAT(at_, 2)(void)" OFFSET K("at_2()"), RANGE, nullptr},
    {REDUCE CAT K("CAT(float, 4) v = CAT(1.0, f)"), 0, nullptr},
    {CAT "void f(void) { CAT(get_lo, cal_id)(0); }\n" K(""), 0, nullptr},

    /* Text that cannot be judged */
    {"#include NAME\n" K(""), ALL, nullptr},
    {K(""), ALL, "-include h.h"},
    {K("get_lo?"
       "?/\ncal_id(0)"),
     ALL, nullptr},
    {K("int caf\xC3\xA9"), ALL, nullptr},
    {K("/* caf\xC3\xA9 */\xC2\xA0get_local_id(0)"), GROUPS, nullptr},
};

static void find_traits(const char *program, const char *options, const char *const *names,
                        size_t count, unsigned *traits)
{
    struct source source;
    ASSERT_OK(source_from_string(program, options, &source));
    ASSERT_OK(source_traits(&source, names, count, traits));
    source_free(&source);
}

START_TEST(a_kernel_has_the_traits_that_it_can_reach)
{
    const struct example *const example = &examples[_i];
    unsigned traits;
    find_traits(example->program, example->options, (const char *[]){"k"}, 1, &traits);
    ck_assert_msg(traits == example->traits, "traits %u, not %u, in:\n%s", traits, example->traits,
                  example->program);
}

START_TEST(traits_travel_along_a_long_chain_of_helpers)
{
    enum { HELPERS = 100000 };
    struct text text = {};
    text_format(&text, REDUCE K("f0()"));
    for (int i = 0; i < HELPERS; i++)
        text_format(&text, "int f%d(void) { return f%d(); }\n", i, i + 1);
    text_format(&text, "int f%d(void)" OFFSET, HELPERS);
    char *program;
    unsigned traits[2];
    ASSERT_OK(text_finish(&text, &program));
    find_traits(program, nullptr, (const char *[]){"reduce", "k"}, 2, traits);
    ck_assert_uint_eq(traits[0], GROUPS | LOOPS);
    ck_assert_uint_eq(traits[1], RANGE);
    free(program);
}

/* Looking ahead from each word to the last would take hours. */
START_TEST(a_long_row_of_qualifiers_is_read_once)
{
    struct text text = {};
    text_format(&text, "kernel void k(void) {");
    for (int i = 0; i < 500000; i++)
        text_format(&text, " local");
    text_format(&text, " int a[4]; }");
    char *program;
    unsigned traits;
    ASSERT_OK(text_finish(&text, &program));
    find_traits(program, nullptr, (const char *[]){"k"}, 1, &traits);
    ck_assert_uint_eq(traits, VARIABLES);
    free(program);
}

Suite *test_suite(void)
{
    Suite *const suite = suite_create("kernel traits");
    TCase *const tests = tcase_create("traits");
    tcase_set_timeout(tests, 60);
    tcase_add_loop_test(tests, a_kernel_has_the_traits_that_it_can_reach, 0, COUNT_OF(examples));
    tcase_add_test(tests, traits_travel_along_a_long_chain_of_helpers);
    tcase_add_test(tests, a_long_row_of_qualifiers_is_read_once);
    suite_add_tcase(suite, tests);
    return suite;
}
