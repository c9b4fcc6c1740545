/* Hot, stuck and dead sites. They stay put on the sensor while the scene moves, so they are sought
 * in each site's least and greatest value over several frames, where a drifting star leaves nothing.
 */
#ifndef SR_KERNELS_DEFECTS_H
#define SR_KERNELS_DEFECTS_H

#include "kernels/mosaic.h"

enum { SR_DEFECT_FRAMES = 8 };

/* One bit a site, 32 sites a word. */
typedef struct {
    uint32_t *words;
    int64_t stride;
} sr_defect_map;

typedef struct {
    sr_raw frames[SR_DEFECT_FRAMES]; /* alike in exposure; a shorter list repeats a frame */
    sr_mosaic mosaic;
    sr_defect_map map;
} sr_find_defects_args;
SR_ASSERT_SIZE(sr_find_defects_args, 384);

/* In counts above black. */
typedef struct {
    float least, greatest;
} sr_extremes;

SR_INLINE sr_extremes sr_extremes_at(const sr_find_defects_args *a, int x, int y)
{
    sr_extremes over_time = {1e9f, -1e9f};
    for (int f = 0; f < SR_DEFECT_FRAMES; f++) {
        int color;
        const float counts =
            sr_folded_sample(&a->frames[f], &a->mosaic, x, y, 0, &color) - a->frames[f].black;
        over_time.least = sr_min(over_time.least, counts);
        over_time.greatest = sr_max(over_time.greatest, counts);
    }
    return over_time;
}

/* A lens spreads even a star over the adjacent sites, whatever their colour; a defect is alone. */
SR_INLINE bool sr_stands_alone(const sr_find_defects_args *a, int x, int y, float excess)
{
    float rise = 0;
    for (int side = 0; side < 4; side++) {
        const int dx = (side == 0) - (side == 1), dy = (side == 2) - (side == 3);
        const int far_x = dx * (1 + a->mosaic.period_x), far_y = dy * (1 + a->mosaic.period_y);
        rise += sr_extremes_at(a, x + dx, y + dy).least -
                sr_extremes_at(a, x + far_x, y + far_y).least;
    }
    return rise < 0.4f * excess;
}

SR_INLINE bool sr_is_defect(const sr_find_defects_args *a, int x, int y)
{
    const sr_extremes site = sr_extremes_at(a, x, y);
    sr_extremes lows = {1e9f, -1e9f}, highs = lows;
    float flutter = 0; /* of the like sites around: their mean range over time */
    for (int n = 0; n < 9; n++) {
        if (n == 4)
            continue;
        const sr_extremes like = sr_extremes_at(a, x + (n % 3 - 1) * a->mosaic.period_x,
                                                y + (n / 3 - 1) * a->mosaic.period_y);
        lows.least = sr_min(lows.least, like.least);
        lows.greatest = sr_max(lows.greatest, like.least);
        highs.least = sr_min(highs.least, like.greatest);
        highs.greatest = sr_max(highs.greatest, like.greatest);
        flutter += (like.greatest - like.least) / 8;
    }
    const bool stuck = site.greatest - site.least < 0.05f * flutter;
    const float excess = site.least - lows.greatest, lack = highs.least - site.greatest;
    if (excess > (stuck ? 0.5f : 2.0f) * (lows.greatest - lows.least) + flutter)
        return sr_stands_alone(a, x, y, excess);
    if (stuck)
        return site.greatest < 0.25f * highs.least && lack > 0.2f * flutter;
    return site.greatest < 0.25f * highs.least &&
           lack > highs.greatest - highs.least + 2 * flutter;
}

/* Tile; a point is a site. Few sites are a peak or a pit in three frames, so only those are tried. */
SR_INLINE void sr_find_defects(const sr_find_defects_args *a, sr_tile tile)
{
    SR_SHARED int16_t votes[SR_TILE_H][SR_TILE_W];
    const sr_mosaic *m = &a->mosaic;
    const int first = sr_imax(m->period_x - tile.x, 0);
    const int last = sr_imin(m->width - m->period_x - tile.x, tile.width);
    const sr_tile inner = {0, 0, 0, last - first, tile.height};
    SR_EACH (i, j, tile, 0, 0)
        votes[j][i] = 0;
    SR_BARRIER();
    for (int f = 0; f < SR_DEFECT_FRAMES; f += 3) {
        const sr_raw *raw = &a->frames[f];
        SR_EACH (i, j, inner, 0, 0) {
            const int y = tile.y + j;
            const int up = y >= m->period_y ? -m->period_y : m->period_y;
            const int down = y + m->period_y < m->height ? m->period_y : -m->period_y;
            const uint16_t *site =
                raw->samples + (int64_t)(y - raw->top) * raw->stride + tile.x + first + i;
            const uint16_t v = site[0], west = site[-m->period_x], east = site[m->period_x];
            const uint16_t north = site[(int64_t)up * raw->stride];
            const uint16_t south = site[(int64_t)down * raw->stride];
            const int peak = (v > west) & (v > east) & (v > north) & (v > south);
            const int pit = (v < west) & (v < east) & (v < north) & (v < south);
            votes[j][first + i] = (int16_t)(votes[j][first + i] + peak - pit);
        }
    }
    SR_BARRIER();
    SR_EACH (i, j, tile, 0, 0)
        if (votes[j][i] * votes[j][i] == 9 && sr_is_defect(a, tile.x + i, tile.y + j))
            votes[j][i] = INT16_MAX;
    SR_BARRIER();
    SR_GRID(word, j, (tile.width + 31) / 32, tile.height, SR_TILE_W / 32, SR_TILE_H) {
        uint32_t bits = 0;
        for (int bit = 0; bit < sr_imin(32, tile.width - 32 * word); bit++)
            bits |= (uint32_t)(votes[j][32 * word + bit] == INT16_MAX) << bit;
        a->map.words[(tile.y + j) * a->map.stride + tile.x / 32 + word] = bits;
    }
}

typedef struct {
    sr_raw frame;
    sr_mosaic mosaic;
    sr_defect_map map;
} sr_mend_args;
SR_ASSERT_SIZE(sr_mend_args, 104);

/* The mean of the opposite pair of sound like sites that agree best. */
SR_INLINE void sr_mend_site(const sr_mend_args *a, const sr_raw *raw, int x, int y)
{
    const sr_mosaic *m = &a->mosaic;
    float least_gap = 1e9f;
    for (int line = 0; line < 4; line++) {
        const int dx = (line != 1) * m->period_x, dy = (line == 3 ? -1 : line > 0) * m->period_y;
        float ends[2];
        bool sound = true;
        for (int end = 0; end < 2; end++) {
            const int end_x = x + (2 * end - 1) * dx, end_y = y + (2 * end - 1) * dy;
            sound = sound && end_x >= raw->left && end_x < raw->right && end_y >= raw->top &&
                    end_y < raw->bottom &&
                    !(a->map.words[end_y * a->map.stride + end_x / 32] >> (end_x % 32) & 1);
            ends[end] = sound ? (float)raw->samples[sr_site(raw, m, end_x, end_y, 0)] : 0.0f;
        }
        if (sound && sr_abs(ends[0] - ends[1]) < least_gap) {
            least_gap = sr_abs(ends[0] - ends[1]);
            raw->samples[sr_site(raw, m, x, y, 0)] = (uint16_t)((ends[0] + ends[1]) / 2);
        }
    }
}

/* Point; a point is a word of the map. Mends in place. */
SR_INLINE void sr_mend(const sr_mend_args *a, int word, int y, int z)
{
    const sr_raw *raw = &a->frame;
    uint32_t bits = a->map.words[y * a->map.stride + word];
    for (int x = 32 * word; bits; x++, bits >>= 1)
        if (bits & 1 && x >= raw->left && x < raw->right)
            sr_mend_site(a, raw, x, y);
}

#endif
