/* One Chebyshev step toward the picture that explains the cells and suits the prior. Its
 * coefficients are fixed, so a pixel depends only on its neighbourhood, and regions equal the
 * whole.
 *
 * Each row passes through four steps, which trail one another down the strip:
 *   average  the means of 2 x 2 pixels, as a sensor's site would see them
 *   pull     how far each cell's measurement is from those, handed back to the means it read
 *   push     the forces of a cell, its pull and its prior, on its four pixels
 *   move     each pixel by its force over its stiffness
 */
#ifndef SR_KERNELS_SWEEP_H
#define SR_KERNELS_SWEEP_H

#include "kernels/bound.h"
#include "kernels/prior.h"

enum { SR_SWEEP_REACH = 3 };

typedef struct {
    sr_planes cells, prior, bounds;
    sr_planes roots;
    sr_planes previous; /* replaced by the next picture */
    float pedestal, least_root;
    float momentum, step;
    float suspicion; /* one over the chi-squared at which a cell counts half; 0 trusts all */
    int32_t unused;
} sr_sweep_args;
SR_ASSERT_SIZE(sr_sweep_args, 104);

/* A force for each colour, and the prior's stiffness for brightness and for colour differences. */
enum { SR_BRIGHT = 3, SR_TINTED, SR_PUSHES };

/* What columns pass to their neighbours. Column i is at [i + 1]. */
typedef struct {
    float means[4][3][SR_STRIP_COLUMNS + 16]; /* [row % 4][colour] */
    float pull_east[3][SR_STRIP_COLUMNS + 16], pull_west[3][SR_STRIP_COLUMNS + 16];
    float push_east[SR_PUSHES][SR_STRIP_COLUMNS + 16];
} sr_sweep_shared;

/* What a column keeps: of the row in hand, and toward the next one or two. */
typedef struct {
    float squares[3][SR_OWN];
    float pull[3][SR_OWN], next_pull[3][SR_OWN], last_pull[3][SR_OWN];
    float next_east[3][SR_OWN], next_west[3][SR_OWN], cross[3][SR_OWN];
    float push[SR_PUSHES][SR_OWN], next_push[SR_PUSHES][SR_OWN], next_push_east[3][SR_OWN];
} sr_sweep_own;

/* Reads the pixels of row y, and completes the means of row y - 1. */
SR_INLINE void sr_sweep_average(const sr_sweep_args *a, int x, int y, int color, int i,
                                sr_sweep_shared *shared, sr_sweep_own *own)
{
    const float *at = sr_at(&a->roots, x, y, color);
    const float squares = (at[0] * at[0] + at[1] * at[1]) / 4;
    shared->means[(y - 1) & 3][color][i + 1] = squares + own->squares[color][SR_MINE(i)];
    own->squares[color][SR_MINE(i)] = squares - a->pedestal;
}

/* Reads the cells of row y, and completes the pull on the means of row y - 1. */
SR_INLINE void sr_sweep_pull(const sr_sweep_args *a, int x, int y, int color, int i,
                             sr_sweep_shared *shared, sr_sweep_own *own)
{
    const float *north = &shared->means[(y - 1) & 3][color][i + 1];
    const float *here = &shared->means[y & 3][color][i + 1];
    const float *south = &shared->means[(y + 1) & 3][color][i + 1];
    const sr_centroid c = sr_decode_centroid(*sr_at(&a->cells, x, y, SR_CELL_CODE + color));
    const sr_taps across = sr_taps_at(c.dx), down = sr_taps_at(c.dy);
    /* The means at the centroid: a parabola along each axis, plus the mixed term dx * dy * m_xy. */
    const float center = across.at + down.at - 1, corner = sr_square(SR_TAP_SLOPE) * c.dx * c.dy;
    const float seen = center * here[0] + across.before * here[-1] + across.after * here[1] +
                       down.before * north[0] + down.after * south[0] +
                       corner * ((north[-1] + south[1]) - (north[1] + south[-1]));
    const float gap = *sr_at(&a->cells, x, y, SR_CELL_MEAN + color) - seen;
    /* The slope of Cauchy's loss, log(1 + suspicion * weight * gap^2) / (2 * suspicion). */
    const float force = c.weight * gap / (1 + a->suspicion * c.weight * gap * gap);

    /* The transpose of `seen`: each of the nine means gets the force times the weight that it was
     * read with. Those of this column are summed in `pull` (row y - 1), `next_pull` (y) and
     * `last_pull` (y + 1); those of the columns beside it likewise, and are handed over once their
     * row is complete. `cross` is the share of the four diagonal neighbours. */
    const int me = SR_MINE(i);
    const float cross = force * corner, cross_above = own->cross[color][me];
    own->pull[color][me] = own->next_pull[color][me] + force * down.before;
    own->next_pull[color][me] = own->last_pull[color][me] + force * center;
    own->last_pull[color][me] = force * down.after;
    shared->pull_east[color][i + 1] = own->next_east[color][me] - cross;
    shared->pull_west[color][i + 1] = own->next_west[color][me] + cross;
    own->next_east[color][me] = force * across.after + cross_above;
    own->next_west[color][me] = force * across.before - cross_above;
    own->cross[color][me] = cross;
}

/* Reads the prior of row y, and completes the forces on the pixels of row y. */
SR_INLINE void sr_sweep_push(const sr_sweep_args *a, int x, int y, int i, sr_sweep_shared *shared,
                             sr_sweep_own *own)
{
    const sr_prior p = sr_load_prior(&a->prior, x, y);
    sr_quartet q;
    sr_load_quartet(&a->roots, x, y, &q);
    const int me = SR_MINE(i);
    const float along = sr_square(p.along[0]) + sr_square(p.along[1]);
    const float twist_weight = sr_twist_weight(p.across, along);
    const float mixed = p.along[0] * p.along[1] / 2;
    const float by_falling = (p.across + sr_square(p.along[0])) / 2;
    const float by_rising = (p.across + sr_square(p.along[1])) / 2;
    const float common = (1 - p.chroma) / 3;
    const float falling_common = common * sr_sum_of_colors(q.falling);
    const float rising_common = common * sr_sum_of_colors(q.rising);
    const float twist_common = common * sr_sum_of_colors(q.twist);
    SR_UNROLL
    for (int color = 0; color < 3; color++) {
        const float falling = p.chroma * q.falling[color] + falling_common;
        const float rising = p.chroma * q.rising[color] + rising_common;
        const float twist = twist_weight / 4 * (p.chroma * q.twist[color] + twist_common);
        const float fall = by_falling * falling + mixed * rising;
        const float rise = by_rising * rising + mixed * falling;
        const float pull =
            (own->pull[color][me] + shared->pull_east[color][i] + shared->pull_west[color][i + 2]) /
            2;
        const float *corners = q.corners[color];
        own->push[color][me] = own->next_push[color][me] + pull * corners[0] + (fall - twist);
        shared->push_east[color][i + 1] =
            own->next_push_east[color][me] + pull * corners[1] + (twist - rise);
        own->next_push[color][me] = pull * corners[2] + (twist + rise);
        own->next_push_east[color][me] = pull * corners[3] - (fall + twist);
    }
    const float stiffest = sr_max(p.across + along, twist_weight);
    SR_UNROLL
    for (int k = SR_BRIGHT; k <= SR_TINTED; k++) {
        const float stiffness = k == SR_BRIGHT ? stiffest : stiffest * p.chroma;
        shared->push_east[k][i + 1] = own->push[k][me] = own->next_push[k][me] + stiffness;
        own->next_push[k][me] = stiffness;
    }
}

/* The block is a diagonal plus a multiple of all ones, so Sherman-Morrison divides by it. The
 * cells' part is taken anew in each sweep because it grows with the root. A root changes by half at
 * most, since its square is far from linear beyond that. */
SR_INLINE void sr_sweep_move(const sr_sweep_args *a, int x, int y, int i,
                             const sr_sweep_shared *shared, const sr_sweep_own *own)
{
    float sums[SR_PUSHES], roots[3], yields[3], moves[3];
    SR_UNROLL
    for (int k = 0; k < SR_PUSHES; k++)
        sums[k] = own->push[k][SR_MINE(i)] + shared->push_east[k][i];
    const float bounds = *sr_at(&a->bounds, x, y, 0);
    SR_UNROLL
    for (int color = 0; color < 3; color++) {
        roots[color] = *sr_at(&a->roots, x, y, color);
        yields[color] =
            1 / (sums[SR_TINTED] + 4 * sr_square(roots[color]) * sr_decode_bound(bounds, color));
        moves[color] = yields[color] * sums[color];
    }
    const float coupling = (sums[SR_BRIGHT] - sums[SR_TINTED]) / 3;
    const float shared_force =
        coupling * sr_sum_of_colors(moves) / (1 + coupling * sr_sum_of_colors(yields));
    SR_UNROLL
    for (int color = 0; color < 3; color++) {
        const float root = roots[color];
        float *previous = sr_at(&a->previous, x, y, color);
        const float next = root + a->momentum * (root - *previous) +
                           a->step * (moves[color] - yields[color] * shared_force);
        *previous = sr_clamp(next, sr_max(root / 2, a->least_root), 1.5f * root);
    }
}

/* Strip; a point is a pixel. */
SR_INLINE void sr_sweep(const sr_sweep_args *a, sr_tile strip)
{
    SR_SHARED sr_sweep_shared shared;
    sr_sweep_own own;
    __builtin_memset(&own, 0, sizeof own);
    const int left = strip.x - SR_STRIP_RIM, count = strip.width + 2 * SR_STRIP_RIM;
    for (int y = strip.y - 3; y < strip.y + strip.height + 3; y++) {
        sr_prefetch(sr_at(&a->cells, left, y - 1, 0), a->cells.plane, SR_CELL_PLANES, count);
        SR_UNROLL
        for (int color = 0; color < 3; color++)
            SR_ACROSS (i, count)
                sr_sweep_average(a, left + i, y, color, i, &shared, &own);
        if (y < strip.y)
            continue;
        SR_BARRIER();
        sr_prefetch(sr_at(&a->prior, left, y - 2, 0), a->prior.plane, SR_PRIOR_PLANES, count);
        sr_prefetch(sr_at(&a->bounds, left, y - 2, 0), 0, 1, count);
        SR_UNROLL
        for (int color = 0; color < 3; color++)
            SR_ACROSS (i, count)
                sr_sweep_pull(a, left + i, y - 2, color, i, &shared, &own);
        SR_BARRIER();
        sr_prefetch(sr_at(&a->previous, left, y - 2, 0), a->previous.plane, 3, count);
        SR_ACROSS (i, count)
            sr_sweep_push(a, left + i, y - 3, i, &shared, &own);
        SR_BARRIER();
        sr_prefetch(sr_at(&a->roots, left, y + 2, 0), a->roots.plane, 3, count);
        SR_BETWEEN (i, SR_STRIP_RIM, y >= strip.y + 3 ? count - SR_STRIP_RIM : 0)
            sr_sweep_move(a, left + i, y - 3, i, &shared, &own);
    }
}

#endif
