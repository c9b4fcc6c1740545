/* Has a network correct a solved picture. */
#ifndef SR_NETWORK_CORRECTION_H
#define SR_NETWORK_CORRECTION_H

#include "network/network.h"

/* The longest burst that the networks were trained on. */
enum { SR_TRAINED_FRAMES = 28 };

typedef enum { SR_SITES_BAYER, SR_SITES_OTHER_MOSAIC, SR_SITES_GREY, SR_SITES_RGB } sr_sites;

/* A region, with its origin on a multiple of SR_NETWORK_STEP of the sensor. */
typedef struct {
    sr_planes roots, readings; /* two points to a pixel; the roots are changed */
    sr_planes reference;
    float pedestal, least_root;

    /* What holds for the whole burst */
    sr_noise noise; /* of the mean of the frames */
    int frames;
    sr_sites sites;
    float lens_blur; /* sigma, pixels */
    float streak;    /* pixels: the frames' median */
    bool is_developed;
    float restoring; /* 0 to 1: how far the reference was too blurred for a model */
    float sharpen;   /* 0 to 1: the share of a usual lens's blur to undo, in developed frames */
    float denoise;   /* 1 or more */
} sr_solution;

typedef struct {
    superres_rect pixels; /* in the region: those to correct, and the rim whose light is tallied */
    sr_network_run run;
    sr_planes scales, tallies;
} sr_correction;

/* The pixels that must be solved for these to be corrected. */
superres_rect sr_read_to_correct(const sr_network *network, superres_rect pixels);

sr_correction sr_lay_out_correction(const sr_network *network, sr_arena *arena,
                                    superres_rect pixels);

/* The first half of the next, which is all that training needs: fills tensor 0, the scales and the
 * facts. */
void sr_describe_solution(sr_device *device, const sr_solution *solution,
                          const sr_correction *correction, float facts[SR_CHANNEL_GROUP]);

void sr_correct_solution(sr_device *device, const sr_solution *solution,
                         const sr_correction *correction);

#endif
