#include "analysis/findings.h"

#include <limits.h>
#include <math.h>

static bool is_among(const sr_analysis *analysis, int index, int group)
{
    return sr_frame_counts(analysis, index) &&
           (group < 0 || analysis->frames[index].group == group);
}

static int count_frames(const sr_analysis *analysis, int group)
{
    int count = 0;
    for (int index = 0; index < analysis->count; index++)
        count += is_among(analysis, index, group);
    return count;
}

int sr_frames_used(const sr_analysis *analysis)
{
    return count_frames(analysis, -1);
}

float sr_lowest_ceiling(const sr_analysis *analysis)
{
    float lowest = INFINITY;
    for (int index = 0; index < analysis->count; index++)
        if (sr_frame_shows_scene(analysis, index))
            lowest = sr_min(lowest, sr_grey_ceiling(analysis, index, analysis->reference));
    return lowest;
}

int sr_anchor_of(const sr_analysis *analysis, int group)
{
    if (analysis->frames[analysis->reference].group == group)
        return analysis->reference;
    int best = -1;
    for (int index = 0; index < analysis->count; index++)
        if (is_among(analysis, index, group) &&
            (best < 0 || analysis->frames[index].sharpness > analysis->frames[best].sharpness))
            best = index;
    return best;
}

int sr_spread_frames(const sr_analysis *analysis, int group, int most, int *indices)
{
    const int available = count_frames(analysis, group), wanted = sr_imin(available, most);
    int chosen = 0;
    for (int index = 0, seen = 0; chosen < wanted; index++)
        if (is_among(analysis, index, group) && seen++ == chosen * available / wanted)
            indices[chosen++] = index;
    return chosen;
}

int sr_next_frames(const sr_analysis *analysis, int next, int indices[SR_BATCH])
{
    int count = 0;
    for (; next < analysis->count && count < SR_BATCH; next++)
        if (sr_frame_counts(analysis, next))
            indices[count++] = next;
    return count;
}

float sr_restless_share(const sr_analysis *analysis)
{
    float shares = 0;
    for (int index = 0; index < analysis->count; index++)
        shares += sr_frame_counts(analysis, index) ? analysis->frames[index].restless : 0;
    return shares / (float)sr_frames_used(analysis);
}

/* The nodes that a part of the reference follows. */
static superres_rect nodes_under(const sr_flow *flow, superres_rect rect)
{
    const int left = sr_iclamp(rect.x / SR_NODE_STEP, 0, flow->columns - 2);
    const int top = sr_iclamp(rect.y / SR_NODE_STEP, 0, flow->rows - 2);
    return sr_rect_between(
        left, top, sr_iclamp((rect.x + rect.width) / SR_NODE_STEP + 3, left + 2, flow->columns),
        sr_iclamp((rect.y + rect.height) / SR_NODE_STEP + 3, top + 2, flow->rows));
}

bool sr_frame_is_restless(const sr_analysis *analysis, int index, superres_rect rect)
{
    const sr_flow *flow = &analysis->host_flow;
    const sr_node *const nodes = flow->nodes;
    const int first = (int)(sr_node_before(flow, 0, rect.x, rect.y) - nodes),
              last =
                  (int)(sr_node_before(flow, 0, rect.x + rect.width - 1, rect.y + rect.height - 1) -
                        nodes);
    const sr_node_span *spans = analysis->places.restless + (size_t)index * flow->rows;
    for (int row = first / flow->columns; row <= last / flow->columns; row++)
        if (spans[row].first <= last % flow->columns && spans[row].end > first % flow->columns)
            return true;
    return false;
}

bool sr_part_is_restless(const sr_analysis *analysis, superres_rect rect)
{
    for (int index = 0; index < analysis->count; index++)
        if (sr_frame_is_restless(analysis, index, rect))
            return true;
    return false;
}

sr_pose sr_pose_of(const sr_motion *motion, const sr_mosaic *m)
{
    const float *dx = motion->dx, *dy = motion->dy;
    const float unit = 2 / hypotf((float)m->width, (float)m->height);
    const float u = unit * (1 - (float)m->width) / 2, v = unit * (1 - (float)m->height) / 2;
    return (sr_pose){{sr_affine(dx, u, v), dx[1] * unit, dx[2] * unit},
                     {sr_affine(dy, u, v), dy[1] * unit, dy[2] * unit}};
}

superres_rect sr_follow_flow(const sr_analysis *analysis, int index, superres_rect rect)
{
    const sr_flow *flow = &analysis->host_flow;
    const superres_rect under = nodes_under(flow, rect);
    int least_x = INT_MAX, least_y = INT_MAX, most_x = INT_MIN, most_y = INT_MIN, restless = 0;
    for (int row = under.y; row < under.y + under.height; row++) {
        const sr_node *nodes = flow->nodes + ((size_t)index * flow->rows + row) * flow->columns;
        for (int column = under.x; column < under.x + under.width; column++) {
            least_x = sr_imin(least_x, nodes[column].dx);
            least_y = sr_imin(least_y, nodes[column].dy);
            most_x = sr_imax(most_x, nodes[column].dx);
            most_y = sr_imax(most_y, nodes[column].dy);
            restless = sr_imax(restless, nodes[column].restless);
        }
    }
    rect = sr_grown(rect, restless ? restless + SR_SHIFT_LEEWAY : 0);
    return sr_rect_between(rect.x + (least_x >> SR_FLOW_BITS), rect.y + (least_y >> SR_FLOW_BITS),
                           rect.x + rect.width + (most_x >> SR_FLOW_BITS) + 2,
                           rect.y + rect.height + (most_y >> SR_FLOW_BITS) + 2);
}

sr_noise sr_balanced_noise(const sr_analysis *analysis, int index, float balance)
{
    const sr_frame_state *frame = &analysis->frames[index];
    const float gain = balance / frame->exposure;
    return (sr_noise){frame->noise.scale * gain, frame->noise.offset * gain * gain};
}

sr_noise sr_mixed_noise(const sr_analysis *analysis, int index)
{
    const float *balance = analysis->balance;
    return sr_balanced_noise(analysis, index, (balance[0] + 2 * balance[1] + balance[2]) / 4);
}

sr_noise sr_green_noise(const sr_analysis *analysis, int index)
{
    return sr_balanced_noise(analysis, index, analysis->balance[SUPERRES_GREEN]);
}

float sr_relative_precision(const sr_analysis *analysis, int index)
{
    return sr_variance(sr_green_noise(analysis, analysis->reference), SR_MIDDLE_GREY) /
           sr_variance(sr_green_noise(analysis, index), SR_MIDDLE_GREY);
}

sr_noise sr_merged_noise(const sr_analysis *analysis)
{
    const float balance = analysis->balance[SUPERRES_GREEN];
    const sr_noise own = sr_balanced_noise(analysis, analysis->reference, balance);
    const float longest =
        sr_max(0.3f / analysis->frames[analysis->reference].level, 1); /* unclipped */
    float frames = 0, at_black = 0;                                    /* where none clips */
    for (int index = 0; index < analysis->count; index++) {
        const float precision =
            sr_frame_counts(analysis, index) ? sr_relative_precision(analysis, index) : 0;
        frames += analysis->frames[index].exposure <= longest ? precision : 0;
        at_black += precision;
    }
    return (sr_noise){own.scale / frames, own.offset / at_black};
}
