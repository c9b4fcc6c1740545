#include "engine/pattern.h"

sr_mosaic sr_mosaic_of(const superres_frame_info *info)
{
    const bool has_pattern = info->channels == 1 && info->pattern_width > 0;
    sr_mosaic m = {.width = info->width,
                   .height = info->height,
                   .channels = info->channels,
                   .planes = has_pattern ? 1 : 3,
                   .period_x = has_pattern ? info->pattern_width : 1,
                   .period_y = has_pattern ? info->pattern_height : 1};
    m.inverse_x = 1.0f / (float)m.period_x;
    m.inverse_y = 1.0f / (float)m.period_y;
    for (int n = 0; has_pattern && n < m.period_x * m.period_y; n++) {
        const int x = n % m.period_x, y = n / m.period_x;
        m.colors[y / 2] |= (uint32_t)info->pattern[n] << (16 * (y % 2) + 2 * x);
    }
    return m;
}

bool sr_is_bayer(const sr_mosaic *m)
{
    return m->planes == 1 && m->period_x == 2 && m->period_y == 2 &&
           (sr_color_at(m, 0, 0) == 1 ? sr_color_at(m, 1, 1) == 1
                                      : sr_color_at(m, 1, 0) == 1 && sr_color_at(m, 0, 1) == 1);
}

float sr_share_of_color(const sr_mosaic *m, int color)
{
    int sites = 0;
    for (int n = 0; n < m->period_x * m->period_y; n++)
        sites += sr_color_at(m, n % m->period_x, n / m->period_x) == color;
    return m->planes == 3 ? 1.0f / 3 : (float)sites / (float)(m->period_x * m->period_y);
}
