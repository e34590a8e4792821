#include "options.h"

#include "../common/complain.h"
#include "../common/count.h"
#include "../common/save.h"
#include "../common/timing.h"
#include "theory.h"

#include <float.h>
#include <getopt.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Kernels count cells with an int, and need room for their margins. */
enum { LARGEST_COUNT = 1000000000 };

enum { DEFAULT_ITERATIONS = 100, DEFAULT_LIMIT = 100000 };

/* Each list is in the order of its enum. */
static const char *const precisions[] = {"float", "double", nullptr};
static const char *const problems[] = {"laplace", "random", "poisson", nullptr};
static const char *const kernels[] = {"tuned", "textbook", nullptr};
static const char *const forms[] = {"auto", "gpu", "portable", "cpu", nullptr};

static const struct option known[] = {
    {"size", required_argument, nullptr, 's'},
    {"iterations", required_argument, nullptr, 'i'},
    {"tolerance", required_argument, nullptr, 't'},
    {"precision", required_argument, nullptr, 'p'},
    {"omega", required_argument, nullptr, 'w'},
    {"problem", required_argument, nullptr, 'P'},
    {"kernel", required_argument, nullptr, 'k'},
    {"form", required_argument, nullptr, 'f'},
    {"devices", required_argument, nullptr, 'd'},
    {"repeats", required_argument, nullptr, 'r'},
    {"output", required_argument, nullptr, 'o'},
    {"verify", no_argument, nullptr, 'v'},
    {"help", no_argument, nullptr, 'h'},
    {nullptr, 0, nullptr, 0},
};

static const struct options defaults = {.rows = 1024,
                                        .columns = 1024,
                                        .iterations = SIZE_MAX,
                                        .repeats = 1,
                                        .omega = 1,
                                        .machine_copies = 1};

void options_print_help(void)
{
    puts("Usage: redblack [OPTION]...\n"
         "Solves Laplace's or Poisson's equation by red-black Gauss-Seidel.\n"
         "\n"
         "  --size N|RxC     rows and columns, edges included, each from 3 (1024)\n"
         "  --iterations K   each relaxes the red cells, then the black ones (100)\n"
         "  --tolerance T    stop once the residual is at most T, testing about every 100\n"
         "                   iterations; --iterations is then the limit (100000)\n"
         "  --precision P    float (default) or double\n"
         "  --omega W        over-relaxation; converges between 0 and 2 (1)\n"
         "                   auto: the value that converges fastest on this grid\n"
         "  --problem P      laplace: x^2 - y^2 on the edges, 0 inside (default)\n"
         "                   random: noise everywhere\n"
         "                   poisson: a source inside; checks against the known solution\n"
         "  --kernel K       tuned: several iterations a pass over memory (default)\n"
         "                   textbook: a launch for each colour; same result, bit for bit\n"
         "  --form F         the tuned kernel's form\n"
         "                   auto: cpu if every device is a CPU, else gpu (default)\n"
         "                   gpu: lane shuffles on NVIDIA devices, portable on others\n"
         "                   portable: lanes talk through local memory\n"
         "                   cpu: vectors and a cached ring of rows; for CPUs only\n"
         "  --devices LIST   such as gpu, cpu/2 or all (CLDAG_DEVICES, else the GPUs,\n"
         "                   else the CPU)\n"
         "  --repeats N      solve N times and report the median speed (1)\n"
         "  --output FILE    save the result as a picture (.png) or for NumPy (.npy)\n"
         "  --verify         compare every cell with a serial C loop\n"
         "  --help           print this text\n"
         "\n"
         "The residual is the 2-norm of what one Jacobi step would add to the cells.\n"
         "updates/s counts inner cells times iterations, over the time of the iterations alone.\n"
         "The exit status is 1 if the run or a check fails, 2 for a bad option, and 3 if\n"
         "the tolerance is not reached.");
}

const char *precision_name(enum precision precision)
{
    return precisions[precision];
}

const char *form_name(enum form form)
{
    return forms[form];
}

static bool parse_size(const char *text, struct options *options)
{
    const char *rest = scan_count(text, 3, LARGEST_COUNT, &options->rows);
    options->columns = options->rows;
    if (rest && *rest == 'x')
        rest = scan_count(rest + 1, 3, LARGEST_COUNT, &options->columns);
    if (!rest || *rest)
        return complain("--size takes N or RxC, whole numbers from 3 to %d, not '%s'",
                        LARGEST_COUNT, text);
    return true;
}

/* A NaN, unless all of the text is a number that a float can hold. */
static double scan_number(const char *text)
{
    char *rest = nullptr;
    const double number = strtod(text, &rest);
    return rest == text || *rest || fabs(number) > FLT_MAX ? NAN : number;
}

/* `auto` is a NaN until the size is known. */
static bool parse_omega(const char *text, double *omega)
{
    *omega = scan_number(text);
    return !isnan(*omega) || strcmp(text, "auto") == 0 ||
           complain("--omega takes a finite number such as 1.7, or auto, not '%s'", text);
}

static bool parse_tolerance(const char *text, double *tolerance)
{
    *tolerance = scan_number(text);
    return *tolerance > 0 ||
           complain("--tolerance takes a number above 0 such as 1e-6, not '%s'", text);
}

static bool parse_output(const char *text, struct options *options)
{
    const char *ending = strrchr(text, '.');
    options->output = text;
    if (ending && strcasecmp(ending, ".png") == 0)
        options->format = FORMAT_PNG;
    else if (ending && strcasecmp(ending, ".npy") == 0)
        options->format = FORMAT_NPY;
    else
        return complain("--output takes a name that ends in .png or .npy, not '%s'", text);
    return options->format != FORMAT_PNG || png_possible();
}

/* Returns the word's index. If there is none, clears *valid. */
static int parse_word(const char *name, const char *text, const char *const *words, bool *valid)
{
    char list[80] = "";
    for (int i = 0; words[i]; i++) {
        if (strcmp(text, words[i]) == 0)
            return i;
        const char *separator = i == 0 ? "" : words[i + 1] ? ", " : " or ";
        const size_t used = strlen(list);
        snprintf(list + used, sizeof list - used, "%s%s", separator, words[i]);
    }
    *valid = complain("--%s takes %s, not '%s'", name, list, text);
    return 0;
}

static bool parse_option(const struct option *option, const char *text, struct options *options)
{
    const char *name = option->name;
    bool valid = true;
    switch (option->val) {
    case 's':
        return parse_size(text, options);
    case 'i':
        return parse_count("--iterations", text, 0, LARGEST_COUNT, &options->iterations);
    case 'r':
        return parse_count("--repeats", text, 1, MOST_REPEATS, &options->repeats);
    case 'w':
        return parse_omega(text, &options->omega);
    case 't':
        return parse_tolerance(text, &options->tolerance);
    case 'o':
        return parse_output(text, options);
    case 'p':
        options->precision = (enum precision)parse_word(name, text, precisions, &valid);
        break;
    case 'P':
        options->problem = (enum problem)parse_word(name, text, problems, &valid);
        break;
    case 'k':
        options->kernel = (enum kernel)parse_word(name, text, kernels, &valid);
        break;
    case 'f':
        options->form = (enum form)parse_word(name, text, forms, &valid);
        break;
    case 'd':
        options->devices = text;
        break;
    case 'v':
        options->verify = true;
        break;
    default:
        options->help = true;
    }
    return valid;
}

bool options_parse(int argc, char **argv, struct options *options)
{
    *options = defaults;
    for (;;) {
        const char *word = argv[optind];
        int index = 0;
        /* "+" keeps the words in their order, and ":" leaves the messages to us. */
        const int found = getopt_long(argc, argv, "+:", known, &index);
        if (found == -1)
            break;
        if (found == ':')
            return complain("%s needs a value; see --help", word);
        if (found == '?')
            return complain("unknown option '%s'; see --help", word);
        if (!parse_option(&known[index], optarg, options))
            return false;
    }
    if (optind < argc)
        return complain("unexpected argument '%s'; see --help", argv[optind]);
    if (options->kernel == KERNEL_TEXTBOOK && options->form != FORM_AUTO)
        return complain("--form is for the tuned kernel; drop it or --kernel textbook");
    if (options->iterations == SIZE_MAX)
        options->iterations = options->tolerance > 0 ? DEFAULT_LIMIT : DEFAULT_ITERATIONS;
    if (isnan(options->omega))
        options->omega = best_omega(options->rows, options->columns);
    return true;
}
