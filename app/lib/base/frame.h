/* What is known of a frame, whatever file it came from. Whatever is unknown is zero. */
#ifndef SR_BASE_FRAME_H
#define SR_BASE_FRAME_H

#include <superres/frames.h>

#include "base/notes.h"

/* The DNG colour model. Matrices are row by row. */
typedef struct {
    int illuminant;    /* EXIF LightSource */
    float light_xy[2]; /* of one that is "other" */
    float xyz_to_camera[9], forward[9], calibration[9];
} sr_illuminant_tags;

typedef struct {
    int illuminant_count; /* 0: the samples are linear sRGB */
    sr_illuminant_tags illuminants[2];
    /* Calibrations hold only for profiles whose signature is the camera's. */
    char camera_signature[128], profile_signature[128];
    float analog_balance[3];
    float white_xy[2];       /* stands in for info.neutral */
    float baseline_exposure; /* EV */
    bool already_toned;      /* a JPEG or the like, which needs no tone curve of ours */
} sr_color_tags;

/* Lens shading, undone after the merge so that noise and clipping stay uniform before it. The grid
 * spans the active area after any warp: its corner nodes lie on the corner pixels. */
typedef struct {
    int columns, rows;
    float *gains; /* [row][column][colour]; NULL for none */
} sr_shading;

/* DNG's WarpRectilinear, per colour, applied after the merge. */
typedef struct {
    bool present;
    float radial[3][4], tangential[3][2];
    float center_x, center_y; /* as fractions of the active area */
} sr_warp;

/* What the output inherits, besides the exposure in superres_frame_info. */
typedef struct {
    char make[64], model[64], unique_model[128], lens[128], lens_make[64];
    float lens_range[4]; /* the shortest and longest focal length, and the least f-number at each */
    char date_time[20], subsecond[12],
        time_zone[8];                    /* EXIF's DateTimeOriginal and its companions */
    float focal_length, focal_length_35; /* mm; the latter as on 35 mm film */
    float subject_distance;              /* metres */
    float exposure_bias;                 /* EV */
    bool has_exposure_bias;
    sr_notes notes;
    bool has_position, has_altitude;
    double latitude, longitude, altitude; /* degrees north and east; metres */
} sr_capture_tags;

typedef struct {
    superres_frame_info info;
    superres_rect crop; /* DefaultCrop within the active area; never empty */
    sr_color_tags color;
    sr_shading shading;
    sr_warp warp;
    sr_capture_tags capture;
    bool is_video; /* of a clip: its compression errors repeat in its neighbours */
} sr_frame;

#endif
