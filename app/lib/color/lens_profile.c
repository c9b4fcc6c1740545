#include "color/lens_profile.h"

#include <ctype.h>
#include <lensfun.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "os/thread.h"

static const float FAR_METRES = 1000;

/* The file's own crop factor stands in for a body that is too new, and tells of a crop mode. */
static lfCamera camera_of(const lfDatabase *database, const sr_capture_tags *capture)
{
    const bool is_named = capture->make[0] && capture->model[0];
    const lfCamera **found =
        is_named ? lf_db_find_cameras(database, capture->make, capture->model) : NULL;
    if (is_named && !found) /* LibRaw shortens both names */
        found = lf_db_find_cameras_ext(database, capture->make, capture->model, 0);
    lfCamera camera = found ? *found[0] : (lfCamera){0};
    lf_free((void *)found);
    const float stated = capture->focal_length_35 / capture->focal_length;
    if (stated > 1.2f * camera.CropFactor)
        camera.CropFactor = stated;
    return camera;
}

/* Lensfun wants every word to match, but its names have no "24.0", nor Sigma's "| Art 012". */
static void simplify_name(const char *name, char *simple)
{
    for (; *name && *name != '|'; name++)
        if (name[0] == '.' && name[1] == '0' && !isdigit((unsigned char)name[2]))
            name++;
        else
            *simple++ = *name;
    *simple = '\0';
}

/* Such as "24-70 mm f/2.8", which many makers' lenses answer to. */
static bool is_only_numbers(const char *name)
{
    return name[strspn(name, "0123456789 .,-/:mMfF")] == '\0';
}

static const char *find_lens(const lfDatabase *database, const lfCamera *camera, const char *name,
                             const lfLens **lens)
{
    const bool is_built_in = camera->Mount && islower((unsigned char)camera->Mount[0]);
    if (!is_built_in && !name[0])
        return "the file does not say which lens it is";
    const lfLens **found = lf_db_find_lenses_hd(database, camera, NULL, is_built_in ? "" : name, 0);
    bool is_alone = true;
    for (int n = 1; found && found[n]; n++)
        is_alone &= strcmp(found[n]->Model, found[0]->Model) == 0;
    *lens = found ? found[0] : NULL;
    lf_free((void *)found);
    if (!*lens)
        return "Lensfun does not know the lens; lensfun-update-data fetches newer ones";
    return is_alone || is_built_in || !is_only_numbers(name) ? NULL
                                                             : "several lenses fit that name";
}

static bool is_reflex_mount(const char *mount)
{
    static const char *const mounts[] = {"Canon EF",    "Canon EF-S",  "Nikon F AF", "Pentax KAF",
                                         "Pentax KAF2", "Pentax KAF3", "Sony Alpha", "Minolta AF"};
    for (size_t n = 0; mount && n < sizeof mounts / sizeof *mounts; n++)
        if (strcmp(mount, mounts[n]) == 0)
            return true;
    return false;
}

/* The picture is enlarged to leave no edge empty, and a fisheye stays one. */
static void tabulate(const lfLens *lens, float crop_factor, const sr_frame *frame,
                     sr_lens_profile *profile)
{
    const sr_capture_tags *capture = &frame->capture;
    lfModifier *modifier =
        lf_modifier_new(lens, crop_factor, frame->crop.width, frame->crop.height);
    const int known = lf_modifier_initialize(
        modifier, lens, LF_PF_F32, capture->focal_length, frame->info.f_number,
        capture->subject_distance > 0 ? fminf(capture->subject_distance, FAR_METRES) : FAR_METRES,
        0, lens->Type,
        LF_MODIFY_DISTORTION | LF_MODIFY_SCALE |
            (frame->info.f_number > 0 ? LF_MODIFY_VIGNETTING : 0),
        false);
    profile->has_distortion = known & LF_MODIFY_DISTORTION;
    profile->has_vignetting = known & LF_MODIFY_VIGNETTING;
    const float middle_x = (float)(frame->crop.width - 1) / 2,
                middle_y = (float)(frame->crop.height - 1) / 2;
    for (int n = 0; n <= SR_LENS_STEPS; n++) {
        const float out = 1 + (float)n / SR_LENS_STEPS, x = out * middle_x, y = out * middle_y;
        _Alignas(16) float drawn[4] = {x, y}, gain[4] = {1, 1, 1};
        lf_modifier_apply_geometry_distortion(modifier, x, y, 1, 1, drawn);
        lf_modifier_apply_color_modification(modifier, gain, x, y, 1, 1, LF_CR_3(RED, GREEN, BLUE),
                                             0);
        profile->drawn_at[n] =
            hypotf(drawn[0] - middle_x, drawn[1] - middle_y) / hypotf(middle_x, middle_y);
        profile->gains[n] = gain[1];
    }
    lf_modifier_destroy(modifier);
}

/* Kept for good, since reading it takes longer than a small merge. NULL if there is none. */
static const lfDatabase *the_database(void)
{
    static lfDatabase *database;
    static bool is_loaded;
    if (!database) {
        database = lf_db_new();
        is_loaded = lf_db_load(database) == LF_NO_ERROR;
    }
    return is_loaded ? database : NULL;
}

static const char *look_up(const sr_frame *frame, sr_lens_profile *profile)
{
    const lfDatabase *database = the_database();
    if (!database)
        return "Lensfun's database is not installed";
    const lfCamera camera = camera_of(database, &frame->capture);
    if (!(camera.CropFactor > 0))
        return "Lensfun does not know the camera; lensfun-update-data fetches newer ones";
    const lfLens *lens = NULL;
    char name[sizeof frame->capture.lens];
    simplify_name(frame->capture.lens, name);
    const char *failure = find_lens(database, &camera, name, &lens);
    if (failure && strcmp(name, frame->capture.lens) != 0 &&
        !find_lens(database, &camera, frame->capture.lens, &lens))
        failure = NULL;
    if (failure)
        return failure;
    snprintf(profile->name, sizeof profile->name, "%s", lens->Model);
    profile->is_on_reflex = is_reflex_mount(camera.Mount);
    tabulate(lens, camera.CropFactor, frame, profile);
    return profile->has_distortion || profile->has_vignetting
               ? NULL
               : "Lensfun has no measurements of the lens";
}

const char *sr_find_lens_profile(const sr_frame *frame, sr_lens_profile *profile)
{
    static sr_mutex lock; /* for the database, and for Lensfun's own globals */
    if (!(frame->capture.focal_length > 0))
        return "the file states no focal length";
    sr_lock(&lock);
    const char *failure = look_up(frame, profile);
    sr_unlock(&lock);
    return failure;
}
