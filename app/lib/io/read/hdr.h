/* Turns the numbers of an HLG or PQ picture (BT.2100) into the light of an ordinary one. */
#ifndef SR_READ_HDR_H
#define SR_READ_HDR_H

#include "io/read/developed.h"

enum { SR_HDR_LEVELS = 1 << 16 };

typedef struct {
    sr_curve curve;
    uint16_t shown[SR_HDR_LEVELS];     /* by PQ's number, or by the light of HLG's display */
    float scene[SR_HDR_LEVELS];        /* HLG's light, by its number */
    float display_gain[SR_HDR_LEVELS]; /* by that light's luminance */
} sr_hdr;

void sr_hdr_prepare(sr_hdr *hdr, sr_curve curve);

/* In place. */
void sr_hdr_convert(const sr_hdr *hdr, uint16_t *samples, size_t pixels, size_t channels);

#endif
