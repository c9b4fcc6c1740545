/* Fits the prior to the picture so far. */
#ifndef SR_KERNELS_STEER_H
#define SR_KERNELS_STEER_H

#include "kernels/prior.h"

enum { SR_STEER_REACH = 5 };

typedef struct {
    sr_planes roots, prior;
    float t[32];
} sr_steer_args;
SR_ASSERT_SIZE(sr_steer_args, 160);

/* Tile; a point is a cell. */
SR_INLINE void sr_steer(const sr_steer_args *a, sr_tile tile)
{
    enum { RIM = 4, W = SR_TILE_W + 2 * RIM, H = SR_TILE_H + 2 * RIM };
    enum { XX, XY, YY, LL, L1, L2, CC, COUNT };
    SR_SHARED float gx[H * W], gy[H * W], m[COUNT][H * W], temp[H * W], near[H * W];
    const float *t = a->t;
    SR_EACH (i, j, tile, 2 * RIM, 2 * RIM) {
        sr_quartet q;
        sr_load_quartet(&a->roots, tile.x + i - RIM, tile.y + j - RIM, &q);
        const int n = j * W + i;
        gx[n] = q.x[0];
        gy[n] = q.y[0];
        m[LL][n] = q.x[0] * q.x[0] + q.y[0] * q.y[0];
        m[L1][n] = q.x[0] * q.x[1] + q.y[0] * q.y[1];
        m[L2][n] = q.x[0] * q.x[2] + q.y[0] * q.y[2];
        m[CC][n] = q.x[1] * q.x[1] + q.y[1] * q.y[1] + q.x[2] * q.x[2] + q.y[2] * q.y[2];
        temp[n] = m[LL][n] + t[0] * m[CC][n] + t[1] * q.twist[0] * q.twist[0];
    }
    SR_BARRIER();
    SR_EACH (i, j, tile, 2 * RIM - 2, 2 * RIM - 2) {
        const int n = (j + 1) * W + i + 1;
#define SMOOTH(v, s) ((v[n] + s * (v[n - 1] + v[n + 1] + v[n - W] + v[n + W]) + s * s * (v[n - W - 1] + v[n - W + 1] + v[n + W - 1] + v[n + W + 1])) / sr_square(1 + 2 * s))
        const float x = SMOOTH(gx, t[2]), y = SMOOTH(gy, t[2]);
        m[XX][n] = x * x;
        m[XY][n] = x * y;
        m[YY][n] = y * y;
        near[n] = SMOOTH(temp, t[3]);
    }
    for (int k = 0; k < COUNT; k++) {
        const float w1 = k < LL ? t[4] : t[5], w2 = sr_square(w1 * w1), w3 = w2 * w2 * w1;
        const float norm = 1 / (1 + 2 * (w1 + w2 + w3));
        SR_BARRIER();
        SR_EACH (i, j, tile, 6, 0) {
            const int n = (j + RIM) * W + i + 1;
            const float *v = &m[k][n];
            temp[n] = norm * (v[0] + w1 * (v[-W] + v[W]) + w2 * (v[-2 * W] + v[2 * W]) + w3 * (v[-3 * W] + v[3 * W]));
        }
        SR_BARRIER();
        SR_EACH (i, j, tile, 0, 0) {
            const int n = (j + RIM) * W + i + RIM;
            const float *v = &temp[n];
            m[k][n] = norm * (v[0] + w1 * (v[-1] + v[1]) + w2 * (v[-2] + v[2]) + w3 * (v[-3] + v[3]));
        }
    }
    SR_BARRIER();
    SR_EACH (i, j, tile, 0, 0) {
        const int n = (j + RIM) * W + i + RIM;
        const float xx = m[XX][n], xy = m[XY][n], yy = m[YY][n];
        const float middle = (xx + yy) / 2, spread = sr_sqrt(sr_square((xx - yy) / 2) + xy * xy) + 1e-12f;
        const float energy = near[n] + t[6] * m[LL][n] + t[7];
        const float soft = sr_log2((xx + yy + t[25]) / (m[LL][n] + t[25]) * 2 + 1e-6f);
        const float level = sr_log2(*sr_at(&a->roots, tile.x + i, tile.y + j, 1) * 2.4f);
        const float across = t[8] * 30 * sr_exp2(-t[9] * sr_log2(energy * 1000) + t[26] * soft + t[27] * level);
        const float ratio = sr_pow((middle + spread + t[10]) / (sr_max(middle - spread, 0) + t[10] + t[11] * middle), t[12]);
        const float along = across * ratio;
        const float mean = (across + along) / 2, half = (across - along) / 2 / spread;
        const float kxx = mean + half * (xx - yy) / 2, kxy = half * xy;
        const float b1 = m[L1][n] / (t[13] * m[LL][n] + t[14]), b2 = m[L2][n] / (t[13] * m[LL][n] + t[14]);
        const float left = sr_max(m[CC][n] - 2 * (b1 * m[L1][n] + b2 * m[L2][n]) + (b1 * b1 + b2 * b2) * m[LL][n], 0);
        const float chroma = t[15] * sr_exp2(t[29] * soft) * sr_pow((m[LL][n] + t[16]) / (left + t[17] * m[LL][n] + t[18]) / 30, t[19]);
        const sr_prior prior = {kxx, kxy / kxx, across * along / kxx, t[20] * across + t[21] * along, chroma,
                                t[22] * 30 * sr_exp2(-t[24] * sr_log2((m[LL][n] + t[23]) * 1000) + t[28] * soft + t[27] * level), {b1, b2}};
        sr_store_prior(&a->prior, tile.x + i, tile.y + j, &prior, along);
    }
}

#endif
