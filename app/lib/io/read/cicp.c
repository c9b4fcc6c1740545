/* Colour as video states it, by the codes of ITU-T H.273. */
#include <string.h>

#include "io/read/developed.h"

sr_color_claim sr_cicp_claim(int primaries, int transfer)
{
    enum { GAMMA_22 = 4, GAMMA_28 = 5, LINEAR = 8, PQ = 16, HLG = 18, LAST_PRIMARIES = 12 };
    static const double chromaticities[LAST_PRIMARIES + 1][8] = {
        [4] = {0.310, 0.316, 0.67, 0.33, 0.21, 0.71, 0.14, 0.08},       /* NTSC of 1953 */
        [5] = {0.3127, 0.329, 0.64, 0.33, 0.29, 0.6, 0.15, 0.06},       /* PAL */
        [6] = {0.3127, 0.329, 0.63, 0.34, 0.31, 0.595, 0.155, 0.07},    /* SMPTE 170M */
        [7] = {0.3127, 0.329, 0.63, 0.34, 0.31, 0.595, 0.155, 0.07},    /* SMPTE 240M */
        [9] = {0.3127, 0.329, 0.708, 0.292, 0.17, 0.797, 0.131, 0.046}, /* BT.2020 */
        [11] = {0.314, 0.351, 0.68, 0.32, 0.265, 0.69, 0.15, 0.06},     /* DCI P3 */
        [12] = {0.3127, 0.329, 0.68, 0.32, 0.265, 0.69, 0.15, 0.06}};   /* Display P3 */
    /* The curves of BT.709 and its kin are a camera's. Computers show such video as sRGB. */
    sr_color_claim claim = {.gamma = transfer == GAMMA_22   ? 2.2
                                     : transfer == GAMMA_28 ? 2.8
                                                            : transfer == LINEAR,
                            .curve = transfer == PQ    ? SR_CURVE_PQ
                                     : transfer == HLG ? SR_CURVE_HLG
                                                       : SR_CURVE_PLAIN};
    if (primaries <= LAST_PRIMARIES)
        memcpy(claim.chromaticities, chromaticities[primaries], sizeof claim.chromaticities);
    return claim;
}

const char *sr_curve_remark(const sr_color_claim *claim)
{
    return claim->curve == SR_CURVE_PQ ? ", PQ" : claim->curve == SR_CURVE_HLG ? ", HLG" : "";
}
