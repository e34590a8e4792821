#include "launch.h"

#include "../common/complain.h"
#include "../common/rounding.h"

#include <stdio.h>
#include <stdlib.h>

static const char cell_text[] = {
#embed "kernels/redblack_cell.cl" suffix(, 0)
};
static const char residual_text[] = {
#embed "kernels/redblack_residual.cl" suffix(, 0)
};
static const char textbook_text[] = {
#embed "kernels/redblack_textbook.cl" suffix(, 0)
};
static const char gpu_text[] = {
#embed "kernels/redblack_gpu.cl" suffix(, 0)
};
static const char cpu_text[] = {
#embed "kernels/redblack_cpu.cl" suffix(, 0)
};

enum {
    TEXTBOOK_GROUP_COLUMNS = 64,
    TEXTBOOK_GROUP_ROWS = 4,

    GPU_LANES = 32,
    GPU_LANE_BYTES = 16,      /* the widest load */
    GPU_GROUPS_PER_UNIT = 12, /* at about 160 registers a lane, out of 64 Ki */
    GPU_SMALL_SHARE = 16384,  /* cells for each compute unit */

    CPU_DEPTH = 16,
    CPU_TILE_ROW_BYTES = 4096, /* the ring is then 160 kB, well inside a second-level cache */

    /* Taller tiles repeat less of their neighbours' work, but leave units idle longer at the end of
     * a pass. */
    GPU_TALLEST_TILE = 256,
    CPU_TALLEST_TILE = 512,
    TILE_ROWS_MULTIPLE = 4, /* the GPU kernel's unrolling */

    LONGEST_TEST_INTERVAL = 100
};

struct launch launch_textbook(const struct grid *grid)
{
    return (struct launch){
        .range = {round_up(divide_up(grid->columns, 2), TEXTBOOK_GROUP_COLUMNS),
                  round_up(grid->rows, TEXTBOOK_GROUP_ROWS)},
        .local = {TEXTBOOK_GROUP_COLUMNS, TEXTBOOK_GROUP_ROWS},
        .text = textbook_text,
    };
}

/* Covers the grid with tiles that come in whole waves, a wave being the `slots` tiles that run at
 * once, and in rows that the devices can share evenly. */
static void lay_tiles(struct launch *launch, const struct grid *grid, size_t devices, size_t slots,
                      size_t tallest)
{
    const size_t across = divide_up(grid->columns, launch->tile_columns);
    const size_t waves = divide_up(across * divide_up(grid->rows, tallest), slots);
    const size_t down = round_up(waves * slots / across, devices);
    launch->tile_rows = round_up(divide_up(grid->rows, down), TILE_ROWS_MULTIPLE);
    launch->range[0] = across * launch->local[0];
    launch->range[1] = divide_up(grid->rows, launch->tile_rows);
}

/* A deeper pass moves less memory, until its margins and its registers cost more than that saves.
 * Doubles, over-relaxation and a source take more registers, and a small grid has short tiles,
 * which a deep pass would spend mostly on margins. */
static size_t gpu_depth(const struct grid *grid, double omega, size_t compute_units)
{
    if (grid->rows * grid->columns < GPU_SMALL_SHARE * compute_units)
        return 4;
    if (grid->precision == PRECISION_DOUBLE)
        return grid->strength != 0 ? 4 : 6;
    return grid->strength != 0 ? 6 : omega == 1 ? 10 : 8;
}

static struct launch launch_gpu(const struct grid *grid, double omega, bool shuffles,
                                struct machine machine)
{
    const size_t depth = gpu_depth(grid, omega, machine.compute_units), sweeps = 2 * depth;
    const size_t cells = GPU_LANE_BYTES / grid_cell_bytes(grid);
    struct launch launch = {
        .local = {GPU_LANES, 1},
        .depth = depth,
        .tile_columns = GPU_LANES * cells - 2 * round_up(sweeps, cells),
        .scratch_bytes = 2 * sweeps * GPU_LANES * grid_cell_bytes(grid),
        .text = gpu_text,
    };
    lay_tiles(&launch, grid, machine.devices, GPU_GROUPS_PER_UNIT * machine.compute_units,
              GPU_TALLEST_TILE);
    snprintf(launch.defines, sizeof launch.defines,
             "-DDEPTH=%zu -DWIDTH=%zu -DLANES=%d -DCELLS=%zu -DSHUFFLES=%d", depth,
             launch.tile_columns, GPU_LANES, cells, shuffles);
    return launch;
}

static struct launch launch_cpu(const struct grid *grid, struct machine machine)
{
    struct launch launch = {
        .local = {1, 1},
        .depth = CPU_DEPTH,
        .tile_columns = CPU_TILE_ROW_BYTES / grid_cell_bytes(grid),
        .text = cpu_text,
    };
    lay_tiles(&launch, grid, machine.devices, machine.compute_units, CPU_TALLEST_TILE);
    snprintf(launch.defines, sizeof launch.defines, "-DDEPTH=%zu -DWIDTH=%zu", launch.depth,
             launch.tile_columns);
    return launch;
}

struct launch launch_tuned(const struct grid *grid, double omega, enum form form,
                           struct machine machine)
{
    return form == FORM_CPU ? launch_cpu(grid, machine)
                            : launch_gpu(grid, omega, form == FORM_GPU, machine);
}

/* Whole pairs of passes, where a GPU has a large grid. */
size_t launch_test_interval(const struct grid *grid, double omega)
{
    const size_t pair = 2 * gpu_depth(grid, omega, 0);
    return LONGEST_TEST_INTERVAL / pair * pair;
}

char *launch_source(const struct launch *launch, const struct grid *grid, double omega)
{
    char *source = nullptr;
    size_t size = 0;
    FILE *stream = open_memstream(&source, &size);
    if (stream) {
        const int written =
            fprintf(stream,
                    "#define REAL %s\n#define OVER_RELAXED %d\n#define POISSON %d\n"
                    "#define STRIP_ROWS %d\n%s%s%s",
                    precision_name(grid->precision), omega != 1, grid->strength != 0, STRIP_ROWS,
                    cell_text, residual_text, launch->text);
        if (fclose(stream) == 0 && written > 0)
            return source;
    }
    free(source);
    complain("out of memory");
    return nullptr;
}
