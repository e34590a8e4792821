#ifndef CLDAG_TESTS_COMMA_H
#define CLDAG_TESTS_COMMA_H

/* Builds a locale with a decimal comma in the working folder, and makes it the process's. */
void use_decimal_comma(void);

#endif
