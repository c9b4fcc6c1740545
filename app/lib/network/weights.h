/* The trained networks, embedded as training/export.py wrote them. Numbers are little-endian. */
#ifndef SR_NETWORK_WEIGHTS_H
#define SR_NETWORK_WEIGHTS_H

#include <stdbool.h>
#include <stdint.h>

/* Also stands for the meaning of the features and of the facts. */
enum { SR_NETWORK_VERSION = 1 };
enum { SR_MOST_LAYERS = 31, SR_MOST_TENSORS = 8 };

/* As in sr_convolution_args. A tensor keeps to one grid; tensor 0 starts with the features, and the
 * last layer writes the answer. */
typedef struct {
    uint8_t kind;
    uint8_t from, to; /* tensors */
    uint8_t adds, rectifies;
    uint8_t input_groups, output_groups; /* of SR_CHANNEL_GROUP */
    uint8_t unused;
} sr_layer;

typedef struct {
    char magic[4]; /* "SRNN" */
    uint16_t version, layer_count;
    sr_layer layers[SR_MOST_LAYERS];
    uint16_t weights[]; /* layer after layer */
} sr_network;
_Static_assert(sizeof(sr_network) == 256, "size of a network's header");

/* `developed`: for JPEG and video frames rather than raw ones. */
const sr_network *sr_network_for(bool developed, bool large);

#endif
