/* Finds a frame's tracks, coarse to fine. A block tries what its neighbours found, what it found
 * itself in the frame before, and, while it stays unexplained, every whole shift nearby. */
#ifndef SR_KERNELS_SEARCH_H
#define SR_KERNELS_SEARCH_H

#include "kernels/tracks.h"
#include "kernels/variance.h"

typedef struct {
    sr_tracks to;
    /* Of the round before, on this level or the next coarser: its own, and those of the next frame
     * toward the reference. Either may have no blocks. */
    sr_tracks hints[2];
    sr_tracks layers; /* level 0, as sky.h leaves it; may have no blocks */
    sr_pose pose;
    sr_noise noise; /* of the difference of two grey pixels, before the root */
    float pace;     /* a steady motion in this frame, over that in the frame before */
    int32_t index;
} sr_tracked_frame;

typedef struct {
    sr_grey_level reference, frame;
    sr_flow flow;
    sr_tracked_frame frames[SR_BATCH];
    int32_t level, from_level;
    int32_t radius; /* of the whole shifts that are tried, in the level's pixels */
    int32_t round;  /* picks which far blocks are asked */
    int32_t is_last, unused;
} sr_search_args;
SR_ASSERT_SIZE(sr_search_args, 2584);

/* A block's errors are kept for each of its 4 x 4 quads of grey pixels. */
enum { SR_QUADS = SR_BLOCK * SR_BLOCK / 4 };

typedef struct {
    int slot;
    float reference[SR_BLOCK][SR_BLOCK]; /* over the root of the gain */
    sr_shift corner;                     /* where the pose puts it, in the level's pixels */
    float per_pixel;                     /* level pixels to a sensor pixel */
    sr_shift shifts[2];
    float errors[SR_QUADS], second_errors[SR_QUADS];
    float mismatch[SR_QUADS]; /* the errors that anything else would leave */
    float costs[2];           /* of the first, and of the better of both in each quad */
    float margin;             /* by which a cost must be lower to count as better */
} sr_searcher;

/* The frame's block less the reference's. False outside the picture. */
SR_INLINE bool sr_block_gaps(SR_CONSTANT sr_search_args *a, const sr_searcher *s, sr_shift shift,
                             float gaps[SR_BLOCK][SR_BLOCK])
{
    const float x = s->corner.x + shift.x * s->per_pixel, y = s->corner.y + shift.y * s->per_pixel;
    if (!(x >= 0 && y >= 0 && x < (float)(a->frame.width - SR_BLOCK) &&
          y < (float)(a->frame.height - SR_BLOCK)))
        return false;
    const float right = x - (float)(int)x, down = y - (float)(int)y;
    float rows[SR_BLOCK + 1][SR_BLOCK];
    SR_UNROLL
    for (int j = 0; j <= SR_BLOCK; j++) {
        SR_GLOBAL const float *at = sr_grey_row(&a->frame, (int)y + j, s->slot) + (int)x;
        SR_VECTORIZE
        for (int i = 0; i < SR_BLOCK; i++)
            rows[j][i] = sr_mix(sr_abs(at[i]), sr_abs(at[i + 1]), right);
    }
    SR_UNROLL
    for (int j = 0; j < SR_BLOCK; j++) {
        SR_VECTORIZE
        for (int i = 0; i < SR_BLOCK; i++)
            gaps[j][i] = sr_mix(rows[j][i], rows[j + 1][i], down) - s->reference[j][i];
    }
    return true;
}

SR_INLINE float sr_sum_quads(const float v[SR_QUADS])
{
    float parts[4];
    SR_UNROLL
    for (int n = 0; n < 4; n++)
        parts[n] = (v[n] + v[n + 4]) + (v[n + 8] + v[n + 12]);
    return (parts[0] + parts[2]) + (parts[1] + parts[3]);
}

/* Keeps the shift as the first or the second, if it does better than that. */
SR_INLINE void sr_try_track(SR_CONSTANT sr_search_args *a, sr_searcher *s, sr_shift shift)
{
    float gaps[SR_BLOCK][SR_BLOCK], pairs[2 * SR_QUADS], errors[SR_QUADS], either[SR_QUADS];
    if (!sr_block_gaps(a, s, shift, gaps))
        return;
    SR_UNROLL
    for (int j = 0; j < SR_BLOCK / 2; j++) {
        SR_VECTORIZE
        for (int i = 0; i < SR_BLOCK; i++)
            pairs[j * SR_BLOCK + i] = sr_abs(gaps[2 * j][i]) + sr_abs(gaps[2 * j + 1][i]);
    }
    SR_VECTORIZE
    for (int n = 0; n < SR_QUADS; n++) {
        errors[n] = pairs[2 * n] + pairs[2 * n + 1];
        either[n] = sr_min(SR_SECOND_DOUBT * errors[n], s->errors[n]);
    }
    const float alone = sr_sum_quads(errors), together = sr_sum_quads(either);
    if (alone < s->costs[0] - s->margin) {
        SR_VECTORIZE
        for (int n = 0; n < SR_QUADS; n++) {
            either[n] = sr_min(errors[n], SR_SECOND_DOUBT * s->errors[n]);
            s->second_errors[n] = s->errors[n];
            s->errors[n] = errors[n];
        }
        s->shifts[1] = s->shifts[0];
        s->shifts[0] = shift;
        s->costs[0] = alone;
        s->costs[1] = sr_sum_quads(either);
    } else if (together < s->costs[1] - s->margin / 2) {
        SR_VECTORIZE
        for (int n = 0; n < SR_QUADS; n++)
            s->second_errors[n] = errors[n];
        s->shifts[1] = shift;
        s->costs[1] = together;
    }
}

/* The proposals: the smooth flow, both tracks of nine neighbours, of the frame before and of the
 * own block again (a second track is judged beside the final first), and the first of far blocks.
 */
enum {
    SR_NEAR_TRACKS = 2 * 9,
    SR_FAR_TRACKS = 8,
    SR_PROPOSALS = 1 + 2 + SR_NEAR_TRACKS + SR_FAR_TRACKS + 1
};

SR_INLINE bool sr_propose(SR_CONSTANT sr_search_args *a, SR_CONSTANT sr_tracked_frame *f,
                          int column, int row, int n, sr_shift *shift)
{
    const int up = a->from_level - a->level;
    SR_CONSTANT sr_tracks *tracks = &f->hints[n < 2];
    int i = column >> up, j = row >> up, which = 0;
    if (n < 2) {
        which = n;
    } else if (n < 2 + SR_NEAR_TRACKS) {
        const int neighbour = (n + 2) % 9; /* the own block comes first */
        i += neighbour % 3 - 1;
        j += neighbour / 3 - 1;
        which = (n - 2) / 9;
    } else if (n < 2 + SR_NEAR_TRACKS + SR_FAR_TRACKS) {
        const uint32_t lot =
            ((uint32_t)(row * 8191 + column) * 64 + (uint32_t)(n + 32 * a->round)) * 2654435761u;
        const int reach = 2 << n % 4;
        i += (int)(lot >> 12 & 255) % (2 * reach + 1) - reach;
        j += (int)(lot >> 22 & 255) % (2 * reach + 1) - reach;
    } else {
        which = 1;
    }
    if (!tracks->blocks)
        return false;
    SR_GLOBAL const sr_track *track = sr_track_at(tracks, i, j);
    const float unit = (n < 2 ? f->pace : 1.0f) / SR_TRACK_ONE;
    shift->x = unit * (float)track->dx[which];
    shift->y = unit * (float)track->dy[which];
    return true;
}

SR_INLINE bool sr_is_near(sr_shift one, sr_shift other, float distance)
{
    return sr_square(one.x - other.x) + sr_square(one.y - other.y) < distance * distance;
}

/* Neighbours mostly propose the same. `tried` has a bit for each square of half a pixel, by a hash
 * that changes from round to round. */
SR_INLINE bool sr_is_novel(const sr_searcher *s, sr_shift shift, int round, uint32_t tried[2])
{
    const int x = sr_floor(2 * s->per_pixel * shift.x), y = sr_floor(2 * s->per_pixel * shift.y);
    const uint32_t hash = (uint32_t)(x + (97 + 34 * round) * y) * 2654435761u >> 26;
    const uint32_t low = hash < 32 ? 1u << hash : 0, high = hash < 32 ? 0 : 1u << (hash - 32);
    const bool is_novel = !((tried[0] & low) | (tried[1] & high));
    tried[0] |= low;
    tried[1] |= high;
    return is_novel;
}

/* The number of the step is that of a proposal, then of a whole shift, then of a halving step about
 * either track. One loop serves all three, so that the GPU holds one copy of sr_try_track. */
SR_INLINE void sr_run_search(SR_CONSTANT sr_search_args *a, sr_searcher *s, int column, int row,
                             sr_shift smooth, float explained)
{
    enum { HALVINGS = 2 * 2 * 4 };
    const int side = 2 * a->radius + 1, whole = SR_PROPOSALS + side * side;
    sr_shift center = smooth;
    uint32_t tried[2] = {0, 0};
    SR_KEEP_ROLLED
    for (int step = 0; step < whole + HALVINGS; step++) {
        sr_shift shift = smooth;
        if (step >= whole) {
            const int n = step - whole;
            const float length = (n % 8 < 4 ? 0.5f : 0.25f) * (n % 2 ? -1.0f : 1.0f) / s->per_pixel;
            if (n >= 8 && s->costs[1] > s->costs[0] - s->margin)
                break;
            shift = n < 8 ? s->shifts[0] : s->shifts[1];
            shift.x += n % 4 < 2 ? length : 0;
            shift.y += n % 4 < 2 ? 0 : length;
        } else if (step >= SR_PROPOSALS) {
            const int n = step - SR_PROPOSALS, across = n % side - a->radius,
                      down = n / side - a->radius;
            center = n == 0 ? s->shifts[0] : center;
            if (n == 0 && s->costs[1] < explained)
                step = whole - 1;
            shift.x = center.x + (float)across / s->per_pixel;
            shift.y = center.y + (float)down / s->per_pixel;
        } else if ((step > 0 &&
                    !sr_propose(a, &a->frames[s->slot], column, row, step - 1, &shift)) ||
                   !sr_is_novel(s, shift, a->round, tried)) {
            continue;
        }
        const float same = 0.15f / s->per_pixel;
        if (step == 0 ||
            !(sr_is_near(shift, s->shifts[0], same) || sr_is_near(shift, s->shifts[1], same)))
            sr_try_track(a, s, shift);
    }
}

SR_INLINE bool sr_covers_restless(SR_CONSTANT sr_search_args *a, int index, int column, int row)
{
    const int side = SR_TRACK_STEP << a->level;
    bool restless = false;
    for (int y = row * side; y < (row + 1) * side; y += SR_NODE_STEP)
        for (int x = column * side; x < (column + 1) * side; x += SR_NODE_STEP)
            restless |= sr_node_before(&a->flow, index, x, y)->restless != 0;
    return restless;
}

/* Fills in the reference's block. Returns the cost that noise and aliasing explain. */
SR_INLINE float sr_begin_search(SR_CONSTANT sr_search_args *a, sr_searcher *s, int left, int top,
                                float gain)
{
    const float scale = 1 / sr_sqrt(gain);
    float level = 0, slope = 0;
    SR_UNROLL
    for (int j = 0; j < SR_BLOCK; j++) {
        SR_VECTORIZE
        for (int i = 0; i < SR_BLOCK; i++)
            s->reference[j][i] = scale * sr_abs(sr_grey_row(&a->reference, top + j, 0)[left + i]);
    }
    SR_UNROLL
    for (int n = 0; n < SR_QUADS; n++) {
        const float *at = &s->reference[n / 4 * 2][n % 4 * 2];
        const float below = s->reference[n / 4 * 2 + 1][n % 4 * 2];
        level += at[0] / SR_QUADS;
        s->mismatch[n] = 2 * (sr_abs(at[1] - at[0]) + sr_abs(below - at[0]));
        slope += s->mismatch[n];
        s->errors[n] = s->second_errors[n] = 1e3f;
    }
    const float variance = sr_variance(a->frames[s->slot].noise, level * level - SR_GREY_OFFSET);
    const float noise = 0.8f * SR_BLOCK * SR_BLOCK * sr_sqrt(variance) / (2 * level);
    SR_VECTORIZE
    for (int n = 0; n < SR_QUADS; n++)
        s->mismatch[n] = SR_MISMATCH_SLOPE * (s->mismatch[n] + slope / SR_QUADS) / 2 +
                         SR_TRACK_NOISE * noise / SR_QUADS;
    s->costs[0] = s->costs[1] = 1e3f * SR_QUADS;
    s->margin = SR_TRACK_MARGIN * (noise + SR_GREY_ALIAS * slope);
    return SR_TRACK_NOISE * noise + SR_GREY_ALIAS * slope;
}

/* Among so many shifts, one always does best, also where the frame hides the block. A track stands
 * only if it explains a good part of the block. */
SR_INLINE void sr_drop_chance_tracks(sr_searcher *s, sr_shift smooth)
{
    float first[SR_QUADS], second[SR_QUADS];
    SR_VECTORIZE
    for (int n = 0; n < SR_QUADS; n++) {
        first[n] = sr_max(s->mismatch[n] - s->errors[n], 0);
        second[n] = sr_max(s->mismatch[n] - SR_SECOND_DOUBT * s->second_errors[n] - first[n], 0);
    }
    const float all = sr_sum_quads(s->mismatch);
    if (sr_sum_quads(first) < SR_FIRST_EXPLAINS * all)
        s->shifts[0] = smooth;
    if (sr_sum_quads(second) < SR_TRACK_MARGIN * all)
        s->shifts[1] = s->shifts[0];
}

/* Point; a point is a block, and z counts frames. */
SR_INLINE void sr_search(SR_CONSTANT sr_search_args *a, int column, int row, int z)
{
    SR_CONSTANT sr_tracked_frame *f = &a->frames[z];
    const int left = sr_imin(column * SR_BLOCK, a->reference.width - SR_BLOCK);
    const int top = sr_imin(row * SR_BLOCK, a->reference.height - SR_BLOCK), pixel = 2 << a->level;
    const int x = (left + SR_BLOCK / 2) * pixel, y = (top + SR_BLOCK / 2) * pixel;
    const sr_node flow = sr_flow_at(&a->flow, f->index, x, y);
    const sr_shift affine = sr_pose_at(&f->pose, (float)x, (float)y);
    SR_GLOBAL const sr_track *layers =
        f->layers.blocks ? sr_track_at(&f->layers, (column << a->level) + pixel / 4,
                                       (row << a->level) + pixel / 4)
                         : 0;
    if (layers && layers->is_settled) {
        *sr_track_at(&f->to, column, row) = *layers;
        return;
    }
    const sr_shift smooth = sr_bend(flow, &f->pose, x, y);
    sr_searcher s;
    s.slot = z;
    s.shifts[0] = s.shifts[1] = smooth;
    if (sr_covers_restless(a, f->index, column, row)) {
        s.per_pixel = 1 / (float)pixel;
        s.corner.x = (float)left + affine.x * s.per_pixel;
        s.corner.y = (float)top + affine.y * s.per_pixel;
        sr_run_search(a, &s, column, row, smooth, sr_begin_search(a, &s, left, top, flow.gain));
        if (a->is_last)
            sr_drop_chance_tracks(&s, smooth);
    }
    SR_UNROLL
    for (int k = 0; k < 2; k++)
        s.shifts[k] = sr_is_near(s.shifts[k], smooth, SR_TRACK_REACH) ? s.shifts[k] : smooth;
    *sr_track_at(&f->to, column, row) = sr_track_from(s.shifts[0], s.shifts[1]);
}

typedef sr_search_args sr_note_reach_args;

/* Point; a point is a node. Notes how far the tracks that its patches may take, those of level 0 in
 * `to`, depart from the smooth flow. */
SR_INLINE void sr_note_reach(SR_CONSTANT sr_search_args *a, int column, int row, int z)
{
    SR_CONSTANT sr_tracked_frame *f = &a->frames[z];
    SR_GLOBAL sr_node *node =
        &a->flow.nodes[((int64_t)f->index * a->flow.rows + row) * a->flow.columns + column];
    const sr_shift smooth =
        sr_bend(*node, &f->pose, SR_NODE_STEP * (column - 1), SR_NODE_STEP * (row - 1));
    float reach = 0;
    for (int n = 0; n < 2 * 16 && node->restless; n++) {
        SR_GLOBAL const sr_track *track =
            sr_track_at(&f->to, 2 * column - 3 + n % 4, 2 * row - 3 + n / 4 % 4);
        const sr_shift shift = sr_shift_of(track, n / 16);
        reach = sr_max(reach, sr_max(sr_abs(shift.x - smooth.x), sr_abs(shift.y - smooth.y)));
    }
    node->restless = node->restless ? 1 + (int)reach : 0;
}

#endif
