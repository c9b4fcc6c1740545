/* Vendor raws. Without its version tag, a DNG is the TIFF/EP that several makers write. */
#include <libraw.h>
#include <string.h>

#include "dng_writer.h"
#include "io/read/camera_list.h"

enum { WIDTH = 64, HEIGHT = 48 };

/* The linker sends the library's calls through these, to add what LibRaw finds in maker notes. */
static libraw_raw_inset_crop_t inset;
static bool is_balanced;
int real_open(libraw_data_t *raw, const char *path) __asm__("__real_libraw_open_file");
int test_open(libraw_data_t *raw, const char *path) __asm__("__wrap_libraw_open_file");
int real_map(libraw_data_t *raw, void *bytes, size_t size) __asm__("__real_libraw_open_buffer");
int test_map(libraw_data_t *raw, void *bytes, size_t size) __asm__("__wrap_libraw_open_buffer");

static int add_notes(libraw_data_t *raw, int code)
{
#if LIBRAW_COMPILE_CHECK_VERSION_NOTLESS(0, 21)
    raw->sizes.raw_inset_crops[0] = inset;
#else
    raw->sizes.raw_inset_crop = inset;
#endif
    raw->color.as_shot_wb_applied = is_balanced;
    memcpy(raw->color.cam_mul, (float[]){2, 1, 1.5F, 1}, sizeof raw->color.cam_mul);
    return code;
}

int test_open(libraw_data_t *raw, const char *path)
{
    return add_notes(raw, real_open(raw, path));
}

int test_map(libraw_data_t *raw, void *bytes, size_t size)
{
    return add_notes(raw, real_map(raw, bytes, size));
}

static int number_for(int x, int y)
{
    return 600 + (int)(scramble((uint32_t)(y * WIDTH + x)) % 2000);
}

static dng *vendor_raw(const char *make, const char *model)
{
    dng *file = new_dng(WIDTH, HEIGHT, 1, (dng_layout){0});
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        file->numbers[i] = number_for(i % WIDTH, i / WIDTH);
    OMIT(file, first, SR_TAG_DNG_VERSION);
    OMIT(file, first, SR_TAG_COLOR_MATRIX_1);
    OMIT(file, first, SR_TAG_UNIQUE_CAMERA_MODEL);
    set_text(&file->first, SR_TAG_MAKE, make);
    set_text(&file->first, SR_TAG_MODEL, model);
    return file;
}

static void samples_pattern_and_tags_come_through(void **state)
{
    (void)state;
    const char *mosaics[] = {"RG/GB", "GR/BG", "GB/RG", "BG/GR"};
    for (int i = 0; i < 8; i++) {
        dng *file = vendor_raw("PENTAX", "PENTAX K-5");
        set_mosaic(file, mosaics[i % 4]);
        SET(file, first, SR_TAG_ORIENTATION, SHORT, i + 1);
        set_text(&file->first, SR_TAG_COPYRIGHT, "Mine");
        save_dng(file, "a.pef");
        loaded found = load("a.pef");
        assert_contains(found.info.encoding, "LibRaw");
        assert_string_equal(found.info.camera, "PENTAX K-5");
        assert_string_equal(found.frame->capture.notes.rights, "Mine");
        assert_int_equal(found.info.orientation, i + 1);
        assert_near(found.info.exposure_time, 0.01, 1e-8);
        assert_true(found.info.xyz_to_camera[0] > 0.5F && !strstr(heard, "does not know"));
        for (int cell = 0; cell < 4; cell++)
            assert_int_equal(found.info.pattern[cell],
                             mosaic_color(mosaics[i % 4], cell % 2, cell / 2));
        for (int y = 0; y < found.info.height; y++)
            for (int x = 0; x < found.info.width; x++)
                assert_int_equal(found.samples[y * found.info.width + x], number_for(x, y));
        unload(&found);
    }
}

static void a_sensor_that_clips_under_its_stated_white(void **state)
{
    (void)state;
    dng *file = vendor_raw("PENTAX", "PENTAX K-5");
    save_dng(file, "a.pef");
    loaded found = load("a.pef");
    const int clip = (int)(found.info.white * 0.9F);
    unload(&found);

    file = vendor_raw("PENTAX", "PENTAX K-5");
    for (int i = 0; i < 4 * WIDTH; i++)
        file->numbers[i] = clip - (i == 0);
    save_dng(file, "a.pef");
    found = load("a.pef");
    assert_int_equal(found.samples[0], clip - 1);
    assert_true(light_at(&found, 1, 0, 0) >= 1);
    unload(&found);
}

static void an_unknown_camera_is_named_with_a_remedy(void **state)
{
    (void)state;
    save_dng(vendor_raw("Acme", "Future 9"), "a.raw");
    superres_frames_destroy(open_frames("a.raw"));
    assert_int_equal(warning_count, 1);
    assert_contains(heard, "does not know the Acme Future 9");
    assert_contains(heard, "DNG Converter");

    dng *file = vendor_raw("Acme", "Future 9");
    SET(file, raw, SR_TAG_COMPRESSION, SHORT, 12345);
    save_dng(file, "a.raw");
    assert_refused("a.raw", SUPERRES_ERROR_UNSUPPORTED, "DNG Converter");
    assert_refused("a.raw", SUPERRES_ERROR_UNSUPPORTED, "Acme Future 9");
}

static void pixels_past_the_end_are_damage(void **state)
{
    (void)state;
    dng *file = vendor_raw("PENTAX", "PENTAX K-5");
    SET(file, raw, SR_TAG_STRIP_OFFSETS, LONG, 4000);
    save_dng(file, "a.pef");
    assert_refused("a.pef", SUPERRES_ERROR_INPUT, "damaged");
}

static void padding_beyond_the_cameras_crop_is_left_out(void **state)
{
    (void)state;
    save_dng(vendor_raw("PENTAX", "PENTAX K-5"), "a.pef");
    inset = (libraw_raw_inset_crop_t){
        .cleft = 1, .ctop = 1, .cwidth = WIDTH - 5, .cheight = HEIGHT - 4};
    loaded found = load("a.pef");
    inset = (libraw_raw_inset_crop_t){0};
    assert_true(found.info.width == WIDTH - 4 && found.info.height == HEIGHT - 3);
    assert_memory_equal(&found.frame->crop, &((superres_rect){1, 1, WIDTH - 5, HEIGHT - 4}),
                        sizeof(superres_rect));
    assert_int_equal(found.samples[5 * found.info.width + 7], number_for(7, 5));
    unload(&found);
}

static void a_balanced_file_is_not_balanced_again(void **state)
{
    (void)state;
    save_dng(vendor_raw("PENTAX", "PENTAX K-5"), "a.pef");
    loaded usual = load("a.pef");
    is_balanced = true;
    loaded balanced = load("a.pef");
    is_balanced = false;
    for (int c = 0; c < 3; c++) {
        assert_near(balanced.info.neutral[c], 1, 0);
        assert_near(balanced.info.xyz_to_camera[4 * c],
                    usual.info.xyz_to_camera[4 * c] / usual.info.neutral[c], 1e-6);
    }
    unload(&usual);
    unload(&balanced);
}

static void phase_ones_black_is_subtracted(void **state)
{
    (void)state;
    enum { BLACK = 1024, LIGHT = 3000, TAGS = 8, PIXELS = 256, META = PIXELS + 2 * WIDTH * HEIGHT };
    const int tags[TAGS][2] = {{0x108, WIDTH}, {0x109, HEIGHT}, {0x10c, WIDTH}, {0x10d, HEIGHT},
                               {0x10e, 0},     {0x10f, PIXELS}, {0x21d, BLACK}, {0x102, META}};
    buffer file = {0};
    put_bytes(&file, "IIIICwaR\14\0\0\0", 12);
    put_number(&file, TAGS, 8);
    for (int i = 0; i < TAGS; i++) {
        put_number(&file, (uint64_t)tags[i][0] | 4ULL << 32, 8);
        put_number(&file, 4 | (uint64_t)tags[i][1] << 32, 8);
    }
    while (file.size < META)
        put_number(&file, file.size < PIXELS ? 0 : BLACK + LIGHT, 2);
    put_bytes(&file, "DK01\0\0\0\0", 8); /* the serial number */
    write_file("a.iiq", file.bytes, file.size);
    buffer_free(&file);
    loaded found = load("a.iiq");
    assert_near(found.samples[WIDTH + 3] - found.info.black, LIGHT, 0);
    unload(&found);
}

static void a_camera_that_only_begins_like_a_known_one_is_unknown(void **state)
{
    (void)state;
    static const char *const known[] = {"Sony ILCE-7R (A7R)",
                                        "Sony ILCE-7RM2 (A7R II)",
                                        "Sony DSC-RX100",
                                        "Sony DSC-RX100 III",
                                        "Nikon Z 6",
                                        "Nikon Z 6 II",
                                        "Olympus E-M1",
                                        "Olympus E-M1 Mark II",
                                        "Pentax K-5",
                                        "Pentax K-5 IIs",
                                        "Canon EOS R",
                                        "Canon EOS 550D / Rebel T2i / Kiss X4",
                                        "Panasonic DC-S5",
                                        "Panasonic DC-S5 MkII",
                                        NULL};
    static const char *const listed[][2] = {{"Sony", "ILCE-7RM2"},   {"Sony", "DSC-RX100M3"},
                                            {"Nikon", "Z 6_2"},      {"Olympus", "E-M1MarkII"},
                                            {"Pentax", "K-5 II s"},  {"Canon", "EOS REBEL T2i"},
                                            {"Panasonic", "DC-S5M2"}};
    static const char *const newer[][2] = {
        {"Sony", "ILCE-7RM5"}, {"Nikon", "Z 6_3"}, {"Canon", "EOS R8"}, {"Olympus", "E-M1MarkIII"}};
    for (int i = 0; i < COUNT(listed); i++)
        assert_false(sr_only_begins_as_known(known, listed[i][0], listed[i][1]));
    for (int i = 0; i < COUNT(newer); i++)
        assert_true(sr_only_begins_as_known(known, newer[i][0], newer[i][1]));

    save_dng(vendor_raw("PENTAX", "PENTAX K-5 VII"), "a.pef");
    superres_frames_destroy(open_frames("a.pef"));
    assert_contains(heard, "does not know the Pentax K-5 VII");
    assert_contains(heard, "conda-forge");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(samples_pattern_and_tags_come_through),
        SCRATCH_TEST(a_sensor_that_clips_under_its_stated_white),
        SCRATCH_TEST(an_unknown_camera_is_named_with_a_remedy),
        SCRATCH_TEST(pixels_past_the_end_are_damage),
        SCRATCH_TEST(padding_beyond_the_cameras_crop_is_left_out),
        SCRATCH_TEST(a_balanced_file_is_not_balanced_again),
        SCRATCH_TEST(phase_ones_black_is_subtracted),
        SCRATCH_TEST(a_camera_that_only_begins_like_a_known_one_is_unknown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
