/* Text from outside, made fit to show: valid UTF-8 on one line, with no control characters. */
#ifndef CLDAG_BASE_PLAIN_H
#define CLDAG_BASE_PLAIN_H

enum { PLAIN_SIZE = 200 };

struct plain {
    char text[PLAIN_SIZE];
};

/* What is not fit is spelt out as in C, like \n or \xFF. A longer text is cut, and ends in "...".
 * Plain text stays as it is. */
struct plain plain_of(const char *raw);
[[gnu::format(printf, 1, 2)]] struct plain plain_format(const char *format, ...);

static inline bool continues_character(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}

#endif
