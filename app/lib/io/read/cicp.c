/* Colour as video states it, by the codes of ITU-T H.273, and the curves of HDR. */
#include <math.h>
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

/* In cd/m2, by BT.2100. HLG is shown at a peak of 1000, with its gamma taken channel by channel. */
static double luminance_of(sr_curve curve, double value)
{
    if (curve == SR_CURVE_PQ) {
        const double root = pow(value, 32.0 / 2523);
        const double ratio = fmax(root - 107.0 / 128, 0) / (2413.0 / 128 - 2392.0 / 128 * root);
        return 10000 * pow(ratio, 8192.0 / 1305);
    }
    const double scene = value <= 0.5 ? value * value / 3
                                      : (exp((value - 0.55991073) / 0.17883277) + 0.28466892) / 12;
    return 1000 * pow(scene, 1.2);
}

/* Up to the knee, light stays in proportion to BT.2408's white. The shoulder then reaches 1 at the
 * curve's peak, so that nothing clips which did not. */
double sr_hdr_light(sr_curve curve, double value)
{
    static const double white = 203, knee = 0.6;
    const double light = luminance_of(curve, value) / white;
    if (light <= knee)
        return light;
    const double over = (light - knee) / (1 - knee);
    const double peak = ((curve == SR_CURVE_PQ ? 10000 : 1000) / white - knee) / (1 - knee);
    return knee + (1 - knee) * over / (1 + over * (1 - 1 / peak));
}
