#include "support.h"

#include <dirent.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/status.h"

static char folder[64];

int enter_folder(void **state)
{
    (void)state;
    snprintf(folder, sizeof folder, "/tmp/superres-output-XXXXXX");
    return mkdtemp(folder) ? chdir(folder) : -1;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

int leave_folder(void **state)
{
    (void)state;
    return chdir("/") || nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

sr_frame tagged_frame(void)
{
    return (sr_frame){
        .info = {.size = sizeof(superres_frame_info),
                 .channels = 3,
                 .exposure_time = 1.0f / 250,
                 .f_number = 2.8f,
                 .iso = 400,
                 .neutral = {0.5f, 1, 0.625f}},
        .color = {.illuminant_count = 1,
                  .illuminants = {{.illuminant = 21,
                                   .xyz_to_camera = {0.67f, -0.06f, -0.10f, -0.43f, 1.25f, 0.20f,
                                                     -0.09f, 0.22f, 0.57f}}}},
        .capture = {.make = "Acme",
                    .model = "Acme One",
                    .unique_model = "Acme One",
                    .lens = "Prime \"35\"",
                    .lens_range = {35, 35, 1.4f, 1.4f},
                    .date_time = "2024:02:29 23:59:58",
                    .subsecond = "25",
                    .time_zone = "+11:00",
                    .focal_length = 35,
                    .focal_length_35 = 52,
                    .lens_make = "Optik",
                    .subject_distance = 2.5f,
                    .exposure_bias = -2.0f / 3,
                    .has_exposure_bias = true,
                    .notes = {4, "</rdf:li> & ]]> é", "heron\n<a b='c'>&amp;\nZ\xfcrich\1\n",
                              .hierarchy = "Birds|heron\n", .title = "Dawn", .label = "Red",
                              .creators = "Zoë\x1b[2J\nAnn\n", .rights = "© 100%s"},
                    .has_position = true,
                    .has_altitude = true,
                    .latitude = -33.8567,
                    .longitude = 151.2153,
                    .altitude = -3.5},
    };
}

float test_sample(int x, int y, int channel)
{
    const uint32_t noise = ((uint32_t)x * 3 + (uint32_t)y * 7919 + (uint32_t)channel) * 2654435761u;
    const int slope = abs((x * (channel + 1) + y * (3 - channel)) % 1000 - 500);
    return (float)slope / 512 + (float)(noise >> 16) / (1 << 23);
}

void fill_row(superres_format format, int width, int y, void *row)
{
    for (int i = 0; i < 3 * width; i++) {
        const float value = test_sample(i / 3, y, i % 3);
        if (format == SUPERRES_RGB8)
            ((uint8_t *)row)[i] = (uint8_t)(value * UINT8_MAX);
        else if (format == SUPERRES_RGB16)
            ((uint16_t *)row)[i] = (uint16_t)(value * UINT16_MAX);
        else
            ((float *)row)[i] = value;
    }
}

static superres_status stream(const sr_picture *picture, superres_band_sink sink, void *user,
                              superres_error *error)
{
    const test_picture *test = picture->source;
    const size_t stride = sr_picture_row_bytes(picture) + test->padding;
    char *rows = calloc((size_t)test->band_rows, stride);
    superres_status status = SUPERRES_OK;
    for (int y = 0; y < picture->height && status == SUPERRES_OK; y += test->band_rows) {
        const superres_image band = {rows, stride, picture->width,
                                     sr_imin(test->band_rows, picture->height - y),
                                     picture->format};
        for (int i = 0; i < band.height; i++)
            fill_row(band.format, band.width, y + i, rows + (size_t)i * stride);
        status = sink(user, y, &band, error);
        if (status == SUPERRES_OK && test->after_band)
            status = test->after_band(error);
    }
    free(rows);
    return status;
}

superres_status write_picture(const char *path, test_picture test, superres_pending_file **file,
                              superres_error *error)
{
    const sr_frame frame = tagged_frame();
    test.options.size = sizeof test.options;
    test.band_rows = test.band_rows ? test.band_rows : 16;
    test.settings.saturation = 1;
    sr_picture picture = {.width = test.width ? test.width : 67,
                          .height = test.height ? test.height : 41,
                          .reference = test.reference ? test.reference : &frame,
                          .settings = &test.settings,
                          .scene.headroom = sr_max(test.headroom, 1),
                          .stream = stream,
                          .source = &test};
    const sr_file_format *format;
    *file = NULL;
    SR_TRY(sr_choose_format(path, &test.options, &format, &picture, error));
    SR_TRY(sr_pending_merge_open(NULL, path, &test.options, file, error));
    SR_TRY(sr_check_room(format, &picture, sr_pending_file_output(*file), error));
    return sr_write_picture(format, picture, sr_pending_file_output(*file), error);
}

superres_status save_picture(const char *path, test_picture test, superres_error *error)
{
    superres_pending_file *file;
    const superres_status status = write_picture(path, test, &file, error);
    if (status == SUPERRES_OK)
        return superres_pending_file_commit(file, error);
    superres_pending_file_discard(file);
    return status;
}

superres_frame_info bayer_info(int width, int height)
{
    const sr_frame frame = tagged_frame();
    superres_frame_info info = frame.info;
    info.width = width;
    info.height = height;
    info.channels = 1;
    info.pattern_width = info.pattern_height = 2;
    memcpy(info.pattern, (uint8_t[]){0, 1, 1, 2}, 4);
    memcpy(info.xyz_to_camera, frame.color.illuminants[0].xyz_to_camera, sizeof info.xyz_to_camera);
    snprintf(info.camera, sizeof info.camera, "Acme One");
    return info;
}

superres_status save_mosaic(const char *path, superres_error *error)
{
    enum { SIDE = 64 };
    static const uint16_t samples[SIDE * SIDE];
    const superres_frame_info info = bayer_info(SIDE, SIDE);
    return superres_save_frame(&info, samples, SIDE * sizeof *samples, path, error);
}

file_content read_file(const char *path)
{
    struct stat status;
    assert_int_equal(stat(path, &status), 0);
    const file_content content = {(size_t)status.st_size, malloc((size_t)status.st_size + 1)};
    FILE *stream = fopen(path, "rb");
    assert_non_null(stream);
    assert_int_equal(fread(content.bytes, 1, content.size, stream), content.size);
    fclose(stream);
    return content;
}

void write_file(const char *path, const void *bytes, size_t size)
{
    FILE *stream = fopen(path, "wb");
    assert_non_null(stream);
    assert_int_equal(fwrite(bytes, 1, size, stream), size);
    assert_int_equal(fclose(stream), 0);
}

void assert_content(const char *path, file_content expected)
{
    const file_content found = read_file(path);
    assert_int_equal(found.size, expected.size);
    assert_true(memcmp(found.bytes, expected.bytes, expected.size) == 0);
    free(found.bytes);
    free(expected.bytes);
}

int count_files(void)
{
    DIR *listing = opendir(".");
    int entries = 0;
    while (listing && readdir(listing))
        entries++;
    if (listing)
        closedir(listing);
    return entries - 2;
}

void assert_failure(superres_status status, const superres_error *error, superres_status expected,
                    const char *words)
{
    assert_int_equal(status, expected);
    if (!strstr(error->message, words))
        fail_msg("\"%s\" does not say \"%s\"", error->message, words);
}
