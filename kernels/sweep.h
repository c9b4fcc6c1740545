/* One step toward the picture that explains the cells and suits the prior. Its coefficients are
 * fixed, so a pixel depends only on its neighbourhood, and regions equal the whole.
 *
 * Each row passes through four steps, which trail one another down the strip:
 *   add    the sums of 2 x 2 pixels, as a sensor's site would see them
 *   pull   how far each cell's measurement is from those, handed back to the sums it read
 *   push   the forces of a cell, its pull and its prior, on its four pixels
 *   move   each pixel by its force over its stiffness
 *
 * Rows and columns count from the strip's `corner`, which is on its first row and in its rim.
 */
#ifndef SR_KERNELS_SWEEP_H
#define SR_KERNELS_SWEEP_H

#include "kernels/bound.h"
#include "kernels/prior.h"

enum { SR_SWEEP_REACH = 3 };

typedef struct {
    sr_planes readings, prior, bounds;
    sr_planes roots, previous;
    sr_planes next; /* may be `previous` */
    float pedestal, least_root;
    float momentum, step;
    float suspicion; /* one over the chi-squared at which a cell counts half; 0 trusts all */
    int32_t unused;
} sr_sweep_args;
SR_ASSERT_SIZE(sr_sweep_args, 120);

/* A force for each colour, and the prior's stiffness for brightness and for colour differences. */
enum { SR_BRIGHT = 3, SR_TINTED, SR_PUSHES };

/* What columns pass to their neighbours. Column i is at [SR_PAD + i]: on the CPU, a cache line in.
 * The outermost columns read the padding, and give nothing that is used. */
enum { SR_PAD = SR_LANES > 1 ? 16 : 4, SR_PADDED = SR_STRIP_COLUMNS + 2 * SR_PAD };
typedef struct SR_ALIGNED {
    float roots[4][3][SR_PADDED], sums[4][3][SR_PADDED]; /* [row % 4][colour] */
    float pull_east[3][SR_PADDED], pull_west[3][SR_PADDED];
    float push_east[SR_PUSHES][SR_PADDED];
} sr_sweep_shared;

/* What a column keeps: of the row in hand, and toward the next one or two. */
typedef struct SR_ALIGNED {
    float squares[3][SR_OWN];
    float pull[3][SR_OWN], next_pull[3][SR_OWN], last_pull[3][SR_OWN];
    float next_east[3][SR_OWN], next_west[3][SR_OWN], cross[3][SR_OWN];
    float push[SR_PUSHES][SR_OWN], next_push[SR_PUSHES][SR_OWN], next_push_east[3][SR_OWN];
} sr_sweep_own;

/* One of the last four rows, from the strip's first column. */
SR_INLINE SR_LOCAL const float *sr_sweep_roots(SR_CONSTANT sr_sweep_args *a, sr_tile corner, int y,
                                               int color, SR_LOCAL const sr_sweep_shared *shared)
{
    return sr_held(sr_at(&a->roots, corner.x, corner.y + y, color),
                   &shared->roots[y & 3][color][SR_PAD]);
}

/* Takes two pixels of row y, and completes the sums of row y - 1. They are lifted as readings are.
 */
SR_INLINE void sr_sweep_add(SR_CONSTANT sr_sweep_args *a, float root, float east, int y, int color,
                            int i, SR_LOCAL sr_sweep_shared *shared, sr_sweep_own *own)
{
    const float squares = root * root + (east * east + 2 * (SR_READING_LIFT - 1) * a->pedestal);
    shared->sums[(y - 1) & 3][color][SR_PAD + i] = squares + own->squares[color][SR_MINE(i)];
    own->squares[color][SR_MINE(i)] = squares;
}

/* Takes a reading of row y, and completes the pull on the sums of row y - 1. */
SR_INLINE void sr_sweep_pull(SR_CONSTANT sr_sweep_args *a, float word, int y, int color, int i,
                             SR_LOCAL sr_sweep_shared *shared, sr_sweep_own *own)
{
    SR_LOCAL const float *north = &shared->sums[(y - 1) & 3][color][SR_PAD + i];
    SR_LOCAL const float *here = &shared->sums[y & 3][color][SR_PAD + i];
    SR_LOCAL const float *south = &shared->sums[(y + 1) & 3][color][SR_PAD + i];
    /* The sums at the centroid: a parabola along each axis (sr_taps_at, by its odd and even parts),
     * plus the mixed term dx * dy * m_xy. */
    const sr_cell_reading r = sr_decode_reading(word, SR_TAP_SLOPE, a->pedestal);
    const float bend = 0.5f / sr_square(SR_TAP_SLOPE), bend_x = bend * r.dx, bend_y = bend * r.dy;
    const float mixed = (north[-1] + south[1]) - (north[1] + south[-1]);
    const float across = here[1] - here[-1] + bend_x * (here[1] + here[-1] - 2 * here[0]);
    const float down = south[0] - north[0] + bend_y * (south[0] + north[0] - 2 * here[0]);
    const float seen = here[0] + r.dx * (across + r.dy * mixed) + r.dy * down;
    /* Half the slope of Cauchy's loss, log(1 + suspicion * weight * gap^2) / (2 * suspicion). */
    const float gap = r.lifted_mean - seen / 4, slope = r.weight * gap;
    const float force = slope / (2 + 2 * a->suspicion * gap * slope);

    /* The transpose of `seen`: each of the nine sums gets the force times the weight that it was
     * read with. Those of this column are added up in `pull` (row y - 1), `next_pull` (y) and
     * `last_pull` (y + 1); those of the columns beside it likewise, and are handed over once their
     * row is complete. `cross` is the share of the four diagonal neighbours. */
    const int me = SR_MINE(i);
    const float odd_x = force * r.dx, even_x = odd_x * bend_x, cross = odd_x * r.dy;
    const float odd_y = force * r.dy, even_y = odd_y * bend_y;
    const float sideways = odd_x + own->cross[color][me];
    own->pull[color][me] = own->next_pull[color][me] + (even_y - odd_y);
    own->next_pull[color][me] = own->last_pull[color][me] + force - 2 * (even_x + even_y);
    own->last_pull[color][me] = even_y + odd_y;
    shared->pull_east[color][SR_PAD + i] = own->next_east[color][me] - cross;
    shared->pull_west[color][SR_PAD + i] = own->next_west[color][me] + cross;
    own->next_east[color][me] = even_x + sideways;
    own->next_west[color][me] = even_x - sideways;
    own->cross[color][me] = cross;
}

/* Takes the prior of row y, and completes the forces on the pixels of row y. */
SR_INLINE void sr_sweep_push(SR_CONSTANT sr_sweep_args *a, sr_prior p, sr_tile corner, int y, int i,
                             SR_LOCAL sr_sweep_shared *shared, sr_sweep_own *own)
{
    sr_quartet q;
    SR_UNROLL
    for (int color = 0; color < 3; color++)
        sr_fill_quartet(sr_sweep_roots(a, corner, y, color, shared) + i,
                        sr_sweep_roots(a, corner, y + 1, color, shared) + i, color, &q);
    const int me = SR_MINE(i);
    const float along = sr_square(p.along[0]) + sr_square(p.along[1]);
    const float twist_weight = sr_twist_weight(p.across, along);
    const float mixed = p.along[0] * p.along[1] / 2;
    const float by_falling = (p.across + sr_square(p.along[0])) / 2;
    const float by_rising = (p.across + sr_square(p.along[1])) / 2;
    const float common = (1 - p.chroma) * (1.0f / 3);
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
        const float pull = own->pull[color][me] + shared->pull_east[color][SR_PAD + i - 1] +
                           shared->pull_west[color][SR_PAD + i + 1];
        const float *corners = q.corners[color];
        own->push[color][me] = own->next_push[color][me] + pull * corners[0] + (fall - twist);
        shared->push_east[color][SR_PAD + i] =
            own->next_push_east[color][me] + pull * corners[1] + (twist - rise);
        own->next_push[color][me] = pull * corners[2] + (twist + rise);
        own->next_push_east[color][me] = pull * corners[3] - (fall + twist);
    }
    const float stiffest = sr_max(p.across + along, twist_weight);
    SR_UNROLL
    for (int k = SR_BRIGHT; k <= SR_TINTED; k++) {
        const float stiffness = k == SR_BRIGHT ? stiffest : stiffest * p.chroma;
        shared->push_east[k][SR_PAD + i] = own->push[k][me] = own->next_push[k][me] + stiffness;
        own->next_push[k][me] = stiffness;
    }
}

/* The block is a diagonal plus a multiple of all ones, so Sherman-Morrison divides by it. The
 * cells' part is taken anew in each sweep because it grows with the root. A root changes by half at
 * most, since its square is far from linear beyond that. */
SR_INLINE void sr_sweep_move(SR_CONSTANT sr_sweep_args *a, float bounds,
                             const sr_early_row previous[3], sr_tile corner, int y, int i,
                             SR_LOCAL const sr_sweep_shared *shared, const sr_sweep_own *own)
{
    float sums[SR_PUSHES], roots[3], yields[3], moves[3];
    SR_UNROLL
    for (int k = 0; k < SR_PUSHES; k++)
        sums[k] = own->push[k][SR_MINE(i)] + shared->push_east[k][SR_PAD + i - 1];
    SR_UNROLL
    for (int color = 0; color < 3; color++) {
        roots[color] = sr_sweep_roots(a, corner, y, color, shared)[i];
        yields[color] =
            1 / (sums[SR_TINTED] + 4 * sr_square(roots[color]) * sr_decode_bound(bounds, color));
        moves[color] = yields[color] * sums[color];
    }
    const float coupling = sums[SR_BRIGHT] - sums[SR_TINTED];
    const float shared_force =
        coupling * sr_sum_of_colors(moves) / (3 + coupling * sr_sum_of_colors(yields));
    SR_UNROLL
    for (int color = 0; color < 3; color++) {
        const float root = roots[color];
        const float next = root + a->momentum * (root - sr_point_of(previous[color], i)) +
                           a->step * (moves[color] - yields[color] * shared_force);
        sr_at(&a->next, 0, 0, color)[(corner.y + y) * a->next.stride + corner.x + i] =
            sr_clamp(next, sr_max(root / 2, a->least_root), 1.5f * root);
    }
}

/* The rows that one turn of the four steps takes. */
enum {
    SR_ROOT_ROWS = 0,
    SR_READING_ROWS = 3,
    SR_PREVIOUS_ROWS = 6,
    SR_PRIOR_ROWS = 9,
    SR_BOUND_ROW = SR_PRIOR_ROWS + SR_PRIOR_PLANES,
    SR_EAST_ROWS, /* the roots again, a column on */
    SR_SWEEP_ROWS = SR_EAST_ROWS + 3
};
typedef struct {
    sr_early_row all[SR_SWEEP_ROWS];
} sr_sweep_rows;

SR_INLINE void sr_sweep_ask(SR_CONSTANT sr_sweep_args *a, int left, int y, int count,
                            sr_sweep_rows *rows)
{
    sr_ask_for_planes(&a->roots, left, y, count, 3, rows->all + SR_ROOT_ROWS);
    sr_ask_for_planes(&a->roots, left + 1, y, count, 3, rows->all + SR_EAST_ROWS);
    sr_ask_for_planes(&a->readings, left, y - 2, count, 3, rows->all + SR_READING_ROWS);
    sr_ask_for_planes(&a->prior, left, y - 3, count, SR_PRIOR_PLANES, rows->all + SR_PRIOR_ROWS);
    sr_ask_for_planes(&a->bounds, left, y - 3, count, 1, rows->all + SR_BOUND_ROW);
    sr_ask_for_planes(&a->previous, left, y - 3, count, 3, rows->all + SR_PREVIOUS_ROWS);
}

SR_INLINE void sr_sweep_add_row(SR_CONSTANT sr_sweep_args *a, const sr_sweep_rows *rows, int y,
                                int count, SR_LOCAL sr_sweep_shared *shared, sr_sweep_own *own)
{
    SR_UNROLL
    for (int color = 0; color < 3; color++) {
        sr_hold(rows->all[SR_ROOT_ROWS + color], &shared->roots[y & 3][color][SR_PAD]);
        SR_ACROSS_OR_MORE (i, count)
            sr_sweep_add(a, sr_point_of(rows->all[SR_ROOT_ROWS + color], i),
                         sr_point_of(rows->all[SR_EAST_ROWS + color], i), y, color, i, shared, own);
    }
}

/* Strip; a point is a pixel. It reads four rows beyond its range. */
SR_INLINE void sr_sweep(SR_CONSTANT sr_sweep_args *a, sr_tile strip)
{
    SR_SHARED sr_sweep_shared shared;
    sr_sweep_own own = SR_ZEROS;
    const int left = strip.x - SR_STRIP_RIM, count = strip.width + 2 * SR_STRIP_RIM;
    const sr_tile corner = {left, strip.y, 0, 0, 0};
    sr_sweep_rows coming;
    SR_UNROLL
    for (int above = 3; above > 0; above--) {
        sr_ask_for_planes(&a->roots, left, strip.y - above, count, 3, coming.all + SR_ROOT_ROWS);
        sr_ask_for_planes(&a->roots, left + 1, strip.y - above, count, 3,
                          coming.all + SR_EAST_ROWS);
        sr_sweep_add_row(a, &coming, -above, count, &shared, &own);
    }
    sr_sweep_ask(a, left, strip.y, count, &coming);
    SR_TURNS_TO_END (y, strip.height + 3) {
        const sr_sweep_rows rows = coming;
        sr_sweep_ask(a, left, strip.y + y + 1, count, &coming);
        sr_sweep_add_row(a, &rows, y, count, &shared, &own);
        SR_BARRIER();
        SR_UNROLL
        for (int color = 0; color < 3; color++)
            SR_ACROSS_AHEAD (i, count, &coming.all[color + color], 2)
                sr_sweep_pull(a, sr_point_of(rows.all[SR_READING_ROWS + color], i), y - 2, color, i,
                              &shared, &own);
        SR_BARRIER();
        SR_ACROSS_AHEAD (i, count, &coming.all[SR_PREVIOUS_ROWS], SR_EAST_ROWS - SR_PREVIOUS_ROWS)
            sr_sweep_push(a,
                          sr_unpack_prior(sr_point_of(rows.all[SR_PRIOR_ROWS], i),
                                          sr_point_of(rows.all[SR_PRIOR_ROWS + 1], i)),
                          corner, y - 3, i, &shared, &own);
        SR_BARRIER();
        SR_BETWEEN (i, SR_STRIP_RIM, y >= 3 ? count - SR_STRIP_RIM : 0)
            sr_sweep_move(a, sr_point_of(rows.all[SR_BOUND_ROW], i), &rows.all[SR_PREVIOUS_ROWS],
                          corner, y - 3, i, &shared, &own);
    }
}

#endif
