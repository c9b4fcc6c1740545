/* A merge. The rules for errors, structs and threads are in superres.h.
 *
 * Regions are in pixels of the output: upright, cropped and scaled. Every call that needs an
 * earlier stage runs it, so any of them may report progress and fail with ARGUMENT, INPUT, DEVICE,
 * MEMORY or CANCELLED. After DEVICE the context is lost; after the others the burst stays usable.
 */
#ifndef SUPERRES_BURST_H
#define SUPERRES_BURST_H

#include <superres/context.h>
#include <superres/frames.h>
#include <superres/settings.h>

typedef struct superres_burst superres_burst;

typedef enum superres_frame_use {
    SUPERRES_FRAME_USED = 0,
    SUPERRES_FRAME_SWITCHED_OFF = 1,
    SUPERRES_FRAME_UNRELATED = 2 /* left out; superres_frame_worth tells why */
} superres_frame_use;

typedef struct superres_frame_report {
    uint32_t size;
    superres_frame_use use;
    float shift_x, shift_y; /* where the reference's centre lies in this frame, sensor pixels */
    float roll;             /* degrees */
    float sharpness;        /* over the reference's */
    float exposure;         /* over the reference's, as measured */
    float share;            /* 0 to 1: its mean weight after rejection */
    float blur; /* length of its streak, sensor pixels; 0 where no frame is blurred more than others
                 */
} superres_frame_report;

enum { SUPERRES_STREAK_SIDE = 47 }; /* never changes */

/* How shake or defocus spread a point of light in one frame, beyond the blur that the merge keeps.
 */
typedef struct superres_streak {
    uint32_t size;
    /* Rows of the sensor, not turned upright; a pixel apart, about the middle. They sum to 1. */
    float weights[SUPERRES_STREAK_SIDE * SUPERRES_STREAK_SIDE];
} superres_streak;

/* Why a frame gave next to nothing. Later versions may add reasons. */
typedef enum superres_reason {
    SUPERRES_REASON_NONE = 0,
    SUPERRES_REASON_SWITCHED_OFF = 1,
    SUPERRES_REASON_UNRELATED = 2, /* shows another scene, or lies too far off to be aligned */
    SUPERRES_REASON_DARK = 3,      /* as with the lens cap on, or a flash that failed */
    SUPERRES_REASON_BLOWN = 4,     /* clipped nearly everywhere */
    SUPERRES_REASON_BLURRED = 5,
    SUPERRES_REASON_MOVED = 6 /* the scene or its light changed */
} superres_reason;

typedef struct superres_frame_worth {
    uint32_t size;
    /* 0 to 1: how much of the frame went into the picture, after overlap, clipping and rejection.
     * The sum over a burst is its frames' worth. */
    float worth;
    superres_reason reason;
    char advice[256]; /* the reason in words, and what to try; empty without one */
} superres_frame_worth;

typedef struct superres_report {
    uint32_t size;
    int32_t reference; /* index */
    int32_t frames_used;
    float noise_scale, noise_offset; /* of the reference's green, as in superres_frame_info */
    bool noise_measured;             /* from the burst, instead of taken from the profile */
    float coverage;                  /* 0 to 1: share of half-pixel positions that were sampled */
    float headroom;                  /* the brightest unclipped value, over the reference's white */
    char advice[256];                /* why the burst adds little or no resolution; else empty */
} superres_report;

/* How the picture is made under the present settings. A share is of the picture, 0 to 1, times how
 * far that correction proved itself; at 0 it is not applied. */
typedef struct superres_plan {
    uint32_t size;
    int32_t rounds;   /* times that the frames are held against the picture so far */
    int32_t descents; /* those of them that sharpen a shaken reference, instead of solving */
    int32_t sweeps;   /* of all solves */
    float followed;   /* share in which each patch gets a flow of its own: depth, wind, movers */
    float unshaken;   /* in which streaks are undone, as a mean over the frames */
    float restored;   /* in which the reference's own streak is */
    float sky;        /* that follows a turning sky */
    float banding, fringes;
} superres_plan;

/* Work done since the burst was created. */
typedef struct superres_stage_cost {
    const char *name; /* static storage */
    double milliseconds;
    uint64_t bytes; /* read and written, counting each buffer once a kernel */
} superres_stage_cost;

enum { SUPERRES_MAX_STAGES = 64 };

typedef struct superres_costs {
    uint32_t size;
    int32_t stage_count;
    superres_stage_cost stages[SUPERRES_MAX_STAGES]; /* on a GPU, transfers overlap the others */
    uint64_t peak_device_bytes, peak_host_bytes;
} superres_costs;

/* Each layer is three floats a pixel. */
typedef enum superres_layer {
    SUPERRES_LAYER_FLOW = 0,     /* of a frame: x and y to add to a position, sensor pixels; 0 */
    SUPERRES_LAYER_MASK = 1,     /* of a frame: its weight, 0 (rejected) to 1, three times */
    SUPERRES_LAYER_SAMPLES = 2,  /* samples' worth gathered per sensor pixel: red, green, blue */
    SUPERRES_LAYER_STEERING = 3, /* the prior's smoothing tensor, in sensor axes: xx, xy, yy */
    SUPERRES_LAYER_CLIPPING = 4  /* 1 where red, green, blue is clipped in the result, else 0 */
} superres_layer;

/* Receives rows `y` onward, top to bottom. The pixels last until it returns. Any status but OK,
 * described in `error`, ends the render with that status. */
typedef superres_status (*superres_band_sink)(void *user, int32_t y, const superres_image *band,
                                              superres_error *error);

/* Checks and decodes the frames. `context` and `frames` are borrowed and must outlive the burst; no
 * frames are added meanwhile. `settings` and `listener` may be NULL. */
SUPERRES_API superres_status superres_burst_create(superres_context *context,
                                                   superres_frames *frames,
                                                   const superres_settings *settings,
                                                   const superres_listener *listener,
                                                   superres_burst **burst, superres_error *error);

SUPERRES_API void superres_burst_destroy(superres_burst *burst);

/* Drops only the stages that depend on what changed. Fails with ARGUMENT and changes nothing. */
SUPERRES_API superres_status superres_burst_configure(superres_burst *burst,
                                                      const superres_settings *settings,
                                                      superres_error *error);

SUPERRES_API void superres_burst_settings(const superres_burst *burst, superres_settings *settings);

/* A frame that is switched off adds nothing to the picture, but stays aligned and can be shown. The
 * others keep their alignment unless the automatic reference changes, so the picture may differ
 * slightly from that of a burst made without the frame. Fails with ARGUMENT for the last frame left
 * and for a reference named in the settings. */
SUPERRES_API superres_status superres_burst_enable_frame(superres_burst *burst, int32_t index,
                                                         bool enabled, superres_error *error);

/* The size of the output. Runs no stage. The reference gives the crop and the orientation; where
 * frames differ in those, superres_burst_create has chosen it, and after a frame is switched on or
 * off superres_burst_report chooses anew. */
SUPERRES_API void superres_burst_size(const superres_burst *burst, int32_t *width, int32_t *height);

/* Renders the region of the image's size whose corner is (x, y). Rendering the same region again
 * after a change of geometry, colour or tone does not solve it again, if it fits in memory. */
SUPERRES_API superres_status superres_burst_render(superres_burst *burst, int32_t x, int32_t y,
                                                   const superres_image *image,
                                                   superres_error *error);

/* Renders the whole picture band by band, within the memory budget. */
SUPERRES_API superres_status superres_burst_stream(superres_burst *burst, superres_format format,
                                                   superres_band_sink sink, void *user,
                                                   superres_error *error);

/* As superres_burst_render, of one frame: demosaiced, enlarged and developed like the merge, but
 * not sharpened. With `aligned` it is moved onto the reference and matched to its exposure;
 * without, no other frame is looked at unless the reference is automatic, so until the burst has
 * been analysed a bracket is toned as a single exposure. */
SUPERRES_API superres_status superres_burst_render_frame(superres_burst *burst, int32_t index,
                                                         bool aligned, int32_t x, int32_t y,
                                                         const superres_image *image,
                                                         superres_error *error);

/* As superres_burst_render, of a layer, into a SUPERRES_RGB_FLOAT image. */
SUPERRES_API superres_status superres_burst_inspect(superres_burst *burst, superres_layer layer,
                                                    int32_t frame, int32_t x, int32_t y,
                                                    const superres_image *image,
                                                    superres_error *error);

/* Applies the burst's colour and tone to SUPERRES_RGB_FLOAT pixels that were rendered in camera
 * colour at exposure 0. Both images have one size. They show the part of the picture whose corner
 * is (x, y), and each of their pixels spans `step` of the output's. A `step` of 0 stands for pixels
 * from anywhere: local tone then treats each as part of a wide area of its own brightness. */
SUPERRES_API superres_status superres_burst_develop_region(superres_burst *burst,
                                                           const superres_image *camera, double x,
                                                           double y, double step,
                                                           const superres_image *image,
                                                           superres_error *error);

/* The `kelvin` and `tint` that make this camera RGB grey; NULL asks for those of the shot. */
SUPERRES_API superres_status superres_burst_balance_of(superres_burst *burst,
                                                       const float camera_rgb[3], float *kelvin,
                                                       float *tint, superres_error *error);

/* The `kelvin` and `tint` that the settings come to, and the EV with the automatic part added. */
SUPERRES_API superres_status superres_burst_chosen_color(superres_burst *burst, float *kelvin,
                                                         float *tint, float *exposure,
                                                         superres_error *error);

SUPERRES_API superres_status superres_burst_report(superres_burst *burst, superres_report *report,
                                                   superres_error *error);

SUPERRES_API superres_status superres_burst_plan(superres_burst *burst, superres_plan *plan,
                                                 superres_error *error);

SUPERRES_API superres_status superres_burst_frame_report(superres_burst *burst, int32_t index,
                                                         superres_frame_report *report,
                                                         superres_error *error);

/* Estimated from a sample of small regions, where superres_burst_frame_report weighs them all. */
SUPERRES_API superres_status superres_burst_frame_worth(superres_burst *burst, int32_t index,
                                                        superres_frame_worth *worth,
                                                        superres_error *error);

/* At a place on the sensor: `across` and `down` are 0 to 1. A sharp frame gives one point. */
SUPERRES_API superres_status superres_burst_frame_streak(superres_burst *burst, int32_t index,
                                                         float across, float down,
                                                         superres_streak *streak,
                                                         superres_error *error);

/* Runs no stage. */
SUPERRES_API void superres_burst_costs(const superres_burst *burst, superres_costs *costs);

#endif
