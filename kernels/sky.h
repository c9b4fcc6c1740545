/* Stars that turn behind the ground. Each of the two layers has a smooth flow in every frame. What
 * belongs to which is the same in all frames, so they vote on it together: a star that is too faint
 * to be followed from one frame to another is clear in all of them. */
#ifndef SR_KERNELS_SKY_H
#define SR_KERNELS_SKY_H

#include "kernels/tracks.h"
#include "kernels/variance.h"

/* The flows that are compared: the layers', and the one that alignment gave the frame. */
enum { SR_GROUND, SR_SKY, SR_LAYERS, SR_OWN_FLOW = SR_LAYERS };

enum { SR_BLOCK_PATCHES = 16, SR_ALL_PATCHES = 0xffff, SR_PATCH_VOTE = 128 };

/* Of a block. Votes are summed over the frames, and each is at most about 1. */
typedef struct {
    float credit; /* votes for its layer's flow, less those for the frame's own */
    int16_t patches[SR_BLOCK_PATCHES]; /* as its lean, times SR_PATCH_VOTE */
    /* From those and the neighbours': */
    uint16_t sky;      /* a bit for each patch */
    uint8_t is_starry; /* in the open, it looks like a star or, after votes, moves like one */
    uint8_t keeps_own; /* the layers have not earned their place here */
} sr_sky_block;

typedef struct {
    sr_grey_level reference, frame; /* level 0 */
    sr_flow flows[SR_LAYERS + 1];   /* each of this frame alone */
    sr_tracks tracks;               /* of the frame */
    SR_GLOBAL sr_sky_block *blocks; /* like the tracks */
    SR_GLOBAL float *leans;         /* likewise: votes for the sky, less those for the ground */
    sr_pose pose;                   /* of the ground */
    sr_noise noise;                 /* as in sr_search_args */
    int32_t voters;
    int32_t holds_ground; /* all nodes take its flow */
} sr_spot_stars_args;
typedef sr_spot_stars_args sr_vote_layers_args, sr_count_votes_args, sr_seed_tracks_args,
    sr_part_layers_args;
SR_ASSERT_SIZE(sr_spot_stars_args, 168);

SR_INLINE int sr_block_index(SR_CONSTANT sr_vote_layers_args *a, int column, int row)
{
    return (int)(sr_track_at(&a->tracks, column, row) - a->tracks.blocks);
}

SR_INLINE float sr_reference_at(SR_CONSTANT sr_vote_layers_args *a, int x, int y)
{
    return sr_abs(sr_grey_row(&a->reference, sr_iclamp(y, 0, a->reference.height - 1),
                              0)[sr_iclamp(x, 0, a->reference.width - 1)]);
}

/* Of the difference of two grey pixels. */
SR_INLINE float sr_grey_variance(SR_CONSTANT sr_vote_layers_args *a, float root)
{
    return sr_variance(a->noise, root * root - SR_GREY_OFFSET) / (4 * root * root);
}

/* Point; a point is a block. Its looks cast the first vote: a lone point of light is for the sky,
 * and texture that has a dark side too is for the ground. */
SR_INLINE void sr_spot_stars(SR_CONSTANT sr_spot_stars_args *a, int column, int row, int z)
{
    float mean = 0, darkest = 1e9f, peak = 0, ring = 0;
    int x = 0, y = 0;
    for (int n = 0; n < SR_BLOCK * SR_BLOCK; n++) {
        const int i = SR_BLOCK * column + n % SR_BLOCK, j = SR_BLOCK * row + n / SR_BLOCK;
        const float root = sr_reference_at(a, i, j);
        x = root > peak ? i : x;
        y = root > peak ? j : y;
        peak = sr_max(peak, root);
        darkest = sr_min(darkest, root);
        mean += root / (SR_BLOCK * SR_BLOCK);
    }
    for (int n = 0; n < 9; n += n == 3 ? 2 : 1) {
        const int radius = n % 2 ? 3 : 2;
        ring = sr_max(ring, sr_reference_at(a, x + radius * (n % 3 - 1), y + radius * (n / 3 - 1)));
    }
    const float plain = sr_sqrt(2 * SR_PLAIN_TEXTURE * sr_grey_variance(a, mean));
    const float rise = peak - ring, spread = ring - darkest;
    const bool is_star = rise > sr_max(plain, 3 * (spread - plain)),
               is_ground = spread > sr_max(1.5f * plain, 2 * sr_abs(rise)) &&
                           2 * darkest * darkest < ring * ring + SR_GREY_OFFSET;
    const sr_sky_block no_votes = {0, {0}, 0, 0, 0};
    a->blocks[sr_block_index(a, column, row)] = no_votes;
    a->leans[sr_block_index(a, column, row)] = is_ground ? -1.0f : is_star ? 1.0f : 0.0f;
}

/* Variances over a block: of the difference of both pictures, of each summed, and of their noise.
 * Then the mean squared difference in each patch. */
typedef struct {
    float residual, texture, noise, patches[SR_BLOCK_PATCHES];
} sr_block_match;

/* Where the flow leaves the frame, its edge stands in, and matches no more than anything else. */
SR_INLINE sr_block_match sr_match_under(SR_CONSTANT sr_vote_layers_args *a, int column, int row,
                                        int layer)
{
    const float base = sr_reference_at(a, SR_BLOCK * column, SR_BLOCK * row),
                share = 1.0f / (SR_BLOCK * SR_BLOCK);
    float own = 0, other = 0;
    sr_block_match match = {0, 0, 0, {0}};
    SR_KEEP_ROLLED
    for (int patch = 0; patch < SR_BLOCK_PATCHES; patch++) {
        const int left = SR_BLOCK * column + patch % 4 * 2, top = SR_BLOCK * row + patch / 4 * 2;
        const sr_node flow = sr_flow_at(&a->flows[layer], 0, 2 * left + 1, 2 * top + 1);
        for (int n = 0; n < 4; n++) {
            const int x = left + n % 2, y = top + n / 2;
            const float t = sr_reference_at(a, x, y) - base;
            const float f =
                sr_sqrt(flow.gain) *
                    sr_grey_between(&a->frame, (float)x + (float)flow.dx / (2 * SR_FLOW_ONE),
                                    (float)y + (float)flow.dy / (2 * SR_FLOW_ONE), 0) -
                base;
            own += share * t;
            other += share * f;
            match.texture += share * (t * t + f * f);
            match.patches[patch] += sr_square(t - f) / 4;
        }
        match.residual += match.patches[patch] / SR_BLOCK_PATCHES;
    }
    match.texture = sr_max(match.texture - own * own - other * other, 0);
    match.residual -= sr_square(own - other);
    match.noise = sr_grey_variance(a, base + own);
    return match;
}

/* Near 1 where both pictures have the same texture, and near 0 where they have another or none. So
 * blank sky that sets behind a hill casts no vote for the hill. */
SR_INLINE float sr_agreement(const sr_block_match *match)
{
    return (match->texture - match->residual) / (match->texture + SR_PLAIN_TEXTURE * match->noise);
}

/* Point; a point is a block. */
SR_INLINE void sr_vote_layers(SR_CONSTANT sr_vote_layers_args *a, int column, int row, int z)
{
    sr_block_match matches[SR_LAYERS + 1];
    SR_KEEP_ROLLED
    for (int layer = 0; layer <= SR_OWN_FLOW; layer++)
        matches[layer] = sr_match_under(a, column, row, layer);
    const sr_block_match *sky = &matches[SR_SKY], *ground = &matches[SR_GROUND];
    SR_GLOBAL float *lean = &a->leans[sr_block_index(a, column, row)];
    SR_GLOBAL sr_sky_block *block = &a->blocks[sr_block_index(a, column, row)];
    *lean += sr_agreement(sky) - sr_agreement(ground);
    block->credit += sr_agreement(*lean > 0 ? sky : ground) - sr_agreement(&matches[SR_OWN_FLOW]);
    const float usual = 2 * sky->noise + SR_AGREEMENT * sr_min(sky->texture, ground->texture) / 2;
    for (int n = 0; n < SR_BLOCK_PATCHES; n++) {
        const float vote = 1 / (1 + sr_square(sky->patches[n] / usual)) -
                           1 / (1 + sr_square(ground->patches[n] / usual));
        block->patches[n] = (int16_t)(block->patches[n] + sr_floor(SR_PATCH_VOTE * vote + 0.5f));
    }
}

/* Point; a point is a block. Where it has no mind, the nearest that do decide. A patch goes with
 * its block, unless its own votes are against; less will do near a sure star, as between twigs. */
SR_INLINE void sr_count_votes(SR_CONSTANT sr_count_votes_args *a, int column, int row, int z)
{
    enum { REACH = 8 };
    float lean = 0, around = 0, credit = 0;
    for (int j = -REACH; j <= REACH; j++)
        for (int i = -REACH; i <= REACH; i++) {
            const int n = sr_block_index(a, column + i, row + j);
            const float weight = 1 / sr_square((float)(1 + i * i + j * j));
            lean += sr_abs(a->leans[n]) > SR_CLEAR_VOTE ? weight * a->leans[n] : 0;
            around += sr_imax(i * i, j * j) <= 4 ? sr_min(a->leans[n], 0) : 0;
            credit += sr_imax(i * i, j * j) <= 1 ? a->blocks[n].credit / 9 : 0;
        }
    SR_GLOBAL sr_sky_block *block = &a->blocks[sr_block_index(a, column, row)];
    const float dissent = SR_PATCH_VOTE * SR_PATCH_DISSENT * (float)a->voters;
    int surest = 0;
    for (int n = 0; n < 25 * SR_BLOCK_PATCHES && lean < 0; n++)
        surest = sr_imax(
            surest,
            a->blocks[sr_block_index(a, column + n % 5 - 2, row + n / 5 % 5 - 2)].patches[n / 25]);
    const float least = dissent * (lean >= 0 ? -1.0f : (float)surest > 2 * dissent ? 0.5f : 2.0f);
    int sky = 0;
    for (int n = 0; n < SR_BLOCK_PATCHES; n++)
        sky |= ((float)block->patches[n] > least) << n;
    block->is_starry =
        a->leans[sr_block_index(a, column, row)] > (a->voters ? 1 + SR_CLEAR_VOTE : 0) &&
        around > -25.0f / 2;
    block->keeps_own = credit < -SR_CLEAR_VOTE;
    block->sky = (uint16_t)(block->keeps_own ? 0 : sky);
}

/* The block's patches that have no star to follow, and whose sky is behind the ground in this
 * frame. Twigs are too faint to be rejected, and would smear them. (x, y) is the block's middle. */
SR_INLINE int sr_hidden_patches(SR_CONSTANT sr_seed_tracks_args *a,
                                SR_GLOBAL const sr_sky_block *block, int x, int y)
{
    const sr_node sky = sr_flow_at(&a->flows[SR_SKY], 0, x, y),
                  ground = sr_flow_at(&a->flows[SR_GROUND], 0, x, y);
    const int left = x + ((sky.dx - ground.dx) >> SR_FLOW_BITS) - 5,
              top = y + ((sky.dy - ground.dy) >> SR_FLOW_BITS) - 5; /* the first patch's middle */
    const float star = SR_PATCH_VOTE * SR_PATCH_DISSENT / 2 * (float)a->voters;
    int hidden = 0;
    for (int n = 0; n < SR_BLOCK_PATCHES; n++) {
        const int i = sr_imax(left / 4 + n % 4, 0), j = sr_imax(top / 4 + n / 4, 0);
        const int there = a->blocks[sr_block_index(a, i / 4, j / 4)].sky >> (j % 4 * 4 + i % 4);
        hidden |= (!(there & 1) && (float)block->patches[n] < star) << n;
    }
    return hidden;
}

/* Point; a point is a block. What is not sky follows the ground's flow, if that explains it. */
SR_INLINE void sr_seed_tracks(SR_CONSTANT sr_seed_tracks_args *a, int column, int row, int z)
{
    SR_GLOBAL const sr_sky_block *block = &a->blocks[sr_block_index(a, column, row)];
    const int x = SR_TRACK_STEP * column + SR_BLOCK - 1, y = SR_TRACK_STEP * row + SR_BLOCK - 1;
    const sr_shift ground = sr_bend(sr_flow_at(&a->flows[SR_GROUND], 0, x, y), &a->pose, x, y);
    sr_track track = sr_track_from(ground, ground);
    track.smooth_patches = (uint16_t)(block->sky & ~sr_hidden_patches(a, block, x, y));
    track.is_settled = !block->keeps_own;
    if (!block->sky && !block->keeps_own) {
        const sr_block_match match = sr_match_under(a, column, row, SR_GROUND);
        track.is_settled =
            match.residual < SR_PLAIN_TEXTURE * match.noise + SR_AGREEMENT * match.texture;
    }
    *sr_track_at(&a->tracks, column, row) = track;
}

/* A node has the sky's flow if any patch in the four squares around it follows that. */
SR_INLINE int sr_flow_of_node(SR_CONSTANT sr_part_layers_args *a, int column, int row)
{
    int sky = 0, own = 0;
    for (int n = 0; n < 16; n++) {
        SR_GLOBAL const sr_sky_block *block =
            &a->blocks[sr_block_index(a, 2 * column - 4 + n % 4, 2 * row - 4 + n / 4)];
        sky |= block->sky;
        own |= block->keeps_own;
    }
    return a->holds_ground ? SR_GROUND : sky ? SR_SKY : own ? SR_OWN_FLOW : SR_GROUND;
}

/* Point; a point is a node. Its square is restless unless one flow serves for all of it. */
SR_INLINE void sr_part_layers(SR_CONSTANT sr_part_layers_args *a, int column, int row, int z)
{
    const int layer = sr_flow_of_node(a, column, row), at = row * a->flows[0].columns + column;
    sr_node node = a->flows[layer].nodes[at];
    node.restless &= layer == SR_OWN_FLOW;
    for (int n = 0; n < 4; n++) {
        SR_GLOBAL const sr_track *track =
            sr_track_at(&a->tracks, 2 * column - 2 + n % 2, 2 * row - 2 + n / 2);
        node.restless |= sr_flow_of_node(a, column + n % 2, row + n / 2) != layer ||
                         (layer == SR_SKY && track->smooth_patches != SR_ALL_PATCHES) ||
                         (layer == SR_GROUND && !track->is_settled);
    }
    a->flows[SR_OWN_FLOW].nodes[at] = node;
}

/* The bends of a layer's flow in one frame, as those that it starts from in another. */
typedef struct {
    sr_grid grid;
    sr_flow flow;
    sr_pose pose;
    int32_t slot; /* in `flow` */
    float pace;   /* by which they are multiplied */
} sr_continue_bends_args;
SR_ASSERT_SIZE(sr_continue_bends_args, 96);

/* Point; a point is a node of the grid. */
SR_INLINE void sr_continue_bends(SR_CONSTANT sr_continue_bends_args *a, int column, int row, int z)
{
    const int x =
        SR_NODE_STEP * sr_iclamp((column - 1) * (1 << a->grid.level), -1, a->flow.columns - 3);
    const int y = SR_NODE_STEP * sr_iclamp((row - 1) * (1 << a->grid.level), -1, a->flow.rows - 3);
    const sr_shift bend = sr_bend(sr_flow_at(&a->flow, a->slot, x, y), &a->pose, x, y);
    const sr_departure departure = {a->pace * bend.x, a->pace * bend.y, 0};
    a->grid.departures[sr_node_index(&a->grid, column, row, 0)] = departure;
}

#endif
