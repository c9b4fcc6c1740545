/* A list of opcodes, parsed and applied. Its length picks the list and the kind of frame. */
#include <stdlib.h>

#include "fuzz.h"
#include "io/read/opcodes.h"

enum { WIDTH = 48, HEIGHT = 36 };

static void apply(sr_opcodes *opcodes, sr_header *header)
{
    const superres_frame_info *info = opcodes->info;
    sr_levels levels = {.width = WIDTH,
                        .height = HEIGHT,
                        .planes = info->channels,
                        .black_width = 1,
                        .black_height = 1,
                        .black = {64, 64, 64},
                        .white = {1023, 1023, 1023}};
    if (sr_opcodes_defer_gains(opcodes, &header->frame, NULL) != SUPERRES_OK)
        abort();
    const sr_shading *shading = &header->frame.shading;
    for (int i = 0; i < shading->columns * shading->rows * 3; i++)
        if (!(shading->gains[i] > 0 && shading->gains[i] < 1000))
            abort();
    sr_opcodes_attach(opcodes, &levels);
    uint16_t samples[WIDTH * HEIGHT * 3];
    uint8_t bad[WIDTH * HEIGHT] = {0};
    for (int i = 0; i < WIDTH * HEIGHT * 3; i++)
        samples[i] = (uint16_t)(i % 1100);
    sr_watch watch;
    sr_watch_start(&watch, NULL, 1);
    sr_mark_bad_pixels(opcodes, samples, bad);
    if (sr_levels_plan(&levels, NULL) != SUPERRES_OK ||
        sr_restate_frame(&levels, samples, &watch, NULL) != SUPERRES_OK ||
        sr_mend_bad_pixels(info, bad, samples, &watch, NULL) != SUPERRES_OK)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const size_t choice = size / 4 + size % 4;
    const int period = choice / 3 % 3 == 0 ? 0 : 2;
    sr_header header = {.frame = {.info = {.width = WIDTH,
                                           .height = HEIGHT,
                                           .channels = period || choice % 2 ? 1 : 3,
                                           .pattern_width = period,
                                           .pattern_height = period,
                                           .pattern = {0, 1, 1, 2}},
                                  .crop = {0, 0, WIDTH, HEIGHT}}};
    sr_opcodes opcodes = {.info = &header.frame.info,
                          .stored = {-3, -1, WIDTH + 5, HEIGHT + 2},
                          .trimmed = {0, 0, WIDTH, HEIGHT}};
    superres_error error;
    if (sr_opcodes_parse(&opcodes, 1 + (int)(choice % 3), (sr_cursor){.at = data, .left = size},
                         &header, &error) == SUPERRES_OK)
        apply(&opcodes, &header);
    sr_opcodes_free(&opcodes);
    sr_header_free(&header);
    return 0;
}
