/* Private to the macros of <cldag.h>, which includes this. */
#ifndef CLDAG_MACROS_H
#define CLDAG_MACROS_H

#define CLDAG_DOTTED_(a, b, c) CLDAG_QUOTE_(a) "." CLDAG_QUOTE_(b) "." CLDAG_QUOTE_(c)
#define CLDAG_QUOTE_(text) #text

#define CLDAG_SIZES_(make, ...) CLDAG_PAD_(make, CLDAG_COUNT_(__VA_ARGS__), __VA_ARGS__, 1, 1, 1)
#define CLDAG_PAD_(make, count, a, b, c, ...) make(count, (size_t)(a), (size_t)(b), (size_t)(c))
#define CLDAG_COUNT_(...)                                                                          \
    CLDAG_PICK_(__VA_ARGS__, 40, 39, 38, 37, 36, 35, 34, 33, 32, 31, 30, 29, 28, 27, 26, 25, 24,   \
                23, 22, 21, 20, 19, 18, 17, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, \
                0)
#define CLDAG_PICK_(a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13, a14, a15, a16, a17,    \
                    a18, a19, a20, a21, a22, a23, a24, a25, a26, a27, a28, a29, a30, a31, a32,     \
                    a33, a34, a35, a36, a37, a38, a39, a40, count, ...)                            \
    count

/* CLDAG_CALL_(function, (leading arguments), one more, list...) passes the list as an array and a
 * count. The list ends in a spare argument, so that it is never empty. */
#define CLDAG_OPEN_(...) __VA_ARGS__
#ifdef __cplusplus
/* The includer may have wrapped <cldag.h> in extern "C". */
extern "C++" {
#include <initializer_list>
inline cldag_arg cldag_same_(cldag_buffer *buffer)
{
    return cldag_bare(buffer);
}
}
#define CLDAG_ARG_(a) cldag_same_(a)
#define CLDAG_LIST_(...) std::initializer_list<cldag_arg>{CLDAG_EACH_(__VA_ARGS__)}.begin()
#else
#define CLDAG_ARG_(a) _Generic((a), cldag_buffer *: cldag_bare, default: cldag_same_)(a)
#define CLDAG_LIST_(...)                                                                           \
    (const cldag_arg[])                                                                            \
    {                                                                                              \
        CLDAG_EACH_(__VA_ARGS__)                                                                   \
    }
#endif

static inline cldag_arg cldag_same_(cldag_arg argument)
{
    return argument;
}

#define CLDAG_EACH_(...) CLDAG_JOIN_(CLDAG_EACH_, CLDAG_COUNT_(__VA_ARGS__))(__VA_ARGS__)
#define CLDAG_JOIN_(name, count) CLDAG_PASTE_(name, count)
#define CLDAG_PASTE_(name, count) name##count##_
#define CLDAG_EACH_1_(a) a
#define CLDAG_EACH_2_(a, ...) CLDAG_ARG_(a), CLDAG_EACH_1_(__VA_ARGS__)
#define CLDAG_EACH_3_(a, ...) CLDAG_ARG_(a), CLDAG_EACH_2_(__VA_ARGS__)
#define CLDAG_EACH_4_(a, ...) CLDAG_ARG_(a), CLDAG_EACH_3_(__VA_ARGS__)
#define CLDAG_EACH_5_(a, ...) CLDAG_ARG_(a), CLDAG_EACH_4_(__VA_ARGS__)
#define CLDAG_EACH_6_(a, ...) CLDAG_ARG_(a), CLDAG_EACH_5_(__VA_ARGS__)
#define CLDAG_EACH_7_(a, ...) CLDAG_ARG_(a), CLDAG_EACH_6_(__VA_ARGS__)
#define CLDAG_EACH_8_(a, ...) CLDAG_ARG_(a), CLDAG_EACH_7_(__VA_ARGS__)
#define CLDAG_EACH_9_(a, ...) CLDAG_ARG_(a), CLDAG_EACH_8_(__VA_ARGS__)
#define CLDAG_EACH_10_(a, ...) CLDAG_ARG_(a), CLDAG_EACH_9_(__VA_ARGS__)
#define CLDAG_EACH_11_(a, ...) CLDAG_ARG_(a), CLDAG_EACH_10_(__VA_ARGS__)
#define CLDAG_EACH_12_(a, ...) CLDAG_ARG_(a), CLDAG_EACH_11_(__VA_ARGS__)
#define CLDAG_EACH_13_(a, ...) CLDAG_ARG_(a), CLDAG_EACH_12_(__VA_ARGS__)
#define CLDAG_EACH_14_(a, ...) CLDAG_ARG_(a), CLDAG_EACH_13_(__VA_ARGS__)
#define CLDAG_EACH_15_(a, ...) CLDAG_ARG_(a), CLDAG_EACH_14_(__VA_ARGS__)
#define CLDAG_EACH_16_(a, ...) CLDAG_ARG_(a), CLDAG_EACH_15_(__VA_ARGS__)
#define CLDAG_EACH_17_(a, ...) CLDAG_ARG_(a), CLDAG_EACH_16_(__VA_ARGS__)
#define CLDAG_EACH_18_(a, ...) CLDAG_ARG_(a), CLDAG_EACH_17_(__VA_ARGS__)
#define CLDAG_EACH_19_(a, ...) CLDAG_ARG_(a), CLDAG_EACH_18_(__VA_ARGS__)
#define CLDAG_EACH_20_(a, ...) CLDAG_ARG_(a), CLDAG_EACH_19_(__VA_ARGS__)
#define CLDAG_EACH_21_(a, ...) CLDAG_ARG_(a), CLDAG_EACH_20_(__VA_ARGS__)
#define CLDAG_EACH_22_(a, ...) CLDAG_ARG_(a), CLDAG_EACH_21_(__VA_ARGS__)
#define CLDAG_EACH_23_(a, ...) CLDAG_ARG_(a), CLDAG_EACH_22_(__VA_ARGS__)
#define CLDAG_EACH_24_(a, ...) CLDAG_ARG_(a), CLDAG_EACH_23_(__VA_ARGS__)
#define CLDAG_EACH_25_(a, ...) CLDAG_ARG_(a), CLDAG_EACH_24_(__VA_ARGS__)
#define CLDAG_EACH_26_(a, ...) CLDAG_ARG_(a), CLDAG_EACH_25_(__VA_ARGS__)
#define CLDAG_EACH_27_(a, ...) CLDAG_ARG_(a), CLDAG_EACH_26_(__VA_ARGS__)
#define CLDAG_EACH_28_(a, ...) CLDAG_ARG_(a), CLDAG_EACH_27_(__VA_ARGS__)
#define CLDAG_EACH_29_(a, ...) CLDAG_ARG_(a), CLDAG_EACH_28_(__VA_ARGS__)
#define CLDAG_EACH_30_(a, ...) CLDAG_ARG_(a), CLDAG_EACH_29_(__VA_ARGS__)
#define CLDAG_EACH_31_(a, ...) CLDAG_ARG_(a), CLDAG_EACH_30_(__VA_ARGS__)
#define CLDAG_EACH_32_(a, ...) CLDAG_ARG_(a), CLDAG_EACH_31_(__VA_ARGS__)
#define CLDAG_EACH_33_(a, ...) CLDAG_ARG_(a), CLDAG_EACH_32_(__VA_ARGS__)
#define CLDAG_EACH_34_(a, ...) CLDAG_ARG_(a), CLDAG_EACH_33_(__VA_ARGS__)
#define CLDAG_EACH_35_(a, ...) CLDAG_ARG_(a), CLDAG_EACH_34_(__VA_ARGS__)
#define CLDAG_EACH_36_(a, ...) CLDAG_ARG_(a), CLDAG_EACH_35_(__VA_ARGS__)
#define CLDAG_EACH_37_(a, ...) CLDAG_ARG_(a), CLDAG_EACH_36_(__VA_ARGS__)
#define CLDAG_EACH_38_(a, ...) CLDAG_ARG_(a), CLDAG_EACH_37_(__VA_ARGS__)
#define CLDAG_EACH_39_(a, ...) CLDAG_ARG_(a), CLDAG_EACH_38_(__VA_ARGS__)
#define CLDAG_EACH_40_(a, ...) CLDAG_ARG_(a), CLDAG_EACH_39_(__VA_ARGS__)

#define CLDAG_CALL_(function, leading, more, ...)                                                  \
    function(CLDAG_OPEN_ leading, more, CLDAG_LIST_(__VA_ARGS__), CLDAG_COUNT_(__VA_ARGS__) - 1)

#endif
