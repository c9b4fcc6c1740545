/* JPEG, PNG and TIFF files become linear by their profile. */
#include <lcms2.h>
#include <math.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>
#include <tiffio.h>
#include <unistd.h>

#include "dng_writer.h"

enum { WIDTH = 21, HEIGHT = 18 };

static int code_at(int x, int y, int plane)
{
    return x == WIDTH - 1 && y == 0 ? 255 : 10 + 5 * x + 3 * y + 40 * plane;
}

static double from_srgb(double code)
{
    return code <= 0.04045 ? code / 12.92 : pow((code + 0.055) / 1.055, 2.4);
}

/* A gamma of 0 stands for sRGB. The file is left loaded. */
static loaded assert_picture(const char *path, int channels, double gamma, double tolerance)
{
    loaded found = load(path);
    assert_true(found.info.width == WIDTH && found.info.height == HEIGHT);
    assert_true(found.info.channels == channels && found.frame->color.already_toned);
    for (int i = 0; i < WIDTH * HEIGHT * channels; i++) {
        const int x = i / channels % WIDTH, y = i / channels / WIDTH, c = i % channels;
        const double code = code_at(x, y, c) / 255.0;
        assert_near(light_at(&found, x, y, c), gamma > 0 ? pow(code, gamma) : from_srgb(code),
                    tolerance);
    }
    return found;
}

static buffer saved_profile(cmsHPROFILE profile)
{
    cmsUInt32Number size = 0;
    cmsSaveProfileToMem(profile, NULL, &size);
    buffer icc = {.bytes = malloc(size), .size = size};
    assert_true(cmsSaveProfileToMem(profile, icc.bytes, &size));
    cmsCloseProfile(profile);
    return icc;
}

/* ProPhoto's primaries. */
static cmsHPROFILE wide_profile(double gamma)
{
    const cmsCIExyYTRIPLE primaries = {
        {0.7347, 0.2653, 1}, {0.1596, 0.8404, 1}, {0.0366, 0.0001, 1}};
    cmsToneCurve *curve = cmsBuildGamma(NULL, gamma);
    cmsHPROFILE profile =
        cmsCreateRGBProfile(cmsD50_xyY(), &primaries, (cmsToneCurve *[]){curve, curve, curve});
    cmsFreeToneCurve(curve);
    return profile;
}

/* EXIF for a picture turned by a quarter, in Adobe RGB as cameras mark it. */
static const char turned_exif[] = "Exif\0\0MM\0*\0\0\0\10\0\2"
                                  "\x01\x12\0\3\0\0\0\1\0\6\0\0"
                                  "\x87\x69\0\4\0\0\0\1\0\0\0\x26\0\0\0\0"
                                  "\0\1\xa0\x05\0\4\0\0\0\1\0\0\0\x38\0\0\0\0"
                                  "\0\1\0\1\0\2\0\0\0\4R03\0\0\0\0";

typedef struct {
    int type, bits, interlace;
    double gamma;
    buffer icc;
} png_options;

static void write_png(const char *path, png_options options)
{
    FILE *file = fopen(path, "wb");
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop tags = png_create_info_struct(png);
    png_init_io(png, file);
    png_set_IHDR(png, tags, WIDTH, HEIGHT, options.bits, options.type, options.interlace, 0, 0);
    png_set_eXIf_1(png, tags, sizeof turned_exif - 6, (png_bytep)turned_exif + 6);
    if (options.gamma > 0)
        png_set_gAMA(png, tags, 1 / options.gamma);
    if (options.icc.bytes)
        png_set_iCCP(png, tags, "wide", 0, options.icc.bytes, (png_uint_32)options.icc.size);
    png_write_info(png, tags);
    const int channels = png_get_channels(png, tags), size = options.bits / 8;
    uint8_t pixels[HEIGHT][WIDTH * 8], *rows[HEIGHT];
    for (int y = 0; y < HEIGHT; y++) {
        rows[y] = pixels[y];
        /* The two bytes differ, so that their order shows. */
        for (int i = 0; i < WIDTH * channels * size; i++)
            pixels[y][i] =
                (uint8_t)(code_at(i / size / channels, y, i / size % channels) - i % size);
    }
    png_write_image(png, rows);
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &tags);
    fclose(file);
}

static void png_of_each_kind(void **state)
{
    (void)state;
    const int types[] = {PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGBA, PNG_COLOR_TYPE_GRAY,
                         PNG_COLOR_TYPE_GA};
    for (int i = 0; i < 16; i++) {
        const double gamma = i % 3 == 0 ? 1 : 0;
        write_png("a.dng", (png_options){.type = types[i % 4],
                                         .bits = i & 4 ? 16 : 8,
                                         .interlace = i / 8,
                                         .gamma = gamma});
        loaded found = assert_picture("a.dng", i % 4 < 2 ? 3 : 1, gamma, 5e-5);
        assert_int_equal(found.info.orientation, 6);
        assert_int_equal(found.frame->color.illuminant_count, 0);
        unload(&found);
    }
}

static void a_profile_gives_curves_and_primaries(void **state)
{
    (void)state;
    buffer icc = saved_profile(wide_profile(1.8));
    write_png("a.png", (png_options){.type = PNG_COLOR_TYPE_RGB, .bits = 8, .icc = icc});
    buffer_free(&icc);
    loaded found = assert_picture("a.png", 3, 1.8, 3e-4);
    assert_near(found.frame->color.illuminants[0].forward[0], 0.7977, 1e-3);
    assert_near(found.info.xyz_to_camera[0], 1.3459, 2e-3);
    assert_true(light_at(&found, WIDTH - 1, 0, 2) >= 1);
    unload(&found);
}

static void write_jpeg(const char *path, int channels, int marker, const buffer *content)
{
    uint16_t codes[WIDTH * HEIGHT * 3];
    for (int i = 0; i < WIDTH * HEIGHT * channels; i++)
        codes[i] = (uint16_t)code_at(i / channels % WIDTH, i / channels / WIDTH, i % channels);
    buffer plain = {0}, out = {.big_endian = true};
    encode_lossy_jpeg(&plain, codes, WIDTH, HEIGHT, channels);
    put_number(&out, 0xffd8ffe0 + marker, 4);
    put_number(&out, content->size + 2, 2);
    put_bytes(&out, content->bytes, content->size);
    put_bytes(&out, plain.bytes + 2, plain.size - 2);
    write_file(path, out.bytes, out.size);
    buffer_free(&plain);
    buffer_free(&out);
}

static void jpeg_by_its_markers(void **state)
{
    (void)state;
    buffer content = {0};
    for (int channels = 1; channels <= 3; channels += 2) {
        write_jpeg("a", channels, 5, &content);
        loaded plain = assert_picture("a", channels, 0, 0.02);
        unload(&plain);
    }

    put_bytes(&content, turned_exif, sizeof turned_exif);
    write_jpeg("a", 3, 1, &content);
    loaded adobe = assert_picture("a", 3, 2.2, 0.02);
    assert_int_equal(adobe.info.orientation, 6);
    assert_near(adobe.frame->color.illuminants[0].forward[0], 0.6097, 1e-3);
    unload(&adobe);

    buffer icc = saved_profile(wide_profile(1));
    content.size = 0;
    put_bytes(&content, "ICC_PROFILE\0\1\1", 14);
    put_bytes(&content, icc.bytes, icc.size);
    write_jpeg("a", 3, 2, &content);
    loaded linear = assert_picture("a", 3, 1, 0.02);
    unload(&linear);

    content.size = 60;
    write_jpeg("a", 3, 2, &content);
    loaded spoiled = assert_picture("a", 3, 0, 0.02);
    assert_contains(heard, "sRGB is assumed");
    unload(&spoiled);
    buffer_free(&content);
    buffer_free(&icc);
}

typedef struct {
    const char *mode;
    int bits, channels, photometric;
    bool tiled, planes_apart;
    buffer icc;
} tiff_options;

static void write_tiff_block(TIFF *tiff, tiff_options options, int left, int top, int plane)
{
    const int width = options.tiled ? 16 : WIDTH,
              step = options.planes_apart ? 1 : options.channels;
    buffer block = {0};
    for (int i = 0; i < width * step * (options.tiled ? 16 : 1); i++) {
        const int code = code_at(left + i / step % width, top + i / step / width, plane + i % step);
        const uint16_t narrow = (uint16_t)(code * 257);
        const float wide = (float)code / 255;
        put_bytes(&block, options.bits == 32 ? (const void *)&wide : &narrow,
                  (size_t)options.bits / 8);
    }
    assert_true((options.tiled ? TIFFWriteTile(tiff, block.bytes, left, top, 0, plane)
                               : TIFFWriteScanline(tiff, block.bytes, top, plane)) > 0);
    buffer_free(&block);
}

static void write_tiff(const char *path, tiff_options options)
{
    TIFF *tiff = TIFFOpen(path, options.mode);
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, WIDTH);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, HEIGHT);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, options.bits);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, options.channels);
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT,
                 options.bits == 32 ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, options.photometric);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, options.planes_apart ? 2 : 1);
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, COMPRESSION_LZW);
    TIFFSetField(tiff, TIFFTAG_ORIENTATION, 8);
    TIFFSetField(tiff, TIFFTAG_MAKE, "Canon");
    if (options.photometric == PHOTOMETRIC_RGB && options.channels == 4)
        TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, (uint16_t[]){EXTRASAMPLE_UNASSALPHA});
    if (options.icc.bytes)
        TIFFSetField(tiff, TIFFTAG_ICCPROFILE, (uint32_t)options.icc.size, options.icc.bytes);
    TIFFSetField(tiff, options.tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, 16);
    if (options.tiled)
        TIFFSetField(tiff, TIFFTAG_TILEWIDTH, 16);
    for (int plane = 0; plane < (options.planes_apart ? options.channels : 1); plane++)
        for (int y = 0; y < HEIGHT; y += options.tiled ? 16 : 1)
            for (int x = 0; x < WIDTH; x += options.tiled ? 16 : WIDTH)
                write_tiff_block(tiff, options, x, y, plane);
    TIFFClose(tiff);
}

static void tiff_of_each_kind(void **state)
{
    (void)state;
    const char *modes[] = {"wl", "wb", "w8"};
    const int channel_counts[] = {1, 3, 4};
    for (int i = 0; i < 36; i++) {
        const int channels = channel_counts[i / 3 % 3], bits = 8 << i % 3;
        write_tiff("a.raw", (tiff_options){.mode = modes[i / 2 % 3],
                                           .bits = bits,
                                           .channels = channels,
                                           .photometric = channels > 1 ? PHOTOMETRIC_RGB
                                                                       : PHOTOMETRIC_MINISBLACK,
                                           .tiled = i / 9 % 2,
                                           .planes_apart = i / 18});
        loaded found = assert_picture("a.raw", channels > 1 ? 3 : 1, bits == 32 ? 1 : 0, 5e-5);
        assert_int_equal(found.info.orientation, 8);
        unload(&found);
    }
    write_tiff("a.tif",
               (tiff_options){
                   .mode = "w", .bits = 8, .channels = 4, .photometric = PHOTOMETRIC_SEPARATED});
    assert_refused("a.tif", SUPERRES_ERROR_UNSUPPORTED, "CMYK");
}

static void a_profile_of_tables_is_followed(void **state)
{
    (void)state;
    cmsHPROFILE source = wide_profile(1.8), xyz = cmsCreateXYZProfile();
    cmsHTRANSFORM transform =
        cmsCreateTransform(source, TYPE_RGB_16, xyz, TYPE_XYZ_16, INTENT_RELATIVE_COLORIMETRIC, 0);
    buffer icc = saved_profile(cmsTransform2DeviceLink(transform, 4.3, cmsFLAGS_GUESSDEVICECLASS));
    cmsDeleteTransform(transform);
    cmsCloseProfile(source);
    cmsCloseProfile(xyz);
    write_tiff(
        "a.tif",
        (tiff_options){
            .mode = "w", .bits = 16, .channels = 3, .photometric = PHOTOMETRIC_RGB, .icc = icc});
    buffer_free(&icc);
    loaded found = assert_picture("a.tif", 3, 1.8, 2e-3);
    assert_null(strstr(heard, "sRGB"));
    unload(&found);
}

static void pictures_that_are_cut_short(void **state)
{
    (void)state;
    write_jpeg("a.jpg", 3, 5, &(buffer){0});
    write_png("a.png", (png_options){.type = PNG_COLOR_TYPE_RGB, .bits = 8});
    write_tiff("a.tif", (tiff_options){
                            .mode = "w", .bits = 8, .channels = 3, .photometric = PHOTOMETRIC_RGB});
    const char *paths[] = {"a.jpg", "a.png", "a.tif"};
    for (int i = 0; i < COUNT(paths); i++) {
        buffer whole = read_file(paths[i]);
        for (size_t size = 9; size + 60 < whole.size; size += 37) {
            write_file(paths[i], whole.bytes, size);
            assert_refused(paths[i], SUPERRES_ERROR_INPUT, i == 0 ? "damaged" : "cut short");
        }
        buffer_free(&whole);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {SCRATCH_TEST(png_of_each_kind),
                                       SCRATCH_TEST(a_profile_gives_curves_and_primaries),
                                       SCRATCH_TEST(jpeg_by_its_markers),
                                       SCRATCH_TEST(tiff_of_each_kind),
                                       SCRATCH_TEST(a_profile_of_tables_is_followed),
                                       SCRATCH_TEST(pictures_that_are_cut_short)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
