/* cldag-info: which devices there are, and whether they work at the same time. */
#include "../examples/common/complain.h"
#include "label.h"
#include "reports.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char program_name[] = "cldag-info";

static const char help[] =
    "Usage: cldag-info [--overlap] [SELECTOR]\n"
    "Lists OpenCL devices, each with its selector, memory, nearby cores and measured link.\n"
    "\n"
    "  --overlap  instead, test whether the devices work at the same time: one long kernel\n"
    "             on each, alone and then all at once, and a stencil split over them\n"
    "  --help     print this text\n"
    "  --version  print the version of cldag\n"
    "\n"
    "SELECTOR is a comma list of all, gpu, cpu or part of a name, each with an optional\n"
    ":index and /N, which makes N logical devices: gpu:0,gpu:1 or cpu/2. Without one, the\n"
    "list has every device, and --overlap takes those that a program would.\n"
    "\n"
    "A latency is the time of a run that copies one word. The exit status is 1 if there is\n"
    "no device or a run or a check fails, 2 for a bad command line, and otherwise 0.\n";

static const char drivers[] =
    "\n"
    "Drivers, by their packages on Debian and Ubuntu:\n"
    "  NVIDIA GPUs  nvidia-opencl-icd; on Ubuntu, the libnvidia-compute of your driver\n"
    "  AMD GPUs     rocm-opencl-icd, or mesa-opencl-icd\n"
    "  Intel GPUs   intel-opencl-icd\n"
    "  any CPU      pocl-opencl-icd\n"
    "\n"
    "If one is installed, check that a file in /etc/OpenCL/vendors names its library (for\n"
    "NVIDIA, libnvidia-opencl.so.1; containers often lack that file), that OCL_ICD_VENDORS\n"
    "is unset, and for AMD and Intel, that you are in the group \"render\".\n";

struct options {
    bool overlap, help, version;
    const char *selector;
};

static bool parse(char *const *words, struct options *options)
{
    for (; *words; words++) {
        if (strcmp(*words, "--overlap") == 0)
            options->overlap = true;
        else if (strcmp(*words, "--help") == 0 || strcmp(*words, "-h") == 0)
            options->help = true;
        else if (strcmp(*words, "--version") == 0)
            options->version = true;
        else if (**words == '-')
            return complain("unknown option '%s'; see --help", *words);
        else if (options->selector)
            return complain("join selectors with commas, as in %s,%s", options->selector, *words);
        else
            options->selector = *words;
    }
    return true;
}

static cldag_context *open_context(const char *selector)
{
    cldag_context *const context = cldag_context_new(selector);
    if (context)
        return context;
    complain("%s", cldag_last_error());
    if (strstr(cldag_last_error(), "there is no OpenCL device"))
        fputs(drivers, stderr);
    return nullptr;
}

static int list_devices(const char *selector)
{
    cldag_context *const context = open_context(selector ? selector : "all");
    const bool listed = context && report_devices(context);
    cldag_context_free(context);
    return listed && (selector || report_default()) ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int test_overlap(const char *selector)
{
    /* A split that does not pay must be seen too, and checking footprints would skew times. */
    setenv("CLDAG_SPLIT", "always", 1);
    setenv("CLDAG_CHECK", "0", 1);
    cldag_context *const context = open_context(selector);
    int status = EXIT_FAILURE;
    if (cldag_device_count(context) == 1) {
        const struct label only = label_of(context, 0);
        complain("overlap takes two devices, and only %s (%s) is selected. Add others, as in "
                 "--overlap all, or halve this one with --overlap %s/2",
                 only.text, cldag_device_name(context, 0), only.text);
        status = EXIT_USAGE;
    } else if (context && report_overlap(context)) {
        status = EXIT_SUCCESS;
    }
    cldag_context_free(context);
    return status;
}

int main(int argc, char **argv)
{
    struct options options = {};
    if (argc > 0 && !parse(argv + 1, &options))
        return EXIT_USAGE;
    /* Each line shows as soon as it is known, and in order with the errors. */
    setvbuf(stdout, nullptr, _IOLBF, 0);

    int status = EXIT_SUCCESS;
    if (options.help)
        fputs(help, stdout);
    else if (options.version)
        printf("cldag-info %s\n", cldag_version());
    else
        status = options.overlap ? test_overlap(options.selector) : list_devices(options.selector);
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    complain("cannot write the output");
    return EXIT_FAILURE;
}
