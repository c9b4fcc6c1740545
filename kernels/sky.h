/* Two layers seen from a tripod: one stands still, and one drifts as a whole, as the sky does. Each
 * block votes, frame after frame, for the layer that it belongs to. From a mount that follows the
 * stars it is the ground that drifts, and all else is the same. */
#ifndef SR_KERNELS_SKY_H
#define SR_KERNELS_SKY_H

#include "kernels/tracks.h"
#include "kernels/variance.h"

/* While the frames are fitted, a node's `restless` says which layers fail in its square. */
enum { SR_DRIFT_FAILS = 1, SR_STILLNESS_FAILS = 2 };

typedef struct {
    sr_grey_level reference, frame; /* level 0 */
    sr_flow flow;                   /* of the drift, until the layers are parted */
    sr_tracks tracks;               /* of the frame */
    float *votes;                   /* [block], like the tracks; above 0 for the drift */
    float *credits;    /* [block]: how much more often than not the drift explained its moving */
    float *sides;      /* [node]: the votes around it */
    sr_noise noise;    /* as in sr_search_args */
    float gain;        /* of the still layer */
    int32_t index;     /* of the frame */
    int32_t is_fitted; /* its drift is known */
    int32_t voters;    /* frames so far */
} sr_vote_layers_args;
typedef sr_vote_layers_args sr_pool_votes_args, sr_seed_tracks_args, sr_part_layers_args;
SR_ASSERT_SIZE(sr_vote_layers_args, 128);

SR_INLINE float *sr_vote_at(const sr_vote_layers_args *a, int column, int row)
{
    return a->votes + sr_iclamp(row, 0, a->tracks.rows - 1) * a->tracks.columns +
           sr_iclamp(column, 0, a->tracks.columns - 1);
}

SR_INLINE sr_node *sr_own_node(const sr_vote_layers_args *a, int column, int row)
{
    return a->flow.nodes + ((int64_t)a->index * a->flow.rows + row) * a->flow.columns + column;
}

/* Variances over a block: of the difference of both pictures, of each summed, and of their noise.
 */
typedef struct {
    float residual, texture, noise;
} sr_likeness;

/* False where the shifted block leaves the picture. */
SR_INLINE bool sr_liken_block(const sr_vote_layers_args *a, int left, int top, sr_node flow,
                              sr_likeness *likeness)
{
    float moved[SR_BLOCK][SR_BLOCK], own = 0, other = 0, squares = 0, products = 0;
    if (!sr_moved_block(&a->frame, 0, (float)left + (float)flow.dx / (2 * SR_FLOW_ONE),
                        (float)top + (float)flow.dy / (2 * SR_FLOW_ONE), moved))
        return false;
    const float base = sr_abs(sr_grey_row(&a->reference, top, 0)[left]), gain = sr_sqrt(flow.gain),
                share = 1.0f / (SR_BLOCK * SR_BLOCK);
    SR_UNROLL
    for (int n = 0; n < SR_BLOCK * SR_BLOCK; n++) {
        const float t =
            sr_abs(sr_grey_row(&a->reference, top + n / SR_BLOCK, 0)[left + n % SR_BLOCK]) - base;
        const float f = gain * moved[n / SR_BLOCK][n % SR_BLOCK] - base;
        own += share * t;
        other += share * f;
        squares += share * (t * t + f * f);
        products += share * t * f;
    }
    const float level = sr_square(base + own);
    likeness->texture = squares - own * own - other * other;
    likeness->residual = sr_max(likeness->texture - 2 * (products - own * other), 0);
    likeness->noise = sr_variance(a->noise, level - SR_GREY_OFFSET) / (4 * level);
    return true;
}

/* Point; a point is a node, which stands for the four blocks of its square. Before any drift is
 * known, a block votes by whether its texture stood still; after, by which layer fits better, if
 * either does. */
SR_INLINE void sr_vote_layers(const sr_vote_layers_args *a, int column, int row, int z)
{
    const sr_node at_rest = {0, 0, a->gain, 0};
    int fails = 0;
    SR_KEEP_ROLLED
    for (int n = 0; n < 4; n++) {
        const int i = 2 * (column - 1) + n % 2, j = 2 * (row - 1) + n / 2;
        if (i < 0 || j < 0 || i >= a->tracks.columns || j >= a->tracks.rows)
            continue;
        const int left = sr_iclamp(i * SR_BLOCK, 1, a->reference.width - SR_BLOCK - 2);
        const int top = sr_iclamp(j * SR_BLOCK, 1, a->reference.height - SR_BLOCK - 2);
        sr_likeness still = {0, 0, 1}, drifting;
        sr_liken_block(a, left, top, at_rest, &still);
        const bool moved =
            still.residual > SR_PLAIN_TEXTURE * still.noise + SR_AGREEMENT * still.texture;
        fails |= moved ? SR_STILLNESS_FAILS : 0;
        const sr_node flow =
            sr_flow_at(&a->flow, a->index, 2 * left + SR_BLOCK - 1, 2 * top + SR_BLOCK - 1);
        if (!a->is_fitted) {
            /* An edge also seems to stand when it slides along itself, but then the flow fits too.
             */
            const bool slid =
                !flow.restless && sr_abs((float)flow.dx) + sr_abs((float)flow.dy) > SR_FLOW_ONE;
            const bool stood = still.texture > SR_PLAIN_TEXTURE * still.noise &&
                               still.residual < 2 * SR_AGREEMENT * still.texture;
            *sr_vote_at(a, i, j) = moved ? 1.0f : stood && !slid ? -1.0f : 0.0f;
            a->credits[j * a->tracks.columns + i] = 0;
        } else if (sr_liken_block(a, left, top, flow, &drifting)) {
            a->credits[j * a->tracks.columns + i] += !moved ? 0.0f
                                                     : 2 * drifting.residual < still.residual
                                                         ? 1.0f
                                                         : -1.0f;
            *sr_vote_at(a, i, j) += (still.residual - drifting.residual) /
                                    (still.residual + drifting.residual + still.noise);
        }
    }
    if (a->is_fitted)
        sr_own_node(a, column, row)->restless |= fails;
}

/* Point; a point is a node. Where no block near it has a mind, those further off decide. */
SR_INLINE void sr_pool_votes(const sr_vote_layers_args *a, int column, int row, int z)
{
    enum { REACH = 8 };
    float sum = 0, weights = 0;
    for (int j = -REACH; j < REACH; j++)
        for (int i = -REACH; i < REACH; i++) {
            const float weight =
                1 / sr_square(1 + sr_square((float)i + 0.5f) + sr_square((float)j + 0.5f));
            sum += weight * *sr_vote_at(a, 2 * (column - 1) + i, 2 * (row - 1) + j);
            weights += weight;
        }
    a->sides[row * a->flow.columns + column] = sum / (weights * (float)a->voters);
}

typedef struct {
    sr_grid grid;
    sr_flow flow;
    sr_equation *equations;
    const float *sides;
    sr_pose pose;   /* of the frame before */
    int32_t before; /* its index */
    float pace;     /* as in sr_search_args */
} sr_continue_drift_args;
typedef sr_continue_drift_args sr_mask_equations_args;
SR_ASSERT_SIZE(sr_continue_drift_args, 112);

/* The node of the finished flow that lies under one of the grid, or nearest to it. */
SR_INLINE int sr_finest_node(int node, int level, int count)
{
    return sr_iclamp((node - 1) * (1 << level) + 1, 0, count - 1);
}

/* Point; a point is a node of the grid. The drift bends on as it did in the frame before. */
SR_INLINE void sr_continue_drift(const sr_continue_drift_args *a, int column, int row, int z)
{
    const int x = SR_NODE_STEP * (sr_finest_node(column, a->grid.level, a->flow.columns - 1) - 1);
    const int y = SR_NODE_STEP * (sr_finest_node(row, a->grid.level, a->flow.rows - 1) - 1);
    const sr_shift bend = sr_bend(sr_flow_at(&a->flow, a->before, x, y), &a->pose, x, y);
    const sr_departure departure = {a->pace * bend.x, a->pace * bend.y, 0};
    a->grid.departures[sr_node_index(&a->grid, column, row, 0)] = departure;
}

/* Point; a point is a node of the grid. What stands still has no say in the drift. */
SR_INLINE void sr_mask_equations(const sr_continue_drift_args *a, int column, int row, int z)
{
    const sr_equation nothing = {0, 0, 0, 0, 0, 0, 0};
    const int node = sr_finest_node(row, a->grid.level, a->flow.rows) * a->flow.columns +
                     sr_finest_node(column, a->grid.level, a->flow.columns);
    if (a->sides[node] <= 0)
        a->equations[sr_node_index(&a->grid, column, row, 0)] = nothing;
}

SR_INLINE bool sr_node_drifts(const sr_vote_layers_args *a, int column, int row)
{
    return a->sides[sr_iclamp(row, 0, a->flow.rows - 1) * a->flow.columns +
                    sr_iclamp(column, 0, a->flow.columns - 1)] > 0;
}

/* A block follows the nearest node, unless its own votes are clear. */
SR_INLINE bool sr_block_drifts(const sr_vote_layers_args *a, int column, int row)
{
    const float vote = *sr_vote_at(a, column, row) / (float)a->voters;
    return sr_abs(vote) > SR_CLEAR_VOTE ? vote > 0
                                        : sr_node_drifts(a, (column + 3) / 2, (row + 3) / 2);
}

/* Point; a point is a block. Its tracks are the two layers, its own first. */
SR_INLINE void sr_seed_tracks(const sr_vote_layers_args *a, int column, int row, int z)
{
    const sr_node drift = sr_flow_at(&a->flow, a->index, SR_TRACK_STEP * column + SR_BLOCK - 1,
                                     SR_TRACK_STEP * row + SR_BLOCK - 1);
    const sr_shift shift = {(float)drift.dx / SR_FLOW_ONE, (float)drift.dy / SR_FLOW_ONE},
                   still = {0, 0};
    const bool drifts = sr_block_drifts(a, column, row);
    *sr_track_at(&a->tracks, column, row) =
        sr_track_from(drifts ? shift : still, drifts ? still : shift);
}

/* Point; a point is a node. It takes its layer's flow, and is restless where that fails or both
 * meet. */
SR_INLINE void sr_part_layers(const sr_vote_layers_args *a, int column, int row, int z)
{
    sr_node *node = sr_own_node(a, column, row);
    const bool drifts = sr_node_drifts(a, column, row);
    bool restless = node->restless & (drifts ? SR_DRIFT_FAILS : SR_STILLNESS_FAILS);
    for (int n = 0; n < 16; n++)
        restless |= sr_block_drifts(a, 2 * column - 3 + n % 4, 2 * row - 3 + n / 4) != drifts ||
                    sr_node_drifts(a, column + n % 2, row + n / 8) != drifts;
    const sr_node parted = {drifts ? node->dx : 0, drifts ? node->dy : 0,
                            drifts ? node->gain : a->gain, restless};
    *node = parted;
}

#endif
