#include "analysis/lens/fringes.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/merit.h"
#include "analysis/motion/pyramid.h"
#include "engine/pattern.h"

enum { MOST_BLOCKS_ALONG = 48, MOST_STEPS = 5 };

typedef struct {
    sr_fringe_reading first[MOST_BLOCKS_ALONG * MOST_BLOCKS_ALONG], /* before any shift */
        last[MOST_BLOCKS_ALONG * MOST_BLOCKS_ALONG];
    sr_node nodes[];
} workspace;

static bool file_corrects_fringes(const sr_warp *warp)
{
    for (int term = 0; term < 4; term++)
        if (warp->present && warp->radial[SUPERRES_RED][term] != warp->radial[SUPERRES_BLUE][term])
            return true;
    return false;
}

static superres_status make_color(sr_engine *engine, const sr_analysis *analysis, int color,
                                  const sr_pyramid *pyramid, superres_error *error)
{
    float balance[3] = {0};
    balance[color] = analysis->white_balance[color] / sr_share_of_color(&engine->mosaic, color);
    return sr_make_grey(engine, analysis, analysis->reference, balance, 0.99f, pyramid, 0, error);
}

/* The white squares of a chessboard are fitted, and the black ones are witnesses. */
static bool is_witness(const sr_measure_fringe_args *args, int n)
{
    return (n % args->columns + n / args->columns) % 2;
}

/* Returns the largest change of a term, which is in pixels at the corner. */
static float improve_field(sr_measure_fringe_args *args, const sr_fringe_reading *readings)
{
    float system[SR_FRINGE_TERMS][SR_FRINGE_TERMS + 1] = {0};
    for (int n = 0; n < args->columns * args->rows; n++) {
        const sr_fringe_reading *r = &readings[n];
        if (is_witness(args, n))
            continue;
        sr_fringe terms[SR_FRINGE_TERMS];
        sr_fringe_terms(r->u, r->v, terms);
        for (int i = 0; i < SR_FRINGE_TERMS; i++) {
            const sr_fringe weighed = {r->xx * terms[i].x + r->xy * terms[i].y,
                                       r->xy * terms[i].x + r->yy * terms[i].y};
            for (int j = 0; j < SR_FRINGE_TERMS; j++)
                system[i][j] += weighed.x * terms[j].x + weighed.y * terms[j].y;
            system[i][SR_FRINGE_TERMS] += terms[i].x * r->x + terms[i].y * r->y;
        }
    }
    /* Terms that few edges tell stay small, those of the third power above all. */
    const float evidence = system[0][0] + system[1][1];
    for (int i = 0; i < SR_FRINGE_TERMS; i++) {
        const float pull = 4 + (i < 3 ? 0 : evidence / 50);
        system[i][i] += pull;
        system[i][SR_FRINGE_TERMS] -= pull * args->field[i];
    }
    sr_solve_six(system);
    float largest = 0;
    for (int i = 0; i < SR_FRINGE_TERMS; i++) {
        args->field[i] += system[i][SR_FRINGE_TERMS];
        largest = sr_max(largest, sr_abs(system[i][SR_FRINGE_TERMS]));
    }
    return largest;
}

/* The witnesses are heard row by row, and unmoved, since moving smooths their noise. Fringes too
 * small to be seen are not worth the time of removing them. */
static float share_of_field(const sr_measure_fringe_args *args, const workspace *work)
{
    sr_trial trial = {0};
    float furthest = 0;
    for (int row = 0; row < args->rows; row++) {
        float without = 0, with = 0;
        for (int n = row * args->columns; n < (row + 1) * args->columns; n++) {
            const sr_fringe_reading *r = &work->first[n];
            const sr_fringe f = sr_fringe_at(args->field, r->u, r->v);
            furthest = sr_max(furthest, hypotf(f.x, f.y));
            /* Along the fringe, in the block's own standard deviations. */
            const float told =
                sqrtf(sr_max(f.x * (r->xx * f.x + 2 * r->xy * f.y) + r->yy * f.y * f.y, 1e-12f));
            const float seen = (f.x * r->x + f.y * r->y) / told, left = seen - told;
            const float weight = is_witness(args, n) ? 1 / (2 + seen * seen + left * left) : 0;
            without += weight * (1 + seen * seen);
            with += weight * (1 + left * left);
        }
        sr_hear(&trial, without, with, 1);
    }
    return sr_merit(trial) * sr_ramp(furthest, SR_LEAST_FRINGE, 2 * SR_LEAST_FRINGE);
}

static void write_flow(sr_engine *engine, const sr_analysis *analysis, int index,
                       const float field[SR_FRINGE_TERMS], float share, sr_node *nodes)
{
    const sr_mosaic *m = &engine->mosaic;
    const int columns = analysis->flow.columns, count = columns * analysis->flow.rows;
    const float unit = 1 / hypotf((float)m->width, (float)m->height);
    for (int n = 0; n < count; n++) {
        const int x = SR_NODE_STEP * (n % columns - 1), y = SR_NODE_STEP * (n / columns - 1);
        const sr_fringe shift = sr_fringe_at(field, unit * (float)(2 * x - m->width),
                                             unit * (float)(2 * y - m->height));
        nodes[n] = (sr_node){sr_to_fixed(share * shift.x), sr_to_fixed(share * shift.y), 1, 0};
    }
    sr_write_out(&engine->device, analysis->flow.nodes + (size_t)index * count, nodes,
                 count * sizeof *nodes);
}

static superres_status measure(sr_engine *engine, const sr_analysis *analysis, workspace *work,
                               float *most, superres_error *error)
{
    sr_arena arena = sr_claim_scratch(engine);
    const sr_pyramid green = sr_lay_out_pyramid(&engine->mosaic, &arena, 1),
                     other = sr_lay_out_pyramid(&engine->mosaic, &arena, 1);
    const int columns = sr_imin(green.levels[0].width / SR_BLOCK - 1, MOST_BLOCKS_ALONG),
              rows = sr_imin(green.levels[0].height / SR_BLOCK - 1, MOST_BLOCKS_ALONG);
    const size_t bytes = sizeof *work->first * columns * rows;
    sr_fringe_reading *readings = sr_arena_take(&arena, bytes);
    float fields[SR_FRINGE_FLOWS][SR_FRINGE_TERMS], shares[SR_FRINGE_FLOWS];
    SR_TRY(make_color(engine, analysis, SUPERRES_GREEN, &green, error));
    for (int n = 0; n < SR_FRINGE_FLOWS; n++) {
        SR_TRY(make_color(engine, analysis, n ? SUPERRES_BLUE : SUPERRES_RED, &other, error));
        sr_measure_fringe_args args = {
            green.levels[0], other.levels[0], readings, columns, rows, {0}};
        for (int step = 0; step < MOST_STEPS; step++) {
            sr_fringe_reading *read = step ? work->last : work->first;
            sr_launch(&engine->device, SR_KERNEL_measure_fringe, &args, sr_extent(columns, rows, 1),
                      8 * SR_BLOCK * SR_BLOCK);
            SR_TRY(sr_read_back(&engine->device, read, readings, bytes, error));
            if (improve_field(&args, read) < SR_LEAST_FRINGE / 8)
                break;
        }
        shares[n] = share_of_field(&args, work);
        memcpy(fields[n], args.field, sizeof args.field);
        *most = sr_max(*most, shares[n]);
    }
    for (int n = 0; n<SR_FRINGE_FLOWS && * most> 0; n++)
        write_flow(engine, analysis, analysis->count + n, fields[n], shares[n], work->nodes);
    return SUPERRES_OK;
}

superres_status sr_measure_fringes(sr_engine *engine, const sr_analysis *analysis, float *share,
                                   superres_error *error)
{
    const sr_mosaic *m = &engine->mosaic;
    const bool monochrome = m->planes > m->channels;
    *share = 0;
    if (monochrome || sr_imin(m->width, m->height) < 8 * SR_BLOCK ||
        file_corrects_fringes(&sr_frame_of(engine, analysis->reference)->warp))
        return SUPERRES_OK;
    sr_enter_stage(&engine->device, SR_STAGE_LENS);
    workspace *work =
        malloc(sizeof *work + sizeof(sr_node) * analysis->flow.columns * analysis->flow.rows);
    const superres_status status =
        work ? measure(engine, analysis, work, share, error)
             : sr_fail(error, SUPERRES_ERROR_MEMORY, "no memory to measure the lens's fringes");
    free(work);
    return status;
}
