#include "render/rehearsal.h"

#include "render/gather.h"
#include "render/solve.h"

superres_status sr_rehearse(const sr_pass *pass, const sr_region *region, superres_error *error)
{
    if (!region->rehearses)
        return SUPERRES_OK;
    sr_pass quick = *pass;
    quick.method =
        (sr_method){SUPERRES_QUALITY_FAST, SUPERRES_MODE_MERGE, SR_REHEARSAL_DENOISE, false};
    sr_arena arena = region->rehearsal_arena;
    sr_region first = sr_lay_out_rehearsal(sr_workload_of(pass), &arena, region);
    first.cut = region->cut;
    SR_TRY(sr_gather_cells(&quick, &first, 0, error));
    SR_TRY(sr_solve(&quick, &first, error));
    const superres_rect area = region->shifting.area;
    sr_guide_by_rehearsal(
        pass, &region->shifting,
        sr_planes_from(first.roots, 2 * (area.x - first.area.x), 2 * (area.y - first.area.y), 0),
        sr_pedestal(pass->analysis));
    return SUPERRES_OK;
}
