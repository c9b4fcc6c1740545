#include "pipeline/merge.h"

#include <stdlib.h>

#include "pipeline/analysis.h"
#include "pipeline/plan.h"

static sr_mosaic mosaic_of(const superres_frame_info *info)
{
    const bool has_pattern = info->channels == 1 && info->pattern_width > 0;
    sr_mosaic m = {.width = info->width,
                   .height = info->height,
                   .channels = info->channels,
                   .planes = has_pattern ? 1 : 3,
                   .period_x = has_pattern ? info->pattern_width : 1,
                   .period_y = has_pattern ? info->pattern_height : 1};
    m.inverse_x = 1.0f / (float)m.period_x;
    m.inverse_y = 1.0f / (float)m.period_y;
    for (int n = 0; has_pattern && n < m.period_x * m.period_y; n++) {
        const int x = n % m.period_x, y = n / m.period_x;
        m.colors[y / 2] |= (uint32_t)info->pattern[n] << (16 * (y % 2) + 2 * x);
    }
    return m;
}

superres_status sr_merge_open(sr_merge *merge, uint64_t device_budget, uint64_t host_budget,
                              superres_error *error)
{
    const size_t count = merge->source.count;
    merge->device.stage = SR_STAGE_NONE;
    merge->mosaic = mosaic_of(&sr_frame_of(merge, 0)->info);
    SR_TRY(sr_plan_memory(merge, device_budget, host_budget, error));
    merge->host_flow = merge->flow;
    merge->host_flow.nodes = malloc((count + SR_FRINGE_FLOWS) * merge->flow.columns *
                                    merge->flow.rows * sizeof(sr_node));
    merge->frames = calloc(count, sizeof *merge->frames);
    if (!merge->frames || !merge->host_flow.nodes)
        return sr_fail(error, SUPERRES_ERROR_MEMORY, "no memory for a burst of %zu frames", count);
    for (size_t index = 0; index < count; index++)
        merge->frames[index].enabled = true;
    sr_forget_analysis(merge);
    return SUPERRES_OK;
}

void sr_merge_close(sr_merge *merge)
{
    sr_backend *backend = merge->device.backend;
    sr_workspace_return(merge->workspace, backend, SR_BLOCK_DEVICE, &merge->block);
    sr_workspace_return(merge->workspace, backend, SR_BLOCK_UPLOAD, &merge->store.ring);
    sr_workspace_return(merge->workspace, backend, SR_BLOCK_DOWNLOAD, &merge->outgoing);
    free(merge->frames);
    free(merge->host_flow.nodes);
    free(merge->outline);
}

static bool is_among(const sr_merge *merge, int index, int group)
{
    return sr_frame_counts(merge, index) && (group < 0 || merge->frames[index].group == group);
}

static int count_frames(const sr_merge *merge, int group)
{
    int count = 0;
    for (int index = 0; index < merge->source.count; index++)
        count += is_among(merge, index, group);
    return count;
}

int sr_frames_used(const sr_merge *merge)
{
    return count_frames(merge, -1);
}

int sr_spread_frames(const sr_merge *merge, int group, int most, int *indices)
{
    const int available = count_frames(merge, group), wanted = sr_imin(available, most);
    int chosen = 0;
    for (int index = 0, seen = 0; chosen < wanted; index++)
        if (is_among(merge, index, group) && seen++ == chosen * available / wanted)
            indices[chosen++] = index;
    return chosen;
}
