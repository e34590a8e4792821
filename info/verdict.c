#include "verdict.h"

/* Bounds on the overlap, with room for a machine that is not quite idle. */
static const double full_overlap = 0.8, no_overlap = 0.25;

/* A split is good from this share of the ideal speed, and pays from this gain over one device. */
static const double good_efficiency = 0.7, least_gain = 1.05;

/* 1 if all took as long as the slowest alone, and 0 if as long as one after another. */
static double overlap_of(const struct trial *trial)
{
    double in_turn = 0;
    for (size_t device = 0; device < trial->devices; device++)
        in_turn += trial->alone[device];
    return fmin(fmax((in_turn - trial->together) / (in_turn - trial_slowest(trial)), 0), 1);
}

static void advise_on_overlap(const struct evidence *evidence, FILE *out)
{
    if (evidence->shares_context)
        fputs("- Unset CLDAG_LINK. Some drivers run the devices of a shared context in turn.\n",
              out);
    if (evidence->has_parts && !evidence->has_cpu)
        fputs("- Drop the /N from the selector. The parts of one device share its hardware.\n",
              out);
    if (evidence->has_cpu)
        fputs("- A CPU device needs free cores, and so do the threads that feed the others. Check\n"
              "  the limits of taskset or the container, or leave the CPU out.\n",
              out);
    if (evidence->mixes_drivers)
        fputs("- Two drivers may be offering the same hardware. Select each device only once.\n",
              out);
    fputs("- Stop other programs that use the devices (see top or nvidia-smi), and try again.\n"
          "- Try the devices in pairs, as in gpu:0,gpu:1. A pair that still takes turns is one\n"
          "  piece of hardware, or its driver makes it wait; try a newer driver.\n",
          out);
}

static void judge_stencil(const struct evidence *evidence, bool overlaps, FILE *out)
{
    const struct trial *const trial = &evidence->stencil;
    double best_rate = 0, all_rates = 0;
    for (size_t device = 0; device < trial->devices; device++) {
        best_rate = fmax(best_rate, 1 / trial->alone[device]);
        all_rates += 1 / trial->alone[device];
    }
    const double gain = 1 / trial->together / best_rate, ideal = all_rates / best_rate;
    fprintf(out,
            "Split, the stencil ran at %.2f times the speed of the best device; %.2f is ideal.\n",
            gain, ideal);
    if (!overlaps || (gain >= good_efficiency * ideal && gain >= least_gain))
        return;
    if (good_efficiency * ideal < least_gain)
        fputs("- One device is far faster than the rest, so they can add little to it.\n", out);
    else if (evidence->has_parts || evidence->has_cpu)
        fputs("- This stencil is bound by memory, which CPUs and the parts of one device share.\n"
              "  Kernels that compute more for each byte gain more.\n",
              out);
    else
        fputs("- The halos are holding it back. Compare the latencies that cldag-info lists, and\n"
              "  give each device more work between exchanges.\n",
              out);
    if (gain < least_gain)
        fputs("- This split was forced. By default, cldag splits only where that pays.\n", out);
}

void verdict_print(const struct evidence *evidence, FILE *out)
{
    const double overlap = overlap_of(&evidence->long_kernels);
    const bool overlaps = overlap >= full_overlap;
    fprintf(out, "Verdict: %s (%.0f%% overlap).\n",
            overlaps               ? "the devices work at the same time"
            : overlap > no_overlap ? "the devices overlap only in part"
                                   : "the devices take turns",
            100 * overlap);
    if (!overlaps)
        advise_on_overlap(evidence, out);
    judge_stencil(evidence, overlaps, out);
}
