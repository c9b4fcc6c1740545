/* What TIFF, PNG and JPEG readers get back. */
#include <math.h>
#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tiffio.h>

#include <jpeglib.h>

#include "color/profile.h"
#include "support.h"

/* The larger ones span several strips, pieces and batches. */
static const test_picture SHAPES[] = {
    {.width = 1, .height = 1},
    {.width = 1, .height = 300, .band_rows = 7},
    {.width = 701, .height = 613, .band_rows = 97},
    {.width = 701, .height = 263, .band_rows = 263, .padding = 20},
    {.width = 50021, .height = 3, .band_rows = 1},
};
enum { SHAPE_COUNT = sizeof SHAPES / sizeof *SHAPES };

static void assert_row(const void *row, int depth, int width, int y)
{
    const size_t bytes = (size_t)width * 3 * (size_t)depth / 8;
    void *expected = malloc(bytes);
    const superres_format whole = depth == 8 ? SUPERRES_RGB8 : SUPERRES_RGB16;
    fill_row(depth == 32 ? SUPERRES_RGB_FLOAT : whole, width, y, expected);
    assert_true(memcmp(row, expected, bytes) == 0);
    free(expected);
}

static void assert_profile(const void *bytes, size_t size, superres_color color)
{
    const sr_frame frame = tagged_frame();
    sr_profile profile;
    assert_int_equal(sr_make_profile(color, &frame, &profile, NULL), SUPERRES_OK);
    assert_int_equal(size, profile.size);
    assert_memory_equal(bytes, profile.bytes, size);
}

static void assert_tiff(const char *path, test_picture test)
{
    TIFF *tiff = TIFFOpen(path, "r");
    assert_non_null(tiff);
    uint32_t height = 0, profile_size = 0;
    uint16_t compression = 0, sample_format = 0;
    void *profile = NULL;
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &height);
    TIFFGetField(tiff, TIFFTAG_COMPRESSION, &compression);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLEFORMAT, &sample_format);
    TIFFGetField(tiff, TIFFTAG_ICCPROFILE, &profile_size, &profile);
    assert_false(TIFFIsBigTIFF(tiff));
    assert_int_equal(height, test.height);
    assert_int_equal(compression != COMPRESSION_NONE, test.options.compress);
    assert_int_equal(sample_format == SAMPLEFORMAT_IEEEFP, test.options.depth == 32);
    assert_int_equal(TIFFScanlineSize(tiff), test.width * 3 * test.options.depth / 8);
    assert_profile(profile, profile_size, test.settings.color);
    void *row = malloc((size_t)TIFFScanlineSize(tiff));
    for (int y = 0; y < test.height; y++) {
        assert_int_equal(TIFFReadScanline(tiff, row, (uint32_t)y, 0), 1);
        assert_row(row, test.options.depth, test.width, y);
    }
    free(row);
    TIFFClose(tiff);
}

static void tiff_is_exact(void **state)
{
    (void)state;
    for (int variant = 0; variant < 6 * SHAPE_COUNT; variant++) {
        test_picture test = SHAPES[variant / 6];
        test.options.depth = 8 << variant % 3;
        test.options.compress = variant % 6 >= 3;
        test.settings.color = (superres_color)(variant % 7);
        assert_int_equal(save_picture("out.tiff", test, NULL), SUPERRES_OK);
        assert_tiff("out.tiff", test);
    }
}

static void fail_on_complaint(png_structp png, png_const_charp message)
{
    (void)png;
    fail_msg("libpng: %s", message);
}

static void assert_png(const char *path, test_picture test)
{
    FILE *stream = fopen(path, "rb");
    png_structp png =
        png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, fail_on_complaint, fail_on_complaint);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, stream);
    png_read_png(png, info, PNG_TRANSFORM_SWAP_ENDIAN, NULL);
    assert_int_equal(png_get_image_width(png, info), test.width);
    assert_int_equal(png_get_image_height(png, info), test.height);
    assert_int_equal(png_get_bit_depth(png, info), test.options.depth);
    for (int y = 0; y < test.height; y++)
        assert_row(png_get_rows(png, info)[y], test.options.depth, test.width, y);
    char *name = NULL;
    int method = 0;
    png_bytep profile = NULL;
    png_uint_32 profile_size = 0;
    png_get_iCCP(png, info, &name, &method, &profile, &profile_size);
    assert_profile(profile, profile_size, test.settings.color);
    png_destroy_read_struct(&png, &info, NULL);
    fclose(stream);
}

static void png_is_exact(void **state)
{
    (void)state;
    for (int variant = 0; variant < 2 * SHAPE_COUNT; variant++) {
        test_picture test = SHAPES[variant / 2];
        test.options.depth = 8 << variant % 2;
        test.settings.color = (superres_color)(variant % 7);
        assert_int_equal(save_picture("out.PNG", test, NULL), SUPERRES_OK);
        assert_png("out.PNG", test);
    }
}

/* Root mean square, in levels of 255. */
static double jpeg_error(int quality)
{
    enum { WIDTH = 1003, HEIGHT = 517 };
    const test_picture test = {.width = WIDTH,
                               .height = HEIGHT,
                               .band_rows = 37,
                               .padding = 5,
                               .options.jpeg_quality = quality,
                               .settings.color = SUPERRES_COLOR_DISPLAY_P3};
    assert_int_equal(save_picture("out.jpeg", test, NULL), SUPERRES_OK);
    const file_content content = read_file("out.jpeg");
    struct jpeg_error_mgr errors;
    struct jpeg_decompress_struct codec = {.err = jpeg_std_error(&errors)};
    jpeg_create_decompress(&codec);
    jpeg_mem_src(&codec, content.bytes, content.size);
    jpeg_save_markers(&codec, JPEG_APP0 + 2, UINT16_MAX);
    jpeg_read_header(&codec, TRUE);
    JOCTET *profile = NULL;
    unsigned profile_size = 0;
    jpeg_read_icc_profile(&codec, &profile, &profile_size);
    assert_profile(profile, profile_size, test.settings.color);
    jpeg_start_decompress(&codec);
    assert_int_equal(codec.output_width, WIDTH);
    double squares = 0;
    for (int y = 0; y < HEIGHT; y++) {
        uint8_t row[3 * WIDTH], expected[3 * WIDTH];
        assert_int_equal(jpeg_read_scanlines(&codec, (JSAMPROW[]){row}, 1), 1);
        fill_row(SUPERRES_RGB8, WIDTH, y, expected);
        for (int i = 0; i < 3 * WIDTH; i++)
            squares += (row[i] - expected[i]) * (row[i] - expected[i]);
    }
    jpeg_finish_decompress(&codec);
    assert_int_equal(errors.num_warnings, 0);
    jpeg_destroy_decompress(&codec);
    free(profile);
    free(content.bytes);
    return sqrt(squares / (3 * WIDTH * HEIGHT));
}

static void jpeg_follows_its_quality(void **state)
{
    (void)state;
    const double standard = jpeg_error(0);
    assert_true(standard < 1.5);
    assert_true(jpeg_error(100) < standard);
    assert_true(jpeg_error(20) > 2 * standard);
}

static void the_bands_leave_no_trace(void **state)
{
    (void)state;
    const char *paths[] = {"out.tif", "out.tif", "out.png", "out.jpg"};
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++) {
        test_picture test = SHAPES[2];
        test.options.compress = i > 0;
        assert_int_equal(save_picture(paths[i], test, NULL), SUPERRES_OK);
        const file_content first = read_file(paths[i]);
        test.band_rows = 5;
        assert_int_equal(save_picture(paths[i], test, NULL), SUPERRES_OK);
        assert_content(paths[i], first);
    }
}

static superres_status stop(superres_error *error)
{
    (void)error;
    return SUPERRES_CANCELLED;
}

static int tiff_version_for(int side)
{
    const test_picture test = {
        .width = side, .height = side, .options.compress = true, .after_band = stop};
    superres_pending_file *file;
    assert_int_equal(write_picture("out.tif", test, &file, NULL), SUPERRES_CANCELLED);
    TIFFHeaderCommon header;
    assert_true(sr_output_read_at(sr_pending_file_output(file), 0, &header, sizeof header));
    superres_pending_file_discard(file);
    return header.tiff_version;
}

static void a_tiff_past_4_gib_is_big_from_the_start(void **state)
{
    (void)state;
    assert_int_equal(tiff_version_for(26000), TIFF_VERSION_CLASSIC);
    assert_int_equal(tiff_version_for(26755), TIFF_VERSION_BIG); /* the tags take it past */
    assert_int_equal(tiff_version_for(30000), TIFF_VERSION_BIG);
}

static void what_cannot_fit_is_refused_before_the_first_band(void **state)
{
    (void)state;
    const struct {
        const char *path;
        int width, height;
        const char *words;
    } cases[] = {{"out.dng", 30000, 30000, "under 4 GiB"},
                 {"out.dng", 100, 65001, "at most 65000"},
                 {"out.jpg", 65501, 100, "at most 65500"},
                 {"out.tif", 100000, 2000000000, "MB left"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const test_picture test = {
            .width = cases[i].width, .height = cases[i].height, .after_band = stop};
        superres_error error;
        assert_failure(save_picture(cases[i].path, test, &error), &error, SUPERRES_ERROR_OUTPUT,
                       cases[i].words);
    }
    assert_int_equal(count_files(), 0);
}

static void wrong_options_are_named(void **state)
{
    (void)state;
    const struct {
        const char *path;
        int depth, quality;
        const char *words;
    } cases[] = {{"out.bmp", 0, 0, "must end in"}, {"a.tif/out", 0, 0, "must end in"},
                 {NULL, 0, 0, "must end in"},      {"out.tif", 12, 0, "not 12"},
                 {"out.png", 32, 0, "PNG cannot"}, {"out.jpg", 16, 0, "JPEG cannot"},
                 {"out.dng", 8, 0, "DNG cannot"},  {"out.jpg", 0, 101, "not 101"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const superres_save_options options = {
            .size = sizeof options, .depth = cases[i].depth, .jpeg_quality = cases[i].quality};
        superres_error error;
        assert_failure(superres_save_check(NULL, cases[i].path, &options, &error), &error,
                       SUPERRES_ERROR_ARGUMENT, cases[i].words);
    }
}

int main(void)
{
    setenv("SUPERRES_THREADS", "2", 1); /* sets the size of a batch */
    const struct CMUnitTest tests[] = {
        folder_test(tiff_is_exact),
        folder_test(png_is_exact),
        folder_test(jpeg_follows_its_quality),
        folder_test(the_bands_leave_no_trace),
        folder_test(a_tiff_past_4_gib_is_big_from_the_start),
        folder_test(what_cannot_fit_is_refused_before_the_first_band),
        folder_test(wrong_options_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
