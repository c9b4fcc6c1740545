#include "render/bin.h"

#include "network/correction.h"

/* The outermost patches have no weights. Their cells are never read. */
enum { UNWEIGHED = SR_REJECT_REACH * SR_PATCH };

static bool has_fringes(const sr_pass *pass, const sr_binning *b)
{
    return b->fringed.origin && pass->analysis->fringe_share > 0;
}

/* Two planes: a colour's means and its codes. */
static sr_planes cells_of(const sr_pass *pass, const sr_binning *b, int color)
{
    if (has_fringes(pass, b) && color != SUPERRES_GREEN)
        return sr_planes_from(b->fringed, 0, 0, color == SUPERRES_RED ? 0 : 2);
    return (sr_planes){sr_at(&b->cells, 0, 0, SR_CELL_MEAN + color), b->cells.stride,
                       b->cells.plane * (SR_CELL_CODE - SR_CELL_MEAN)};
}

/* A bracket's highlights have the samples of these frames alone. */
static int count_darkest(const sr_analysis *analysis)
{
    int count = 0;
    for (int index = 0; index < analysis->count; index++)
        count += sr_frame_counts(analysis, index) &&
                 sr_ceiling_of(analysis, index) * SR_SAME_EXPOSURE > analysis->headroom;
    return sr_imax(count, 1);
}

void sr_bin_frames(const sr_pass *pass, const sr_batch *batch, sr_taken taken, sr_planes weights,
                   const sr_model *model, bool resumes, bool finishes, const sr_binning *binning)
{
    const sr_analysis *analysis = pass->analysis;
    /* Part of the error in a sample's place is the reference's, and so alike in all frames. Were it
     * to average away, the solve would fit it with combs. */
    const float shared_slack =
        SR_SLACK * SR_SLACK * sr_max(1 - SR_TRAINED_FRAMES / (float)sr_frames_used(analysis), 0);
    /* Compression errs most at edges. Where no network follows, that would stay as combs. */
    const float slack = SR_SLACK * (pass->plan.is_developed && !pass->plan.network ? 2.0f : 1.0f);
    const float darkest = (float)count_darkest(analysis);
    sr_bin_args args = {
        .taken = taken,
        .weights = weights,
        .reference = model->rgb,
        .sums = binning->sums,
        .slack = slack * slack,
        .misfit = SR_CELL_MISFIT,
        .least_misfit = sr_max(SR_CELL_MISFIT / sr_square(analysis->longest), SR_LEAST_MISFIT),
        .cut = pass->plan.cut,
        .guess_worth = 2 * SR_GUESS_WORTH / (darkest * (darkest + 1)),
        .repeated_slope = pass->plan.is_developed ? SR_REPEATED_SLOPE : shared_slack,
        .repeated_level = pass->plan.is_developed ? SR_REPEATED_LEVEL : 0,
        .resume = resumes,
        .finish = finishes};
    for (int color = 0; color < 3; color++) {
        args.cells[color] = cells_of(pass, binning, color);
        args.balance[color] = analysis->balance[color];
        args.noise[color] =
            sr_balanced_noise(analysis, analysis->reference, analysis->balance[color]);
    }
    for (int slot = 0; slot < batch->count; slot++)
        if (sr_ceiling_of(analysis, batch->indices[slot]) > 0.96f * analysis->headroom)
            args.clipped_as[slot] = analysis->headroom;
    sr_enter_stage(&pass->engine->device, SR_STAGE_BIN);
    sr_launch(&pass->engine->device, SR_KERNEL_bin, &args,
              (sr_range){0, UNWEIGHED, taken.width, taken.height - UNWEIGHED, 1},
              batch->count * (4 * taken.planes + 2) + 192 * resumes + (finishes ? 108 : 192));
}

void sr_remove_fringes(const sr_pass *pass, superres_rect area, const sr_binning *binning)
{
    const sr_defringe_args args = {binning->fringed,       binning->cells, pass->analysis->flow,
                                   pass->analysis->count,  area.x,         area.y,
                                   pass->plan.fringe_share};
    const int rim = 2 * UNWEIGHED + SR_DEFRINGE_REACH;
    if (has_fringes(pass, binning))
        sr_launch(&pass->engine->device, SR_KERNEL_defringe, &args,
                  (sr_range){0, rim, 2 * area.width, 2 * area.height - rim, 2}, 16);
}
