/* The kernels of the solve, against its energy written out in double precision. */
#include "rig.h"

#include <string.h>

#include "render/solve.h"

enum { RIM = 12 };
static const float PEDESTAL = 0.002f;

/* Cells and prior are random within the picture, and nothing outside it. */
static sr_sweep_args random_problem(double most_weight)
{
    const sr_planes cells = fresh_planes(WIDTH, HEIGHT, RIM, SR_CELL_PLANES);
    sr_sweep_args args = {.readings = fresh_planes(WIDTH, HEIGHT, RIM, 3),
                          .prior = fresh_planes(WIDTH, HEIGHT, RIM, SR_PRIOR_PLANES),
                          .bounds = fresh_planes(WIDTH, HEIGHT, RIM, 1),
                          .roots = fresh_planes(WIDTH, HEIGHT, RIM, 3),
                          .previous = fresh_planes(WIDTH, HEIGHT, RIM, 3),
                          .pedestal = PEDESTAL,
                          .least_root = 0.01f,
                          .step = 1};
    args.next = args.previous;
    EACH (n, 3 * args.roots.plane)
        *sr_at(&args.roots, n - RIM, -RIM, 0) = *sr_at(&args.previous, n - RIM, -RIM, 0) =
            uniform(0.45, 0.55);
    EACH_POINT (x, y, WIDTH, HEIGHT) {
        EACH (color, 3) {
            sr_centroid c = {fmaxf(uniform(-most_weight, most_weight), 0), 0, 0};
            c.dx = uniform(-0.5, 0.5);
            c.dy = uniform(-0.5, 0.5);
            *sr_at(&cells, x, y, SR_CELL_MEAN + color) = uniform(0.2, 0.3);
            *sr_at(&cells, x, y, SR_CELL_CODE + color) = sr_encode_centroid(c);
        }
        sr_prior prior = {.across = uniform(10, 300)};
        prior.chroma = uniform(1, 20);
        EACH (k, 2)
            prior.along[k] = uniform(-20, 20);
        sr_store_prior(&args.prior, x, y, prior);
    }
    const sr_bound_args bound = {cells, args.readings, args.bounds, PEDESTAL, 0};
    LAUNCH(bound, bound, WIDTH, HEIGHT, 1);
    return args;
}

static double mean_of(float reading)
{
    return sr_decode_reading(reading, 1, PEDESTAL).lifted_mean - SR_READING_LIFT * PEDESTAL;
}

/* How much a cell reads of the 4 x 4 pixels from (x - 1, y - 1). Gives its weight. */
static double footprint(const sr_planes *readings, int x, int y, int color, double shares[4][4])
{
    const sr_cell_reading c = sr_decode_reading(*sr_at(readings, x, y, color), 1, PEDESTAL);
    const double slope_x = SR_TAP_SLOPE * c.dx, slope_y = SR_TAP_SLOPE * c.dy;
    const double bend_x = c.dx * c.dx / 2, bend_y = c.dy * c.dy / 2, twist = slope_x * slope_y;
    const double taps[3][3] = {{twist, bend_y - slope_y, -twist},
                               {bend_x - slope_x, 1 - 2 * (bend_x + bend_y), bend_x + slope_x},
                               {-twist, bend_y + slope_y, twist}};
    memset(shares, 0, sizeof(double[4][4]));
    EACH_POINT (i, j, 3, 3)
        EACH_POINT (right, lower, 2, 2)
            shares[j + lower][i + right] += taps[j][i] / 4;
    return c.weight;
}

static double misfit_energy(const sr_sweep_args *args, int x, int y)
{
    double energy = 0;
    EACH (color, 3) {
        double shares[4][4], gap = mean_of(*sr_at(&args->readings, x, y, color));
        const double weight = footprint(&args->readings, x, y, color, shares);
        EACH_POINT (i, j, 4, 4) {
            const double root = *sr_at(&args->roots, x - 1 + i, y - 1 + j, color);
            gap -= shares[j][i] * (root * root - PEDESTAL);
        }
        energy += weight * gap * gap;
    }
    return energy;
}

static double along_squared(sr_prior p)
{
    return (double)p.along[0] * p.along[0] + (double)p.along[1] * p.along[1];
}

static double twist_weight(sr_prior p)
{
    return sr_twist_weight(p.across, (float)along_squared(p));
}

static double prior_energy(const sr_sweep_args *args, int x, int y)
{
    /* Brightness and two colour differences, at right angles. */
    static const double AXES[3][3] = {{1, 1, 1}, {1, 0, -1}, {1, -2, 1}}, NORMS[3] = {3, 2, 6};
    const sr_prior p = sr_load_prior(&args->prior, x, y);
    double energy = 0;
    EACH (axis, 3) {
        double v[2][2] = {{0}};
        EACH (color, 3)
            EACH_POINT (i, j, 2, 2)
                v[j][i] += AXES[axis][color] * *sr_at(&args->roots, x + i, y + j, color);
        const double falling = (v[1][1] - v[0][0]) / M_SQRT2,
                     rising = (v[0][1] - v[1][0]) / M_SQRT2;
        const double twist = (v[0][0] + v[1][1] - v[0][1] - v[1][0]) / 2;
        const double along = p.along[0] * falling + p.along[1] * rising;
        energy += (axis ? p.chroma : 1) / NORMS[axis] *
                  (p.across * (falling * falling + rising * rising) + along * along +
                   twist_weight(p) * twist * twist);
    }
    return energy;
}

static double energy_of(const sr_sweep_args *args, int left, int top, int width, int height)
{
    double energy = 0;
    EACH_POINT (x, y, width, height)
        energy += misfit_energy(args, left + x, top + y) + prior_energy(args, left + x, top + y);
    return energy / 2;
}

static double force_on(const sr_sweep_args *args, int x, int y, int color)
{
    float *root = sr_at(&args->roots, x, y, color);
    const float middle = *root, ends[2] = {middle - 1e-3f, middle + 1e-3f};
    double energies[2];
    EACH (k, 2) {
        *root = ends[k];
        energies[k] = energy_of(args, x - 2, y - 2, 4, 4);
    }
    *root = middle;
    return (energies[0] - energies[1]) / (ends[1] - ends[0]);
}

/* The pixel's stiffness times its move. */
static double resistance(const sr_sweep_args *args, int x, int y, int color, const double moves[3])
{
    const double mean = (moves[0] + moves[1] + moves[2]) / 3,
                 root = *sr_at(&args->roots, x, y, color);
    double sum =
        4 * root * root * sr_decode_bound(*sr_at(&args->bounds, x, y, 0), color) * moves[color];
    EACH_POINT (i, j, 2, 2) {
        const sr_prior p = sr_load_prior(&args->prior, x - i, y - j);
        sum += fmax(p.across + along_squared(p), twist_weight(p)) *
               (mean + p.chroma * (moves[color] - mean));
    }
    return sum;
}

static void a_sweep_moves_down_the_energys_gradient(void **state)
{
    (void)state;
    enum { SPACING = 17, LAG = 128 };
    sr_sweep_args args = random_problem(3e4);
    args.step = 0.75f;
    args.momentum = 0.5f;
    EACH (color, 3)
        EACH_POINT (x, y, WIDTH, HEIGHT)
            *sr_at(&args.previous, x, y, color) -= 1.0f / LAG;
    LAUNCH(sweep, args, WIDTH, HEIGHT, 1);
    for (int n = 0; n < WIDTH * HEIGHT; n += SPACING) {
        const int x = n % WIDTH, y = n / WIDTH;
        double moves[3];
        EACH (color, 3)
            moves[color] = (*sr_at(&args.previous, x, y, color) - *sr_at(&args.roots, x, y, color) -
                            args.momentum / LAG) /
                           args.step;
        EACH (color, 3) /* forces are some hundreds */
            assert_near(resistance(&args, x, y, color, moves), force_on(&args, x, y, color), 0.05);
    }
}

static void sweeps_lower_the_energy_however_stiff_the_cells(void **state)
{
    (void)state;
    enum { CORNER = 40 };
    static const double WEIGHTS[] = {0, 1e4, 1e9};
    EACH (n, COUNT_OF(WEIGHTS)) {
        clear_rig(NULL);
        sr_sweep_args args = random_problem(WEIGHTS[n]);
        double energy = energy_of(&args, -2, -2, CORNER + 4, CORNER + 4);
        EACH (sweep, 4) {
            LAUNCH(sweep, args, CORNER, CORNER, 1);
            const sr_planes next = args.next;
            args.next = args.previous = args.roots;
            args.roots = next;
            const double before = energy;
            energy = energy_of(&args, -2, -2, CORNER + 4, CORNER + 4);
            assert_true(energy < before);
        }
    }
}

/* An error along an eigenvector is multiplied by a polynomial in its eigenvalue. */
static void every_schedule_shrinks_every_error(void **state)
{
    (void)state;
    const sr_mosaic mosaic = mosaic_of("RGGB", WIDTH, HEIGHT);
    EACH (quality, SUPERRES_QUALITY_BEST + 1) {
        const sr_plan plan =
            sr_largest_plan(&mosaic, 2, true, (sr_wishes){.quality = (superres_quality)quality});
        const sr_schedule schedule = plan.rounds[plan.round_count - 1];
        EACH (n, 100) {
            const double eigenvalue = SR_HIGHEST_EIGENVALUE * (n + 1) / 100;
            double error = 1, before = 1;
            sr_stride stride = {0};
            EACH (k, sr_sweep_count(schedule)) {
                stride = sr_next_stride(schedule, stride);
                const double move =
                    stride.momentum * (error - before) - stride.step * eigenvalue * error;
                before = error;
                error += move;
                assert_near(error, 0, 1.5);
            }
            assert_near(error, 0, eigenvalue < 0.05 ? 1 : 0.35);
        }
    }
}

/* One step of the power method on the cells' normal matrix over its bound; gives the Rayleigh
 * quotient of `from`. */
static double apply_cells(const sr_sweep_args *args, int color, const sr_planes *from,
                          const sr_planes *to)
{
    double normal = 0, bounded = 0;
    EACH_WITHIN (x, y, -2, WIDTH, HEIGHT)
        *sr_at(to, x, y, 0) = 0;
    EACH_POINT (x, y, WIDTH, HEIGHT) {
        double shares[4][4], seen = 0;
        const double weight = footprint(&args->readings, x, y, color, shares);
        EACH_POINT (i, j, 4, 4)
            seen += shares[j][i] * *sr_at(from, x - 1 + i, y - 1 + j, 0);
        EACH_POINT (i, j, 4, 4)
            *sr_at(to, x - 1 + i, y - 1 + j, 0) += (float)(weight * shares[j][i] * seen);
        normal += weight * seen * seen;
    }
    EACH_WITHIN (x, y, -2, WIDTH, HEIGHT) {
        const bool inside = x >= 0 && y >= 0 && x < WIDTH && y < HEIGHT;
        const float bound = sr_decode_bound(*sr_at(&args->bounds, x, y, 0), color);
        bounded += bound * sr_square(*sr_at(from, x, y, 0));
        *sr_at(to, x, y, 0) *= inside ? 1 / bound : 0;
    }
    return normal / bounded;
}

static void the_bound_leaves_no_eigenvalue_over_one(void **state)
{
    (void)state;
    const sr_sweep_args args = random_problem(1e6);
    EACH (color, 3) {
        const sr_planes vectors[2] = {fresh_planes(WIDTH, HEIGHT, 2, 1),
                                      fresh_planes(WIDTH, HEIGHT, 2, 1)};
        EACH_POINT (x, y, WIDTH, HEIGHT)
            *sr_at(&vectors[0], x, y, 0) = 1;
        double eigenvalue = 0;
        EACH (step, 8)
            eigenvalue = apply_cells(&args, color, &vectors[step % 2], &vectors[1 - step % 2]);
        assert_near(eigenvalue, 0.8, 0.2); /* a loose bound would slow the solve */
    }
}

static void the_bound_of_centred_cells_is_their_mean_weight(void **state)
{
    (void)state;
    const sr_bound_args args = {.cells = fresh_planes(WIDTH, HEIGHT, RIM, SR_CELL_PLANES),
                                .readings = fresh_planes(WIDTH, HEIGHT, 0, 3),
                                .bounds = fresh_planes(WIDTH, HEIGHT, 0, 1),
                                .pedestal = PEDESTAL};
    EACH (color, 3)
        EACH_WITHIN (x, y, -RIM, WIDTH, HEIGHT)
            *sr_at(&args.cells, x, y, SR_CELL_CODE + color) =
                sr_encode_centroid((sr_centroid){exp2f(uniform(1, 20)), 0, 0});
    LAUNCH(bound, args, WIDTH, HEIGHT, 1);
    EACH (color, 3)
        EACH_WITHIN (x, y, 1, WIDTH, HEIGHT) {
            double mean = 0;
            EACH_POINT (i, j, 2, 2)
                mean += sr_decode_reading(*sr_at(&args.readings, x - i, y - j, color), 1, PEDESTAL)
                            .weight /
                        4;
            assert_near(sr_decode_bound(*sr_at(&args.bounds, x, y, 0), color) / mean, 1.016,
                        0.0161);
        }
}

static void readings_keep_what_the_cells_hold(void **state)
{
    (void)state;
    const sr_bound_args args = {fresh_planes(WIDTH, HEIGHT, RIM, SR_CELL_PLANES),
                                fresh_planes(WIDTH, HEIGHT, 0, 3),
                                fresh_planes(WIDTH, HEIGHT, 0, 1), PEDESTAL, 0};
    EACH (color, 3)
        EACH_POINT (x, y, WIDTH, HEIGHT) {
            sr_centroid c = {x % 5 ? exp2f(uniform(0, 20)) : 0, 0, 0};
            c.dx = uniform(-0.5, 0.5);
            c.dy = uniform(-0.5, 0.5);
            *sr_at(&args.cells, x, y, SR_CELL_CODE + color) = sr_encode_centroid(c);
            *sr_at(&args.cells, x, y, SR_CELL_MEAN + color) =
                exp2f(uniform(-12, 15)) - 5 * PEDESTAL;
        }
    LAUNCH(bound, args, WIDTH, HEIGHT, 1);
    EACH (color, 3)
        EACH_POINT (x, y, WIDTH, HEIGHT) {
            const sr_cell_reading r =
                sr_decode_reading(*sr_at(&args.readings, x, y, color), 1, PEDESTAL);
            const sr_centroid c =
                sr_decode_centroid(*sr_at(&args.cells, x, y, SR_CELL_CODE + color));
            const float mean = *sr_at(&args.cells, x, y, SR_CELL_MEAN + color);
            assert_near(r.lifted_mean / (mean + SR_READING_LIFT * PEDESTAL), 1, 2.5e-4);
            assert_near(r.weight, c.weight, 0.25 * c.weight);
            assert_near(r.dx, c.dx, 0.017);
            assert_near(r.dy, c.dy, 0.017);
        }
}

static double ramp(double x, double y, int color)
{
    return 0.1 + 0.002 * x + 0.003 * y + 0.05 * color;
}

/* Red has no cells, green has cells that are brighter than the reference, and blue is negative. */
static void the_start_is_the_reference_corrected_by_the_cells(void **state)
{
    (void)state;
    static const double CORRECTIONS[3] = {0, 0.05, -2};
    const sr_start_args args = {.reference = fresh_planes(WIDTH / 2, HEIGHT / 2, RIM, 3),
                                .readings = fresh_planes(WIDTH, HEIGHT, RIM, 3),
                                .roots = fresh_planes(WIDTH, HEIGHT, 0, 3),
                                .next = fresh_planes(WIDTH, HEIGHT, 0, 3),
                                .x0 = 9,
                                .y0 = 5,
                                .x1 = 200,
                                .y1 = 90,
                                .pedestal = PEDESTAL,
                                .doubt = 0.01f};
    EACH (color, 3) {
        EACH_WITHIN (x, y, -RIM, WIDTH / 2, HEIGHT / 2)
            *sr_at(&args.reference, x, y, color) = (float)ramp(x, y, color);
        EACH_WITHIN (x, y, -RIM, WIDTH, HEIGHT) {
            const double mean = color ? ramp(x / 2.0, y / 2.0, color) + CORRECTIONS[color] : 9;
            const sr_centroid c = {color ? uniform(1e3, 1e5) : 0, 0, 0};
            *sr_at(&args.readings, x, y, color) = sr_encode_reading((float)mean, c, PEDESTAL);
        }
    }
    LAUNCH(start, args, WIDTH, HEIGHT, 1);
    EACH (color, 3)
        EACH_POINT (x, y, WIDTH, HEIGHT) {
            const double value = ramp(x / 2.0 - 0.25, y / 2.0 - 0.25, color) + CORRECTIONS[color];
            const double root =
                color == 2 ? SR_LEAST_ROOT * sqrtf(PEDESTAL) : sqrt(value + PEDESTAL);
            assert_near(*sr_at(&args.roots, x, y, color), root, 1e-4);
            const bool is_swept = x >= args.x0 && x < args.x1 && y >= args.y0 && y < args.y1;
            assert_near(*sr_at(&args.next, x, y, color), is_swept ? 0 : root, 1e-4);
        }
}

static sr_steer_args fresh_steering(void)
{
    clear_rig(NULL);
    return (sr_steer_args){
        .roots = fresh_planes(WIDTH, HEIGHT, RIM, 3),
        .prior = fresh_planes(WIDTH, HEIGHT, 0, SR_PRIOR_PLANES),
        .readings = fresh_planes(WIDTH, HEIGHT, RIM, 3),
        .pedestal = PEDESTAL,
        .steering = {
            .strength = 300, .yielding = 0.8f, .edge_floor = 6e-6f, .edge_power = 1, .chroma = 17}};
}

/* For a slope toward `angle`, in the first `colors` colours; the same everywhere. */
static sr_prior prior_of_slope(double slope, double angle, int colors)
{
    const sr_steer_args args = fresh_steering();
    EACH (color, 3)
        EACH_WITHIN (x, y, -RIM, WIDTH, HEIGHT)
            *sr_at(&args.roots, x, y, color) =
                (float)(color < colors ? slope * (x * cos(angle) + y * sin(angle)) : 0);
    LAUNCH(steer, args, WIDTH, HEIGHT, 1);
    const sr_prior first = sr_load_prior(&args.prior, 0, 0);
    EACH_POINT (x, y, WIDTH, HEIGHT)
        assert_near(sr_load_prior(&args.prior, x, y).across / first.across, 1, 0.01);
    return first;
}

static void the_prior_lies_along_edges_and_yields_to_them(void **state)
{
    (void)state;
    const double typical = sqrt(SR_TYPICAL_ENERGY / 3.0); /* the slope of each of three colours */
    EACH (turn, 7) {
        const double angle = turn * M_PI / 7;
        const sr_prior p = prior_of_slope(typical, angle, 3);
        const double along_x = p.along[0] + p.along[1], along_y = p.along[0] - p.along[1];
        assert_near((along_x * cos(angle) + along_y * sin(angle)) / hypot(along_x, along_y), 0,
                    0.01);
        assert_true(along_squared(p) > 10 * p.across);
        assert_near(p.across, 300, 10);
    }
    const sr_prior steep = prior_of_slope(3 * typical, 1, 3), flat = prior_of_slope(0, 0, 3);
    assert_near(steep.across / 300, pow(9, -0.8), 0.005);
    assert_true(flat.across > 3000 && along_squared(flat) < 0.01 * flat.across);
    assert_true(prior_of_slope(3 * typical, 1, 1).chroma < steep.chroma / 10);
}

static void the_notch_removes_a_comb_and_keeps_a_swell(void **state)
{
    (void)state;
    const sr_notch_args args = {fresh_planes(WIDTH, HEIGHT, RIM, 3),
                                fresh_planes(WIDTH, HEIGHT, 0, 3), 0.01f, 0};
    EACH (color, 3)
        EACH_WITHIN (x, y, -RIM, WIDTH, HEIGHT)
            *sr_at(&args.from, x, y, color) =
                (float)(0.5 + 0.2 * sin(0.7 * x + 0.5 * y + color) + 0.1 * (x & 1) - 0.1 * (y & 1));
    LAUNCH(notch, args, WIDTH, HEIGHT, 3);
    EACH (color, 3)
        EACH_POINT (x, y, WIDTH, HEIGHT)
            assert_near(*sr_at(&args.to, x, y, color), 0.5 + 0.2 * sin(0.7 * x + 0.5 * y + color),
                        1e-3);
}

static void the_prior_grows_where_cells_contradict_the_picture(void **state)
{
    (void)state;
    sr_steer_args args = fresh_steering();
    args.steering.doubt = 0.1f;
    EACH (color, 3)
        EACH_WITHIN (x, y, -RIM, WIDTH, HEIGHT) {
            const float gap = x < 20 ? 0 : (x + y) % 2 ? 0.05f : -0.05f;
            *sr_at(&args.roots, x, y, color) = 0.5f;
            *sr_at(&args.readings, x, y, color) =
                sr_encode_reading(0.25f - PEDESTAL + gap, (sr_centroid){4000, 0, 0}, PEDESTAL);
        }
    LAUNCH(steer, args, WIDTH, HEIGHT, 1);
    const double chi_squared = 3 * 4000 * 0.05 * 0.05; /* weights are kept to 15% */
    assert_near(sr_load_prior(&args.prior, 30, 5).across / sr_load_prior(&args.prior, 10, 5).across,
                1 + 0.1 * chi_squared, 0.5);
}

static void the_prior_of_a_rough_picture_is_the_baselines(void **state)
{
    (void)state;
    const sr_steer_args args = fresh_steering();
    EACH (color, 3)
        EACH_WITHIN (x, y, -RIM, WIDTH, HEIGHT)
            *sr_at(&args.roots, x, y, color) = uniform(0, pow(10, 1 - y / 20.0));
    LAUNCH(steer, args, WIDTH, HEIGHT, 1);
    EACH_POINT (x, y, WIDTH, HEIGHT) {
        const sr_prior p = sr_load_prior(&args.prior, x, y);
        const float weights = baseline_of(sr_at(&args.prior, x, y, 0));
        const float along = baseline_of(sr_at(&args.prior, x, y, 1));
        assert_near(p.across / sr_first(weights), 1, 0.01);
        assert_near(p.chroma / sr_second(weights), 1, 0.01);
        assert_near(along_squared(p), sr_square(sr_first(along)) + sr_square(sr_second(along)),
                    0.02 * (p.across + along_squared(p)));
    }
}

int test_solve(void)
{
    const struct CMUnitTest solve[] = {
        KERNEL_CASE(readings_keep_what_the_cells_hold),
        KERNEL_CASE(the_start_is_the_reference_corrected_by_the_cells),
        KERNEL_CASE(the_prior_lies_along_edges_and_yields_to_them),
        KERNEL_CASE(the_prior_of_a_rough_picture_is_the_baselines),
        KERNEL_CASE(the_prior_grows_where_cells_contradict_the_picture),
        KERNEL_CASE(the_notch_removes_a_comb_and_keeps_a_swell),
        KERNEL_CASE(a_sweep_moves_down_the_energys_gradient),
        KERNEL_CASE(sweeps_lower_the_energy_however_stiff_the_cells),
        KERNEL_CASE(every_schedule_shrinks_every_error),
        KERNEL_CASE(the_bound_leaves_no_eigenvalue_over_one),
        KERNEL_CASE(the_bound_of_centred_cells_is_their_mean_weight)};
    return cmocka_run_group_tests(solve, NULL, NULL);
}
