/* Hot, stuck and dead sites. They stay put on the sensor while the scene moves, so they are sought
 * in each site's mean, least value and range over several frames. A drifting star has a range far
 * above its mean. */
#ifndef SR_KERNELS_DEFECTS_H
#define SR_KERNELS_DEFECTS_H

#include "kernels/mosaic.h"

enum { SR_DEFECT_FRAMES = 8 };

/* One bit a site, 32 sites a word. */
typedef struct {
    SR_GLOBAL uint32_t *words;
    int64_t stride;
} sr_defect_map;

typedef struct {
    /* Alike in window; a shorter list repeats a frame. */
    sr_raw frames[SR_DEFECT_FRAMES];
    sr_mosaic mosaic;
    sr_defect_map map;
    sr_defect_map odd; /* sites that may be faulty, for sr_find_regular_defects */
    /* Fewer than three of the frames are alike in exposure, so their range tells nothing. */
    int32_t are_unlike;
    int32_t is_lone; /* there is only one */
} sr_find_defects_args;
SR_ASSERT_SIZE(sr_find_defects_args, 408);

enum { SR_DEFECT_RIM = 9, SR_DEFECT_W = SR_TILE_W + 2 * SR_DEFECT_RIM };

/* A lens spreads even a star over the adjacent sites; a defect is alone. Beside a coloured light
 * they rise far less than it does, but all four by more than their `flutter`. A dark site has a
 * `sign` of -1. */
SR_INLINE bool sr_stands_alone(SR_LOCAL const float *mean, int across, int down, float sign,
                               float excess, float flutter)
{
    const int w = SR_DEFECT_W;
    const float west = sign * (mean[-1] - mean[-1 - across]),
                east = sign * (mean[1] - mean[1 + across]);
    const float north = sign * (mean[-w] - mean[-w - down]),
                south = sign * (mean[w] - mean[w + down]);
    return (west + east + north + south < 0.4f * excess) &
           (sr_min(sr_min(west, east), sr_min(north, south)) < flutter);
}

/* Of the four sites with which sr_stands_alone compares. A small light does not reach them. */
SR_INLINE float sr_spread_beyond(SR_LOCAL const float *mean, int across, int down)
{
    const float west = mean[-1 - across], east = mean[1 + across],
                north = mean[-SR_DEFECT_W - down], south = mean[SR_DEFECT_W + down];
    return sr_max(sr_max(west, east), sr_max(north, south)) -
           sr_min(sr_min(west, east), sr_min(north, south));
}

/* `across` and `down` lead to the nearest like sites. Values are counts above black. */
SR_INLINE bool sr_is_defect(SR_LOCAL const float *mean, SR_LOCAL const float *range,
                            SR_LOCAL const float *low, int across, int down, float full,
                            bool are_unlike, bool is_lone)
{
    float least = 1e9f, greatest = -1e9f, around = 0, flutter = 0, least_low = 1e9f,
          greatest_low = -1e9f;
    float calmest =
        sr_min(sr_min(range[-1], range[1]), sr_min(range[-SR_DEFECT_W], range[SR_DEFECT_W]));
    SR_UNROLL
    for (int k = 0; k < 8; k++) {
        const int n = k < 4 ? k : k + 1, like = (n % 3 - 1) * across + (n / 3 - 1) * down;
        least = sr_min(least, mean[like]);
        greatest = sr_max(greatest, mean[like]);
        least_low = sr_min(least_low, low[like]);
        greatest_low = sr_max(greatest_low, low[like]);
        around += mean[like] / 8;
        flutter += range[like] / 8;
        calmest = sr_min(calmest, range[like]);
    }
    const float excess = mean[0] - greatest, lack = least - mean[0], spread = greatest - least;
    flutter = are_unlike ? spread : flutter;
    const float margin = 0.4f * flutter + 2, own_range = are_unlike ? 0 : range[0];
    const float beyond = sr_min(3 * sr_spread_beyond(mean, across, down), spread);
    const bool alone = sr_stands_alone(mean, across, down, 1, excess + flutter,
                                       are_unlike ? 0.4f * beyond + 2 : margin);
    const bool hot = (excess > (flutter >= spread ? 1.0f : 2.0f) * spread + margin) &
                     (own_range < 2 * flutter + excess) & alone;
    /* Where a busy scene passes by, every sound site is dark at some time. */
    const float low_excess = low[0] - greatest_low;
    const bool never_dark = (low_excess > greatest_low - least_low + margin) &
                            (low_excess < 4 * flutter) &
                            sr_stands_alone(low, across, down, 1, low_excess, margin);
    const bool dead = (mean[0] < 0.25f * least) & (mean[0] < 0.05f * around) &
                      (lack > 2 * own_range + 2) & (own_range < 0.4f * flutter + 0.1f * lack) &
                      sr_stands_alone(mean, across, down, -1, 2.5f * lack, margin);
    const bool stuck = (range[0] <= 2) & (calmest > 8 * (range[0] + 1)) &
                       ((mean[0] < full) | ((excess > 0) & alone));
    /* No second frame tells a fault from detail, so it must be glaring. */
    const bool glaring = (excess > sr_max(greatest, 1.5f * spread)) | (lack > spread);
    return ((hot | dead) & (glaring | !is_lone)) | ((never_dark | stuck) & !are_unlike);
}

/* Cameras take the sharp peak of a glint for a hot pixel, and put the highest like site's value in
 * its place. That leaves a hole in a frame: all four adjacent sites stand far above their
 * surroundings, and this one does not. `likes` lead to the nearest like sites, as `steps` do to the
 * adjacent ones. */
SR_INLINE bool sr_is_erased_peak(SR_GLOBAL const uint16_t *at, const int steps[4],
                                 const int likes[4], int black, int least_rise)
{
    int rise = 0, highest = 0, margin = INT32_MAX;
    SR_UNROLL
    for (int k = 0; k < 4; k++) {
        const int adjacent = at[steps[k]] - black,
                  outer = sr_imax(at[steps[k] + likes[k]] - black, 0);
        margin = sr_imin(margin, 4 * adjacent - 7 * outer);
        rise += adjacent - outer;
        highest = sr_imax(highest, at[likes[k]]);
    }
    return (margin > 0) & (at[0] <= highest) & (64 * (highest - at[0]) <= highest - black) &
           (rise > least_rise);
}

/* The rise that an erased peak must have at a site, or INT32_MAX where the extremes over the frames
 * rule one out. */
SR_INLINE int sr_least_rise(SR_LOCAL const float *range, SR_LOCAL const float *low, int rim_x,
                            int rim_y)
{
    float calmest = 1e9f, margin = 1e9f, rise = 0;
    SR_UNROLL
    for (int k = 0; k < 4; k++) {
        const int step = (k % 2 ? 1 : -1) * (k < 2 ? 1 : SR_DEFECT_W),
                  outer = step * (k < 2 ? rim_x : rim_y);
        const float highest = low[step] + range[step] + 1; /* a black level may have a fraction */
        calmest = sr_min(calmest, range[outer]);
        margin = sr_min(margin, 4 * highest - 7 * low[outer]);
        rise += highest - low[outer];
    }
    const int least = 5 * (int)calmest;
    const bool possible = (margin > 0) & (rise > (float)least);
    return possible ? least : INT32_MAX;
}

/* Of `count` sites, up to SR_LANES, from `offset` in the frames on. */
SR_INLINE void sr_find_peaks_in_run(SR_CONSTANT sr_find_defects_args *a, int offset, int count,
                                    SR_LOCAL const int *least_rises, SR_LOCAL int *found)
{
    const int across = a->mosaic.period_x, down = a->mosaic.period_y, stride = a->frames[0].stride;
    const int steps[4] = {-1, 1, -stride, stride},
              likes[4] = {-across, across, -down * stride, down * stride};
    int lowest = INT32_MAX;
    for (int lane = 0; lane < sr_imin(count, SR_LANES); lane++)
        lowest = sr_imin(lowest, least_rises[lane]);
    SR_KEEP_ROLLED
    for (int f = 0; f < (lowest < INT32_MAX ? SR_DEFECT_FRAMES : 0); f++) {
        SR_GLOBAL const uint16_t *samples = a->frames[f].samples + offset;
        const int black = (int)a->frames[f].black;
        SR_VECTORIZE
        for (int lane = 0; lane < sr_imin(count, SR_LANES); lane++)
            found[lane] |=
                sr_is_erased_peak(samples + lane, steps, likes, black, least_rises[lane]);
    }
}

/* Marks the tile's erased peaks, but for those at the edge of what is at hand. */
SR_INLINE void sr_find_erased_peaks(SR_CONSTANT sr_find_defects_args *a, sr_tile tile,
                                    SR_LOCAL const float *ranges, SR_LOCAL const float *lows,
                                    SR_LOCAL int rises[SR_TILE_H][SR_TILE_W],
                                    SR_LOCAL int found[SR_TILE_H][SR_TILE_W])
{
    SR_CONSTANT sr_raw *first = &a->frames[0];
    const int rim_x = a->mosaic.period_x + 1, rim_y = a->mosaic.period_y + 1;
    const int left = sr_imax(rim_x - tile.x, 0), top = sr_imax(first->top + rim_y - tile.y, 0);
    const int right = sr_imin(a->mosaic.width - rim_x - tile.x, tile.width);
    const int bottom = sr_imin(first->bottom - rim_y - tile.y, tile.height);
    SR_EACH (i, j, tile, 0, 0) {
        const int n = (j + rim_y) * SR_DEFECT_W + i + rim_x;
        const int least = sr_least_rise(ranges + n, lows + n, rim_x, rim_y);
        rises[j][i] = a->are_unlike ? INT32_MAX : least;
    }
    SR_BARRIER();
    SR_EACH_ROW (row, bottom - top)
        SR_EACH_COLUMN (run, (right - left + SR_LANES - 1) / SR_LANES) {
            const int i = left + run * SR_LANES, j = top + row;
            sr_find_peaks_in_run(a, (tile.y + j - first->top) * first->stride + tile.x + i,
                                 right - i, &rises[j][i], &found[j][i]);
        }
}

/* Much darker or brighter than the like sites above and below, and more so than the sites beside it
 * are, which a line in the scene would change too. */
SR_INLINE bool sr_is_odd(SR_LOCAL const float *mean, int down)
{
    const float low = sr_min(mean[-down], mean[down]), high = sr_max(mean[-down], mean[down]);
    const float own = 2 * mean[0], own_around = low + high, beside = mean[-1] + mean[1];
    const float beside_around =
        (mean[-1 - down] + mean[1 - down] + mean[-1 + down] + mean[1 + down]) / 2;
    const float found = own * beside_around, expected = own_around * beside, ratio = 0.85f;
    return ((mean[0] < ratio * low) & (found < ratio * expected)) |
           ((ratio * mean[0] > high) & (ratio * found > expected));
}

/* Beyond the frame's edge, the second like site inside, so that no site is its own neighbour; or
 * the first, where the second is not within [low, high), the part that is at hand. */
SR_INLINE int sr_mirror(int position, int low, int high, int period, float inverse)
{
    const int first = sr_fold(position, low, high, period, inverse);
    const int second = first + (position < low ? period : position >= high ? -period : 0);
    return second >= low && second < high ? second : first;
}

/* Tile; a point is a site. */
SR_INLINE void sr_find_defects(SR_CONSTANT sr_find_defects_args *a, sr_tile tile)
{
    enum { W = SR_DEFECT_W, H = SR_TILE_H + 2 * SR_DEFECT_RIM };
    SR_SHARED float means[H * W], ranges[H * W], lows[H * W];
    SR_SHARED int rises[SR_TILE_H][SR_TILE_W], found[SR_TILE_H][SR_TILE_W];
    SR_CONSTANT sr_mosaic *m = &a->mosaic;
    SR_CONSTANT sr_raw *first = &a->frames[0];
    const int rim_x = m->period_x + 1, rim_y = m->period_y + 1;
    const int before = sr_imin(rim_x, tile.x),
              after = sr_imin(rim_x, m->width - tile.x - tile.width);
    SR_EACH_ROW (j, tile.height + 2 * rim_y) {
        const int y =
            sr_mirror(tile.y + j - rim_y, first->top, first->bottom, m->period_y, m->inverse_y);
        const int offset = (y - first->top) * first->stride + tile.x - before;
        SR_EACH_COLUMN (i, before + tile.width + after) {
            float sum = 0, least = 1e9f, greatest = -1e9f;
            SR_UNROLL
            for (int f = 0; f < SR_DEFECT_FRAMES; f++) {
                const float counts = (float)a->frames[f].samples[offset + i] - a->frames[f].black;
                sum += counts;
                least = sr_min(least, counts);
                greatest = sr_max(greatest, counts);
            }
            means[j * W + rim_x - before + i] = sum / SR_DEFECT_FRAMES;
            ranges[j * W + rim_x - before + i] = greatest - least;
            lows[j * W + rim_x - before + i] = least;
        }
    }
    SR_BARRIER();
    SR_EACH_ROW (j, tile.height + 2 * rim_y) /* beyond the frame's sides, the like sites inside */
        SR_EACH_COLUMN (n, 2 * rim_x - before - after) {
            const int i = n < rim_x - before ? n : n + before + tile.width + after;
            const int x = sr_mirror(tile.x + i - rim_x, tile.x - before,
                                    tile.x + tile.width + after, m->period_x, m->inverse_x);
            means[j * W + i] = means[j * W + x - tile.x + rim_x];
            ranges[j * W + i] = ranges[j * W + x - tile.x + rim_x];
            lows[j * W + i] = lows[j * W + x - tile.x + rim_x];
        }
    SR_BARRIER();
    const float full = 0.98f * (first->white - first->black);
    SR_LOCAL const float *unclipped = a->are_unlike ? lows : means;
    SR_EACH (i, j, tile, 0, 0) {
        const int n = (j + rim_y) * W + i + rim_x;
        const int down = m->period_y * W;
        found[j][i] = sr_is_defect(&means[n], &ranges[n], &lows[n], m->period_x, down, full,
                                   a->are_unlike, a->is_lone) |
                      sr_is_odd(&unclipped[n], down) << 1;
    }
    SR_BARRIER();
    sr_find_erased_peaks(a, tile, ranges, lows, rises, found);
    SR_BARRIER();
    SR_GRID (word, j, (tile.width + 31) / 32, tile.height, SR_TILE_W / 32, SR_TILE_H) {
        uint32_t faulty = 0, odd = 0;
        for (int bit = 0; bit < sr_imin(32, tile.width - 32 * word); bit++) {
            faulty |= (uint32_t)(found[j][32 * word + bit] & 1) << bit;
            odd |= (uint32_t)(found[j][32 * word + bit] >> 1) << bit;
        }
        a->map.words[(tile.y + j) * a->map.stride + tile.x / 32 + word] = faulty;
        a->odd.words[(tile.y + j) * a->odd.stride + tile.x / 32 + word] = odd;
    }
}

typedef struct {
    sr_defect_map map, odd;
    int32_t width, height;
} sr_find_regular_defects_args;
SR_ASSERT_SIZE(sr_find_regular_defects_args, 40);

enum { SR_PATTERN_WORDS = 6 };

SR_INLINE int sr_odd_sites_in(SR_CONSTANT sr_find_regular_defects_args *a, int row,
                              const uint32_t pattern[SR_PATTERN_WORDS])
{
    int count = 0;
    for (int word = 0; row >= 0 && row < a->height && word < (a->width + 31) / 32; word++)
        count += __builtin_popcount(a->odd.words[row * a->odd.stride + word] &
                                    pattern[word % SR_PATTERN_WORDS]);
    return count;
}

/* A sensor's pattern comes again in evenly spaced rows; that of a railing or an awning does not. */
SR_INLINE bool sr_recurs_down(SR_CONSTANT sr_find_regular_defects_args *a, int row,
                              const uint32_t pattern[SR_PATTERN_WORDS])
{
    enum { CLOSEST = 8, FURTHEST = 64, ROWS = 4 };
    const int least = sr_odd_sites_in(a, row, pattern) / 2;
    for (int apart = CLOSEST; apart <= FURTHEST; apart++) {
        int rows = 1;
        for (int step = -apart; step <= apart; step += 2 * apart)
            for (int y = row + step; rows < ROWS && sr_odd_sites_in(a, y, pattern) > least;
                 y += step)
                rows++;
        if (rows == ROWS)
            return true;
    }
    return false;
}

/* Point; x counts rows. Sites that are masked for autofocus are too mildly wrong to be told one by
 * one, but they recur along their row: where most sites of a period and phase are odd, all are
 * faulty. The periods are the divisors of SPAN. */
SR_INLINE void sr_find_regular_defects(SR_CONSTANT sr_find_regular_defects_args *a, int row, int y,
                                       int z)
{
    enum { WORDS = SR_PATTERN_WORDS, SPAN = 32 * WORDS, FEWEST_SITES = 16 };
    const int words = (a->width + 31) / 32;
    SR_GLOBAL const uint32_t *odd = a->odd.words + row * a->odd.stride;
    int total = 0;
    SR_UNROLL_ON_GPU
    for (int word = 0; word < words; word++)
        total += __builtin_popcount(odd[word]);
    if (total <= FEWEST_SITES / 2)
        return;
    int counts[SPAN] = {0}, fullest = 0;
    for (int word = 0; word < words; word++)
        for (uint32_t bits = odd[word]; bits; bits &= bits - 1)
            fullest = sr_imax(fullest, ++counts[word % WORDS * 32 + __builtin_ctz(bits)]);
    if (2 * SPAN * fullest <= a->width) /* then no period can have most */
        return;
    uint32_t faulty[WORDS] = {0};
    bool found = false;
    for (int periods = 1; periods <= SPAN / 2; periods++) {
        const int period = SPAN / periods;
        if (period * periods != SPAN || period > a->width / FEWEST_SITES)
            continue;
        const float sites = (float)a->width / (float)period, most = sites / 2 + sr_sqrt(sites);
        for (int phase = 0; (float)total > most && phase < period; phase++) {
            int count = 0;
            for (int x = phase; x < SPAN; x += period)
                count += counts[x];
            found |= (float)count > most;
            for (int x = phase; x < SPAN && (float)count > most; x += period)
                faulty[x / 32] |= 1u << x % 32;
        }
    }
    if (!found || !sr_recurs_down(a, row, faulty))
        return;
    SR_GLOBAL uint32_t *map = a->map.words + row * a->map.stride;
    for (int word = 0; word < words; word++)
        map[word] |= faulty[word % WORDS];
}

typedef struct {
    sr_raw frame;
    sr_mosaic mosaic;
    sr_defect_map map;
} sr_mend_args;
SR_ASSERT_SIZE(sr_mend_args, 104);

/* Counts above black; -1 where the site is faulty or not at hand. */
SR_INLINE float sr_sound_count(SR_CONSTANT sr_mend_args *a, int x, int y)
{
    SR_CONSTANT sr_raw *raw = &a->frame;
    const bool sound = x >= raw->left && x < raw->right && y >= raw->top && y < raw->bottom &&
                       !(a->map.words[y * a->map.stride + x / 32] >> (x % 32) & 1);
    return sound ? sr_max((float)raw->samples[sr_site(raw, &a->mosaic, x, y, 0)] - raw->black, 0)
                 : -1;
}

/* Where a light lies on the site in this frame, the like sites would leave a hole, so the site
 * stays: if the light rings it, or it shares that with a like site. If the camera erased it, it
 * gets the rise of the adjacent ones over the three like sites that the light does not reach. */
SR_INLINE bool sr_mend_glint(SR_CONSTANT sr_mend_args *a, int x, int y, SR_GLOBAL uint16_t *sample)
{
    float adjacent = 0, outer = 0, highest = 0, likes = 0, sound = 0;
    bool is_ringed = true;
    for (int k = 0; k < 4; k++) {
        const int dx = k < 2 ? 2 * k - 1 : 0, dy = k < 2 ? 0 : 2 * k - 5;
        const int like_x = x + dx * a->mosaic.period_x, like_y = y + dy * a->mosaic.period_y;
        const float near = sr_sound_count(a, x + dx, y + dy),
                    far = sr_sound_count(a, like_x + dx, like_y + dy),
                    like = sr_max(sr_sound_count(a, like_x, like_y), 0);
        highest = sr_max(highest, like);
        likes += like;
        if (near < 0 || far < 0)
            continue;
        is_ringed &= 4 * near > 7 * far;
        adjacent += near;
        outer += far;
        sound++;
    }
    if (4 * adjacent <= 7 * outer)
        return false;
    const float own = (float)*sample - a->frame.black;
    const float risen = (likes - highest) / 3 * adjacent / (outer + 1);
    if (sr_abs(own - highest) <= highest / 64 + 1 && risen > own)
        *sample = (uint16_t)sr_min(a->frame.black + sr_min(risen, own + adjacent), a->frame.white);
    /* A glint that wanders over several sites leaves few of them sound. */
    return (is_ringed && sr_max(4 * adjacent / sound, highest) > own / 2) ||
           sr_abs(own - highest) < highest / 4;
}

/* The mean of the opposite pair of sound like sites that agree best. */
SR_INLINE void sr_mend_site(SR_CONSTANT sr_mend_args *a, SR_CONSTANT sr_raw *raw, int x, int y)
{
    SR_CONSTANT sr_mosaic *m = &a->mosaic;
    SR_GLOBAL uint16_t *sample = &raw->samples[sr_site(raw, m, x, y, 0)];
    float least_gap = 1e9f;
    for (int line = sr_mend_glint(a, x, y, sample) ? 4 : 0; line < 4; line++) {
        const int dx = (line != 1) * m->period_x, dy = (line == 3 ? -1 : line > 0) * m->period_y;
        const float one = sr_sound_count(a, x - dx, y - dy),
                    other = sr_sound_count(a, x + dx, y + dy);
        if (one >= 0 && other >= 0 && sr_abs(one - other) < least_gap) {
            least_gap = sr_abs(one - other);
            *sample = (uint16_t)(raw->black + (one + other) / 2);
        }
    }
}

/* Point; a point is a word of the map. Mends in place. */
SR_INLINE void sr_mend(SR_CONSTANT sr_mend_args *a, int word, int y, int z)
{
    SR_CONSTANT sr_raw *raw = &a->frame;
    for (uint32_t bits = a->map.words[y * a->map.stride + word]; bits; bits &= bits - 1) {
        const int x = 32 * word + __builtin_ctz(bits);
        if (x >= raw->left && x < raw->right)
            sr_mend_site(a, raw, x, y);
    }
}

#endif
