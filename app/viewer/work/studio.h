/* The library's objects and the steps that bring a burst from its files to alignment. Used by the
 * worker's thread alone. */
#ifndef SR_VIEWER_STUDIO_H
#define SR_VIEWER_STUDIO_H

#include "common/options.h"
#include "viewer/state/news.h"
#include "viewer/work/gallery.h"
#include "viewer/work/lone.h"

/* Returns from the calling function unless `call` gives SUPERRES_OK. */
#define SR_PASS_ON(call)                                                                           \
    do {                                                                                           \
        const superres_status passed_ = (call);                                                    \
        if (passed_ != SUPERRES_OK)                                                                \
            return passed_;                                                                        \
    } while (0)

typedef enum {
    SR_STUDIO_EMPTY,
    SR_STUDIO_OPENED,     /* the headers are read */
    SR_STUDIO_PREVIEWING, /* `burst` is that of `lone`, which gives the first picture */
    SR_STUDIO_DECODED,
    SR_STUDIO_UNALIGNED, /* from here on `burst` is all frames */
    SR_STUDIO_ALIGNED,
    SR_STUDIO_WEIGHED
} sr_studio_stage;

/* Memory that the device reads and writes directly. It only grows. */
typedef struct {
    void *memory;
    size_t bytes;
} sr_scratch;

typedef struct {
    sr_options options; /* as launched */
    superres_listener listener;
    sr_gallery *gallery;
    sr_orders orders;
    superres_error error; /* of the last failure */

    sr_studio_stage stage;
    unsigned roll;
    bool has_opened; /* or tried to */
    sr_listing sources;
    sr_roll_clip clip;
    int moment_frame; /* the one at the moment that was asked for; else -1 */
    superres_context *context;
    superres_context_info device;
    superres_frames *frames;                         /* NULL while a clip has no stretch */
    const sr_file_set *calibration[SR_CALIBRATIONS]; /* that `frames` has */
    superres_burst *burst;
    sr_lone lone;       /* the first picture, and later "before" */
    bool lone_is_unfit; /* there is no memory for it beside the burst */
    sr_edit applied;    /* the frames that are switched off in `burst` */
    int reference;      /* in `burst` */

    /* Each counts up when what the orders ask for makes earlier results stale. */
    unsigned frame_recipe, merge_recipe, before_recipe, look;

    sr_scratch values, colours;
} sr_studio;

/* Leaves it empty, and ready to open another burst. */
void sr_studio_close(sr_studio *studio);

/* Frees the burst and the device, as is needed when the device is lost. The frames stay. */
void sr_studio_release_device(sr_studio *studio);

/* Takes orders, and notes what they make stale. */
void sr_studio_follow(sr_studio *studio, const sr_orders *orders);

/* Replaces the burst, unless this fails. Takes the paths over. */
superres_status sr_studio_open(sr_studio *studio, sr_listing *paths, sr_roll *roll);

/* Of a clip: replaces the frames by those that the orders ask for, unless this fails. */
bool sr_studio_needs_stretch(const sr_studio *studio);
superres_status sr_studio_take_stretch(sr_studio *studio, sr_roll *roll);

/* Puts the next one in the gallery, without pixels if the clip cannot be read there. */
void sr_studio_make_glimpse(sr_studio *studio);

/* Reads the same files again, with the calibration frames of the orders. */
superres_status sr_studio_calibrate(sr_studio *studio);
bool sr_studio_is_calibrated(const sr_studio *studio);

superres_status sr_studio_start_device(sr_studio *studio);

/* A frame that cannot be shown alone leaves `burst` NULL; decoding will tell why. */
void sr_studio_preview(sr_studio *studio);

/* If damaged frames were left out, this starts over with a new `roll`. */
superres_status sr_studio_decode(sr_studio *studio, sr_roll *roll);

/* Puts one in the gallery. */
superres_status sr_studio_make_thumbnail(sr_studio *studio, int frame);

superres_status sr_studio_load(sr_studio *studio);

superres_status sr_studio_align(sr_studio *studio, sr_alignment *alignment);

/* As superres_burst_render, of what `--quality best` makes of the reference alone with the burst's
 * other settings. Where there is no memory for a second burst, it is only demosaiced. */
superres_status sr_studio_render_before(sr_studio *studio, superres_rect region,
                                        const superres_image *image);

/* Fits the gallery to the burst's picture, whose margins and orientation are its reference's. */
superres_status sr_studio_measure(sr_studio *studio, sr_shape *shape);

/* Those of the edit, with the frame at a clip's moment as its reference. */
superres_settings sr_studio_settings(const sr_studio *studio);

/* The edit without its crop, for the screen's colours or for camera colour at exposure 0. */
superres_settings sr_studio_screen_settings(const sr_studio *studio);
superres_settings sr_studio_camera_settings(const sr_studio *studio);

superres_status sr_studio_configure(sr_studio *studio, const superres_settings *settings);

/* What it held is lost. */
superres_status sr_studio_reserve(sr_studio *studio, sr_scratch *scratch, size_t bytes);

static inline superres_status sr_studio_lacks_memory(sr_studio *studio)
{
    studio->error = (superres_error){SUPERRES_ERROR_MEMORY, "too little memory for the viewer"};
    return SUPERRES_ERROR_MEMORY;
}

#endif
