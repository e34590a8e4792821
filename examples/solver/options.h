/* The command line. */
#ifndef REDBLACK_OPTIONS_H
#define REDBLACK_OPTIONS_H

#include <stddef.h>

enum precision { PRECISION_FLOAT, PRECISION_DOUBLE };
enum problem { PROBLEM_LAPLACE, PROBLEM_RANDOM, PROBLEM_POISSON };
enum kernel { KERNEL_TUNED, KERNEL_TEXTBOOK };
enum form { FORM_AUTO, FORM_GPU, FORM_PORTABLE, FORM_CPU };
enum format { FORMAT_NONE, FORMAT_PNG, FORMAT_NPY };

struct options {
    size_t rows, columns; /* from 3, and small enough for a kernel's int */
    size_t iterations;    /* with a tolerance, the limit */
    double tolerance;     /* 0 for none */
    size_t repeats;
    double omega;
    enum precision precision;
    enum problem problem;
    enum kernel kernel;
    enum form form;
    const char *devices;   /* NULL for the default */
    size_t machine_copies; /* tiles are laid out for this many; above 1 only in a simulation */
    const char *output;
    enum format format; /* of the output */
    bool verify;
    bool help;
};

/* On a bad command line, says what is wrong on stderr and returns false. */
bool options_parse(int argc, char **argv, struct options *options);

void options_print_help(void);

/* The words that the command line uses. */
const char *precision_name(enum precision precision);
const char *form_name(enum form form);

#endif
