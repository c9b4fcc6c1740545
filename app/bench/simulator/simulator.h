/* A camera that takes raw bursts of a painted scene, and says what the right picture is. The same
 * recipe gives the same samples, on any number of cores.
 *
 *   sim_recipe recipe = sim_default_recipe(scene_harbour, 320, 240, 8);
 *   recipe.shots[3].smear = 5;
 *   sim_burst *burst = sim_shoot(&recipe);
 */
#ifndef SIM_SIMULATOR_H
#define SIM_SIMULATOR_H

#include "bench/simulator/scene.h"

#include <superres/frames.h>

typedef enum sim_mosaic {
    SIM_RGGB,
    SIM_GRBG,
    SIM_GBRG,
    SIM_BGGR,
    SIM_XTRANS,
    SIM_MONOCHROME, /* sees the scene's green */
    SIM_RGB,
    SIM_QUAD_BAYER
} sim_mosaic;

/* The path of a shaking camera during one exposure: an arc around the shot's place. */
typedef struct sim_streak {
    float length;    /* sensor pixels, at most 32 */
    float direction; /* degrees from x toward y, at its middle */
    float bend;      /* degrees by which it turns from end to end */
} sim_streak;

/* How one frame is taken. Lengths are in sensor pixels. */
typedef struct sim_shot {
    float shift_x, shift_y; /* how far the scene has moved in the frame */
    float roll;             /* degrees that it has turned about the centre, from x toward y */
    float exposure;         /* stated in the tags, too */
    float flicker;          /* a further share of light that the tags do not state */
    float smear;            /* length of a horizontal motion blur, at most 12 */
    float step_x, step_y;   /* how much further a layer of nearness 1 has moved */
    sim_streak streak;
} sim_shot;

typedef struct sim_lens {
    float blur;       /* standard deviation, sensor pixels, at most 2 */
    float distortion; /* share by which the corners are drawn in; barrel is positive */
    float fringe;     /* pixels by which red lies outside green at the corners, and blue inside */
} sim_lens;

typedef struct sim_sensor {
    int width, height;
    sim_mosaic mosaic;
    float noise_scale, noise_offset; /* variance = scale * signal + offset, white being 1 */
    float stated_noise;              /* the profile over the true variance; 0 states none */
    float banding;                   /* amplitude of the stripes that mains light leaves on rows */
    float defects;                   /* share of pixels that are hot, stuck or dead, a third each */
} sim_sensor;

enum { SIM_MAX_FRAMES = 512, SIM_BLACK = 1024, SIM_WHITE = 16383 };

typedef struct sim_recipe {
    sim_scene scene;
    float left, top; /* the place in the scene of an unmoved frame's corner */
    sim_lens lens;
    sim_sensor sensor;
    uint32_t seed;
    int frame_count;
    sim_shot shots[SIM_MAX_FRAMES];
} sim_recipe;

typedef struct sim_burst sim_burst;

/* Camera RGB of white, for every mosaic with colours. */
extern const float sim_neutral[3];

/* A sharp lens on a Bayer sensor, by day, in a steady hand. */
sim_recipe sim_default_recipe(sim_color (*paint)(float x, float y), int width, int height,
                              int frame_count);

/* Draws the pose of every shot but the first, with these standard deviations. */
void sim_hold_by_hand(sim_recipe *recipe, float shift, float roll);

/* Draws the steps of every shot but the first, with this standard deviation. */
void sim_step_aside(sim_recipe *recipe, float step);

/* Draws a streak for every shot: of any direction, bent by up to a half turn. */
void sim_shake(sim_recipe *recipe, float shortest, float longest);

/* NULL without memory. */
sim_burst *sim_shoot(const sim_recipe *recipe);
void sim_burst_destroy(sim_burst *burst);

superres_frame_info sim_frame_info(const sim_burst *burst, int index);

/* Rows without padding; owned by the burst. */
uint16_t *sim_frame_samples(const sim_burst *burst, int index);

/* The frames borrow the burst's samples. Fails as superres_frames_add_memory does. */
superres_status sim_add_frames(const sim_burst *burst, superres_frames *frames,
                               superres_error *error);

/* The scene as frame 0 saw it, unshaken, through `lens` (NULL: the recipe's), at the scale that the
 * image's size implies. RGB_FLOAT is linear camera RGB; RGB8 is white-balanced and coded as sRGB.
 */
void sim_truth(const sim_burst *burst, const sim_lens *lens, const superres_image *image);

/* The same, from the place of frame `index` and through the recipe's lens, with the scene as it was
 * in frame `time`. */
void sim_truth_at(sim_burst *burst, int index, int time, const superres_image *image);

/* What to add to a position in frame 0 to find the same thing in frame `index`, for green.
 * The thing is the nearest layer that has no gap there, or else the backdrop. */
void sim_true_flow(const sim_burst *burst, int index, double x, double y, double flow[2]);

/* The sRGB code, 0 to 1, of a linear value, which is clipped first. */
float sim_encode_srgb(float linear);

#endif
