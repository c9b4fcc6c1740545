/* The learned correction: single layers, whole networks against the trainer, and what lies around
 * them. */
#include "rig.h"

#include <string.h>

#include "api/context.h"
#include "network/network.h"

static double half_value(uint16_t bits)
{
    const int exponent = bits >> 10 & 31;
    return (bits & 0x8000 ? -1 : 1) * (exponent ? ldexp(1024 + (bits & 1023), exponent - 25) : 0);
}

static uint16_t *half_at(const sr_planes *planes, int x, int y, int channel)
{
    return (uint16_t *)sr_at(planes, x, y, channel / 2) + channel % 2;
}

static double channel_at(const sr_planes *planes, int x, int y, int channel)
{
    return half_value(*half_at(planes, x, y, channel));
}

static void halves_are_the_nearest_and_never_infinite(void **state)
{
    (void)state;
    EACH (bits, 0x10000)
        if ((bits & 0x7c00) != 0 && (bits & 0x7c00) != 0x7c00) {
            assert_true(sr_from_half(bits) == half_value(bits));
            assert_int_equal(sr_to_half((float)half_value(bits) * 1.0002f), bits);
            assert_int_equal(sr_to_half((float)half_value(bits) * 0.9998f), bits);
        }
    assert_true(sr_from_half(sr_to_half(-1e9f)) == -SR_LARGEST_HALF);
}

static sr_planes random_tensor(int width, int height, int channels)
{
    enum { RIM = 4 };
    const sr_planes planes = fresh_planes((width + 3) / 4 * 4, height, RIM, channels / 2);
    EACH (channel, channels)
        EACH_WITHIN (x, y, -RIM, width, height)
            *half_at(&planes, x, y, channel) = (uint16_t)sr_to_half(uniform(-1, 1));
    return planes;
}

/* What a layer adds to a point of its result, from the layout that convolution.h describes. */
static double sum_for(const sr_convolution_args *a, int x, int y, int channel)
{
    const bool up = a->kind == SR_LAYER_UP, down = a->kind == SR_LAYER_DOWN;
    const int side = up ? 1 : down ? 2 : 3, taps = side * side;
    const int left = up ? x / 2 : down ? 2 * x : x - 1, top = up ? y / 2 : down ? 2 * y : y - 1;
    const int output = up ? channel / 16 * 64 + y % 2 * 32 + x % 2 * 16 + channel % 16 : channel;
    uint16_t facts[16];
    memcpy(facts, a->facts, sizeof facts);
    double sum = 0;
    EACH (input, a->inputs + 16)
        EACH (tap, input < a->inputs ? taps : 1)
            sum += half_value(a->weights[((input / 16 * taps + tap) * a->outputs + output) * 16 +
                                         input % 16]) *
                   (input < a->inputs
                        ? channel_at(&a->from, left + tap % side, top + tap / side, input)
                        : half_value(facts[input % 16]));
    return sum;
}

/* Both the back end's own way and the plain kernel, which otherwise only some GPUs run. */
static void check_layer(sr_layer_kind kind, int inputs, int channels, bool adds, bool rectifies,
                        int width, int height)
{
    const int in = kind == SR_LAYER_DOWN ? 2 : 1, out = kind == SR_LAYER_UP ? 2 : 1;
    sr_convolution_args args = {.from = random_tensor(in * width, in * height, inputs),
                                .kind = kind,
                                .inputs = inputs,
                                .outputs = out * out * channels,
                                .adds = adds,
                                .rectifies = rectifies};
    const int count = (9 * inputs + 16) * args.outputs, depth = (args.outputs + 31) / 32;
    uint16_t *weights = FRESH(uint16_t, count);
    EACH (n, count)
        weights[n] = (uint16_t)sr_to_half(uniform(-0.2, 0.2));
    args.weights = weights;
    EACH (n, 8)
        args.facts[n] = sr_pair_of_halves(uniform(-1, 1), uniform(-1, 1));
    sr_planes results[3]; /* the back end's, the plain kernel's, and as both began */
    EACH (k, 3)
        results[k] = random_tensor(out * width, out * height, channels);
    EACH (k, 2)
        EACH (channel, channels)
            EACH_WITHIN (x, y, -1, out * width, out * height)
                *half_at(&results[k], x, y, channel) = *half_at(&results[2], x, y, channel);
    args.to = results[0];
    LAUNCH(convolution, args, width, height, depth);
    args.to = results[1];
    EACH (z, depth)
        for (int y = 0; y < height; y += SR_TILE_H)
            sr_convolution(&args, (sr_tile){0, y, z, width, sr_imin(SR_TILE_H, height - y)});
    EACH_WITHIN (x, y, -1, out * width, out * height) {
        const bool inside = x >= 0 && y >= 0 && x < out * width && y < out * height;
        for (int channel = (x + 3 * y + 7) % 7; channel < channels; channel += 7) {
            const double before = channel_at(&results[2], x, y, channel);
            const double sum = inside ? adds * before + sum_for(&args, x, y, channel) : before;
            const double right = inside && rectifies ? fmax(sum, 0) : sum;
            EACH (k, 2)
                assert_near(channel_at(&results[k], x, y, channel), right,
                            5e-4 * (1 + fabs(right)));
        }
    }
}

static void each_kind_of_layer_gives_its_sums_and_touches_nothing_else(void **state)
{
    (void)state;
    check_layer(SR_LAYER_SAME, 16, 16, false, true, PIECE_WIDTH + 5, 19);
    check_layer(SR_LAYER_SAME, 48, 48, true, false, 33, 5);
    check_layer(SR_LAYER_SAME, SR_MOST_CHANNELS, 32, true, true, 3, 2);
    check_layer(SR_LAYER_DOWN, 32, 48, false, false, 43, 17);
    check_layer(SR_LAYER_UP, 32, 32, true, true, 43, 17);
}

/* As training/export.py writes it: features that repeat without end, and what PyTorch answered. */
enum { SIDE = 12, ANSWERS = 12 };
typedef struct {
    uint16_t facts[SR_CHANNEL_GROUP];
    uint16_t features[2 * SR_FEATURE_PLANES][SIDE][SIDE], answer[ANSWERS][SIDE][SIDE];
} sample;

#define EMBED(name)                                                                                \
    __asm__(".section .rodata\n.balign 2\n" #name ":\n"                                            \
            ".incbin \"" WEIGHTS_FOLDER "/" #name ".sample\"\n.text");                             \
    extern const sample name
EMBED(raw_small);
EMBED(raw_large);
EMBED(developed_small);
EMBED(developed_large);

/* All memory but the features within the stated reach starts as NaN. */
static void check_network(sr_backend *backend, const sr_network *network, const sample *stored)
{
    assert_memory_equal(network->magic, "SRNN", 4);
    assert_int_equal(network->version, SR_NETWORK_VERSION);
    sr_arena measured = {0};
    sr_lay_out_network(network, &measured, SIDE, SIDE);
    sr_arena here = {.memory = test_malloc(measured.peak)};
    sr_arena there = {.memory = backend->ops->allocate(backend, measured.peak)};
    memset(here.memory, 0xff, measured.peak);
    const sr_network_run copy = sr_lay_out_network(network, &here, SIDE, SIDE);
    const sr_network_run run = sr_lay_out_network(network, &there, SIDE, SIDE);
    const int reach = sr_network_reach(network);
    EACH (channel, 2 * SR_FEATURE_PLANES)
        EACH_WITHIN (x, y, -reach, SIDE, SIDE)
            *half_at(&copy.tensors[0], x, y, channel) =
                stored->features[channel][(y + 4 * SIDE) % SIDE][(x + 4 * SIDE) % SIDE];
    float facts[SR_CHANNEL_GROUP];
    EACH (n, SR_CHANNEL_GROUP)
        facts[n] = (float)half_value(stored->facts[n]);

    sr_device device = {.backend = backend};
    sr_write_out(&device, there.memory, here.memory, measured.peak);
    sr_planes answer = sr_run_network(&device, &run, facts);
    assert_int_equal(sr_read_back(&device, here.memory, there.memory, measured.peak, NULL),
                     SUPERRES_OK);
    answer.origin = (float *)(here.memory + ((char *)answer.origin - there.memory));
    double signal = 0, error = 0;
    EACH (channel, ANSWERS)
        EACH_POINT (x, y, SIDE, SIDE) {
            const double right = half_value(stored->answer[channel][y][x]);
            signal += right * right;
            error += pow(channel_at(&answer, x, y, channel) - right, 2);
        }
    backend->ops->release(backend, there.memory);
    test_free(here.memory);
    assert_near(sqrt(error / signal), 0, 0.005);
}

static void every_network_answers_as_it_did_in_the_trainer(void **state)
{
    (void)state;
    superres_context *context;
    assert_int_equal(superres_context_create(&tested_options, &context, NULL), SUPERRES_OK);
    check_network(context->backend, sr_network_for(false, false), &raw_small);
    check_network(context->backend, sr_network_for(false, true), &raw_large);
    check_network(context->backend, sr_network_for(true, false), &developed_small);
    check_network(context->backend, sr_network_for(true, true), &developed_large);
    superres_context_destroy(context);
}

/* On a slope of roots with even contrast, all features are known. */
static void features_are_detail_and_misfit_in_units_of_the_scale(void **state)
{
    (void)state;
    enum { ROWS = 19, RIM = 2 * SR_FEATURE_REACH };
    const float slope = 1e-3f, pedestal = SR_PEDESTAL, gap = 0.01f, noise = 4e-4f, weight = 2e4f;
    const sr_features_args args = {fresh_planes(2 * WIDTH, 2 * ROWS, RIM, 3),
                                   fresh_planes(2 * WIDTH, 2 * ROWS, RIM, 3),
                                   fresh_planes(WIDTH, ROWS, 0, 3),
                                   fresh_planes(WIDTH, ROWS, 0, SR_FEATURE_PLANES),
                                   fresh_planes(WIDTH, ROWS, 0, 1),
                                   {noise, noise * pedestal},
                                   pedestal,
                                   1,
                                   1,
                                   0};
    EACH (color, 3)
        EACH_WITHIN (x, y, -RIM, 2 * WIDTH, 2 * ROWS) {
            const float root = 0.3f + slope * (float)x,
                        off = color == 1 && x % 2 && y % 2 ? gap : 0;
            *sr_at(&args.roots, x, y, color) = root;
            *sr_at(&args.readings, x, y, color) =
                sr_encode_reading(sr_square(root + slope / 2 + off) - pedestal,
                                  (sr_centroid){weight, 0, 0}, pedestal);
            if (x >= 0 && y >= 0 && x < 2 * WIDTH && y < 2 * ROWS)
                *sr_at(&args.reference, x / 2, y / 2, color) =
                    sr_square(root - slope / 2 - gap) - pedestal;
        }
    LAUNCH(features, args, WIDTH, ROWS, 1);
    EACH_POINT (x, y, WIDTH, ROWS) {
        const double root = 0.3 + slope * (2 * x + 0.5), scale = *sr_at(&args.scales, x, y, 0);
        assert_near(scale, sqrt(noise / 4 + 4e-6 * root * root + slope * slope / 2), 1e-5);
        assert_near(channel_at(&args.features, x, y, 2 * SR_FEATURE_LIGHT + 1), log2(root) + 1.5,
                    2e-3);
        EACH (color, 3) {
            const int first = 2 * SR_COLOR_FEATURES * color, source = first + 2 * SR_FEATURE_SOURCE;
            EACH (n, 4) {
                assert_near(scale * channel_at(&args.features, x, y, first + n),
                            slope * (n % 2 - 0.5), 2e-6);
                assert_near(scale *
                                channel_at(&args.features, x, y, first + 2 * SR_FEATURE_MISFIT + n),
                            color == 1 && n == 3 ? gap / 1.5 : 0, 2e-4);
            }
            assert_near(scale * channel_at(&args.features, x, y, source), -gap / 2, 1e-5);
            assert_near(channel_at(&args.features, x, y, source + 1),
                        log2(16 * weight * root * root * scale * scale) / 3 + 1, 0.1);
        }
    }
}

/* Every square gets the same answer, so the gain that conserves light is the same everywhere. */
static void the_answer_shares_light_out_and_adds_none(void **state)
{
    (void)state;
    enum { SIDE_X = WIDTH / 4 * 4, SIDE_Y = 44, RIM = SR_TALLY_SIDE * SR_TALLY_REACH };
    const float before[4] = {0.5f, 0.7f, 0.5f, 0.1f}, least = 0.05f; /* the mean square is 1 / 4 */
    sr_correct_args args = {random_tensor(SIDE_X, SIDE_Y, ANSWERS),
                            fresh_planes(SIDE_X, SIDE_Y, 0, 1),
                            fresh_planes(2 * SIDE_X, 2 * SIDE_Y, 0, 3),
                            fresh_planes(SIDE_X / 4, SIDE_Y / 4, 0, 3 * SR_TALLIES),
                            least,
                            false,
                            0.2f,
                            0};
    EACH_POINT (x, y, SIDE_X, SIDE_Y) {
        *sr_at(&args.scales, x, y, 0) = 0.1f + 0.05f * (float)(x % 4);
        EACH (channel, ANSWERS)
            *half_at(&args.answer, x, y, channel) = *half_at(&args.answer, x % 4, y % 4, channel);
    }
    for (args.is_grey = 0; args.is_grey < 2; args.is_grey++) {
        EACH_POINT (x, y, 2 * SIDE_X, 3 * 2 * SIDE_Y)
            *sr_at(&args.roots, x, y, 0) = before[y % 2 * 2 + x % 2];
        LAUNCH(tally_light, args, SIDE_X, SIDE_Y, 3);
        launch(SR_KERNEL_correct, &args, sizeof args,
               (sr_range){RIM, RIM, SIDE_X - RIM, SIDE_Y - RIM, 3});
        EACH (color, 3) {
            double all_light = 0, weights = 0, first_gain = 0;
            EACH_WITHIN (x, y, RIM, SIDE_X, SIDE_Y) {
                double light = 0, root = 0.5, gains[4];
                EACH (n, 4) {
                    const double after = *sr_at(&args.roots, 2 * x + n % 2, 2 * y + n / 2, color);
                    const double change =
                        fmin(*sr_at(&args.scales, x, y, 0), 0.2) *
                        channel_at(&args.answer, x, y, 4 * (args.is_grey ? 1 : color) + n);
                    light += after * after / 4;
                    root += change / 4;
                    gains[n] = after / fmax(before[n] + change, least);
                    assert_near(gains[n], gains[0], 1e-3);
                }
                first_gain = first_gain > 0 ? first_gain : sqrt(light) / root;
                assert_near(sqrt(light) / root, first_gain, 1e-4);
                all_light += light / *sr_at(&args.scales, x, y, 0);
                weights += 1 / *sr_at(&args.scales, x, y, 0);
            }
            assert_near(all_light / weights, 0.25, 1e-5);
        }
    }
}

int test_network(void)
{
    const struct CMUnitTest network[] = {
        KERNEL_CASE(halves_are_the_nearest_and_never_infinite),
        KERNEL_CASE(each_kind_of_layer_gives_its_sums_and_touches_nothing_else),
        KERNEL_CASE(every_network_answers_as_it_did_in_the_trainer),
        KERNEL_CASE(features_are_detail_and_misfit_in_units_of_the_scale),
        KERNEL_CASE(the_answer_shares_light_out_and_adds_none)};
    return cmocka_run_group_tests(network, NULL, NULL);
}
