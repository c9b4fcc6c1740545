/* Runs a network's layers on a device. It knows nothing of pictures. */
#ifndef SR_NETWORK_NETWORK_H
#define SR_NETWORK_NETWORK_H

#include "engine/arena.h"
#include "engine/device.h"
#include "network/weights.h"

/* Pixels to a point of the coarsest grid. Parts of a picture give what the whole would if their
 * corners lie on multiples of it. */
enum { SR_NETWORK_STEP = 4 };

typedef struct {
    const sr_network *network;
    int width, height; /* of the answer, in pixels; multiples of SR_NETWORK_STEP */
    sr_planes tensors[SR_MOST_TENSORS];
    uint16_t *weights; /* room for them */
} sr_network_run;

/* Pixels around the answer for which tensor 0 must hold the features. */
int sr_network_reach(const sr_network *network);

sr_network_run sr_lay_out_network(const sr_network *network, sr_arena *arena, int width,
                                  int height);

/* Gives the tensor that holds the answer. */
sr_planes sr_run_network(sr_device *device, const sr_network_run *run,
                         const float facts[SR_CHANNEL_GROUP]);

#endif
