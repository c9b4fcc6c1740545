/* Saving through the public calls, from a burst of a colour chart. */
#include <lcms2.h>
#include <libraw/libraw.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <tiffio.h>

#include "support.h"

enum { PATCH = 32, COLUMNS = 4, ROWS = 3, WIDTH = COLUMNS * PATCH, HEIGHT = ROWS * PATCH };
enum { MAX_FRAMES = 3, BLACK = 256, WHITE = 16383 };

/* Balanced camera RGB. */
static const float CHART[ROWS * COLUMNS][3] = {
    {0.15f, 0.09f, 0.06f}, {0.45f, 0.31f, 0.25f}, {0.14f, 0.20f, 0.30f}, {0.11f, 0.14f, 0.07f},
    {0.30f, 0.08f, 0.06f}, {0.12f, 0.24f, 0.12f}, {0.06f, 0.09f, 0.22f}, {0.62f, 0.52f, 0.17f},
    {0.02f, 0.02f, 0.02f}, {0.05f, 0.05f, 0.05f}, {0.18f, 0.18f, 0.18f}, {0.80f, 0.80f, 0.80f}};

typedef struct {
    superres_context *context;
    superres_frames *frames;
    superres_burst *burst;
    superres_frame_info info; /* of the first frame, the reference */
    uint16_t samples[MAX_FRAMES][HEIGHT][WIDTH];
    bool cancels;
} chart_burst;

static bool keeps_going(void *user, const char *activity, double fraction)
{
    (void)activity, (void)fraction;
    return !((chart_burst *)user)->cancels;
}

static void add_frame(chart_burst *chart, int index, float exposure)
{
    superres_frame_info info = chart->info;
    info.exposure_time *= exposure;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            const int color = info.pattern[y % 2 * 2 + x % 2];
            const float light = CHART[y / PATCH * COLUMNS + x / PATCH][color] * info.neutral[color];
            chart->samples[index][y][x] =
                (uint16_t)lroundf(BLACK + (WHITE - BLACK) * fminf(light * exposure, 1));
        }
    assert_int_equal(superres_frames_add_memory(chart->frames, &info, *chart->samples[index],
                                                sizeof *chart->samples[index], NULL),
                     SUPERRES_OK);
}

static chart_burst *shoot(int orientation, const float *exposures, int count)
{
    chart_burst *chart = calloc(1, sizeof *chart);
    chart->info = bayer_info(WIDTH, HEIGHT);
    chart->info.black = BLACK;
    chart->info.white = WHITE;
    chart->info.orientation = orientation;
    for (int c = 0; c < 3; c++) {
        chart->info.noise_scale[c] = 1e-5f;
        chart->info.noise_offset[c] = 1e-8f;
    }
    const superres_context_options options = {.size = sizeof options,
                                              .backend = SUPERRES_BACKEND_CPU};
    assert_int_equal(superres_context_create(&options, &chart->context, NULL), SUPERRES_OK);
    assert_int_equal(superres_frames_create(NULL, &chart->frames, NULL), SUPERRES_OK);
    for (int i = 0; i < count; i++)
        add_frame(chart, i, exposures[i]);
    superres_settings settings;
    superres_settings_init(&settings, sizeof settings);
    settings.reference = 0;
    const superres_listener listener = {.user = chart, .progress = keeps_going};
    assert_int_equal(superres_burst_create(chart->context, chart->frames, &settings, &listener,
                                           &chart->burst, NULL),
                     SUPERRES_OK);
    return chart;
}

static void put_away(chart_burst *chart)
{
    superres_burst_destroy(chart->burst);
    superres_frames_destroy(chart->frames);
    superres_context_destroy(chart->context);
    free(chart);
}

/* Upright, linear and in XYZ, as dcraw_emu -w -4 -o 5 would. */
static libraw_processed_image_t *develop_in_libraw(const char *path)
{
    enum { XYZ = 5 };
    libraw_data_t *raw = libraw_init(0);
    raw->params.use_camera_wb = raw->params.no_auto_bright = 1;
    raw->params.adjust_maximum_thr = 0;
    raw->params.gamm[0] = raw->params.gamm[1] = 1;
    raw->params.output_bps = 16;
    raw->params.output_color = XYZ;
    assert_int_equal(libraw_open_file(raw, path) || libraw_unpack(raw) || libraw_dcraw_process(raw),
                     0);
    libraw_processed_image_t *image = libraw_dcraw_make_mem_image(raw, NULL);
    libraw_close(raw);
    assert_non_null(image);
    return image;
}

static cmsCIELab lab_at(const libraw_processed_image_t *image, int x, int y)
{
    uint16_t pixel[3];
    memcpy(pixel, image->data + sizeof pixel * (size_t)(y * image->width + x), sizeof pixel);
    const double scale = 1.0 / UINT16_MAX;
    cmsCIELab lab;
    cmsXYZ2Lab(NULL, &lab, &(cmsCIEXYZ){scale * pixel[0], scale * pixel[1], scale * pixel[2]});
    return lab;
}

/* Against the darkest frame, which is at `index`. */
static void assert_libraw_agrees(chart_burst *chart, int index)
{
    assert_int_equal(superres_burst_save(chart->burst, "merge.dng", NULL, NULL), SUPERRES_OK);
    assert_int_equal(superres_save_frame(&chart->info, *chart->samples[index],
                                         sizeof *chart->samples[index], "frame.dng", NULL),
                     SUPERRES_OK);
    libraw_processed_image_t *merge = develop_in_libraw("merge.dng");
    libraw_processed_image_t *frame = develop_in_libraw("frame.dng");
    assert_int_equal(merge->width, 2 * frame->width);
    assert_int_equal(merge->height, 2 * frame->height);
    for (int y = PATCH / 2; y < frame->height; y += PATCH)
        for (int x = PATCH / 2; x < frame->width; x += PATCH) {
            const cmsCIELab merged = lab_at(merge, 2 * x, 2 * y), shot = lab_at(frame, x, y);
            assert_true(cmsDeltaE(&merged, &shot) < 1);
        }
    libraw_dcraw_clear_mem(merge);
    libraw_dcraw_clear_mem(frame);
}

static void libraw_develops_a_merge_like_its_reference(void **state)
{
    (void)state;
    for (int orientation = 1; orientation <= 8; orientation++) {
        chart_burst *chart = shoot(orientation, (float[]){1, 1}, 2);
        assert_libraw_agrees(chart, 0);
        put_away(chart);
    }
}

static void a_bracket_s_dng_holds_its_highlights(void **state)
{
    (void)state;
    chart_burst *chart = shoot(1, (float[]){4, 1, 2}, 3);
    assert_libraw_agrees(chart, 1);
    put_away(chart);
    TIFFSetWarningHandler(NULL);
    TIFF *tiff = TIFFOpen("merge.dng", "r");
    float baseline = 0;
    assert_true(TIFFGetField(tiff, TIFFTAG_BASELINEEXPOSURE, &baseline));
    TIFFClose(tiff);
    assert_true(fabsf(baseline - 2) < 0.02f);
}

static void a_saved_tiff_is_the_rendered_picture(void **state)
{
    (void)state;
    static uint16_t rendered[2 * WIDTH][2 * HEIGHT][3], row[2 * HEIGHT][3];
    const superres_image image = {rendered, sizeof row, 2 * HEIGHT, 2 * WIDTH, SUPERRES_RGB16};
    chart_burst *chart = shoot(6, (float[]){1, 1}, 2);
    superres_pending_file *file;
    assert_int_equal(superres_burst_render(chart->burst, 0, 0, &image, NULL), SUPERRES_OK);
    assert_int_equal(superres_burst_write(chart->burst, "out.tif", NULL, &file, NULL), SUPERRES_OK);
    put_away(chart);
    assert_int_equal(superres_pending_file_commit(file, NULL), SUPERRES_OK);

    TIFF *tiff = TIFFOpen("out.tif", "r");
    assert_int_equal(TIFFScanlineSize(tiff), sizeof row);
    for (int y = 0; y < image.height; y++) {
        assert_int_equal(TIFFReadScanline(tiff, row, (uint32_t)y, 0), 1);
        assert_memory_equal(row, rendered[y], sizeof row);
    }
    TIFFClose(tiff);
}

static void a_cancelled_save_can_be_repeated(void **state)
{
    (void)state;
    chart_burst *chart = shoot(1, (float[]){1, 1}, 2);
    chart->cancels = true;
    assert_int_equal(superres_burst_save(chart->burst, "out.png", NULL, NULL), SUPERRES_CANCELLED);
    assert_int_equal(count_files(), 0);
    chart->cancels = false;
    assert_int_equal(superres_burst_save(chart->burst, "out.png", NULL, NULL), SUPERRES_OK);
    assert_int_equal(count_files(), 1);
    put_away(chart);
}

static void the_chosen_reference_turns_every_format(void **state)
{
    (void)state;
    chart_burst *chart = shoot(6, (float[]){1}, 1);
    superres_burst_destroy(chart->burst);
    for (int y = 0; y < HEIGHT; y++) /* so blurred that it is not chosen */
        for (int x = 2; x < WIDTH; x++)
            chart->samples[0][y][x] =
                (uint16_t)((chart->samples[0][y][x] + 3 * chart->samples[0][y][x - 2]) / 4);
    chart->info.orientation = 1;
    add_frame(chart, 1, 1);
    add_frame(chart, 2, 1);
    assert_int_equal(
        superres_burst_create(chart->context, chart->frames, NULL, NULL, &chart->burst, NULL),
        SUPERRES_OK);
    int32_t width, height;
    superres_burst_size(chart->burst, &width, &height);
    assert_true(width > height);
    const char *names[] = {"out.tif", "out.dng"};
    for (int i = 0; i < 2; i++) {
        assert_int_equal(superres_burst_save(chart->burst, names[i], NULL, NULL), SUPERRES_OK);
        superres_frame_info info = {.size = sizeof info};
        superres_frames *saved;
        superres_frames_create(NULL, &saved, NULL);
        assert_int_equal(superres_frames_add_path(saved, names[i], false, NULL), SUPERRES_OK);
        superres_frames_describe(saved, 0, &info, NULL);
        superres_frames_destroy(saved);
        assert_true(info.width == width && info.height == height && info.orientation == 1);
    }
    put_away(chart);
}

static void a_null_image_is_an_argument_error(void **state)
{
    (void)state;
    chart_burst *chart = shoot(1, (float[]){1}, 1);
    superres_burst *burst = chart->burst;
    assert_int_equal(superres_burst_render(burst, 0, 0, NULL, NULL), SUPERRES_ERROR_ARGUMENT);
    assert_int_equal(superres_burst_render_frame(burst, 0, true, 0, 0, NULL, NULL),
                     SUPERRES_ERROR_ARGUMENT);
    assert_int_equal(superres_burst_inspect(burst, SUPERRES_LAYER_CLIPPING, 0, 0, 0, NULL, NULL),
                     SUPERRES_ERROR_ARGUMENT);
    assert_int_equal(superres_burst_develop_region(burst, NULL, 0, 0, 1, NULL, NULL),
                     SUPERRES_ERROR_ARGUMENT);
    put_away(chart);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(libraw_develops_a_merge_like_its_reference),
        folder_test(a_bracket_s_dng_holds_its_highlights),
        folder_test(a_saved_tiff_is_the_rendered_picture),
        folder_test(a_cancelled_save_can_be_repeated),
        folder_test(the_chosen_reference_turns_every_format),
        folder_test(a_null_image_is_an_argument_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
