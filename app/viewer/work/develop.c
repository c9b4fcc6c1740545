#include "viewer/work/develop.h"

#include <stdlib.h>
#include <string.h>

#include "viewer/work/layer_colours.h"

/* Plates are small and a call has its price, so their pixels are strung together into batches. */
enum { BATCH_WIDTH = 1024, BATCH_PIXELS = 512 * BATCH_WIDTH };

enum { LAYER_LOOK = 1 }; /* a layer's colours never change */

static size_t pixels_in(const sr_plate *plate)
{
    return (size_t)plate->width * (size_t)plate->height;
}

static unsigned look_of(const sr_studio *studio, sr_subject subject)
{
    return sr_subject_is_layer(subject) ? LAYER_LOOK : studio->look;
}

/* Develops the first pixels of the studio's values, and up to a row more, to `offset` pixels into
 * its colours. */
static superres_status develop_batch(sr_studio *studio, sr_subject subject, size_t pixels,
                                     size_t offset)
{
    float *values = studio->values.memory;
    uint8_t *rgba = (uint8_t *)studio->colours.memory + 4 * offset;
    if (sr_subject_is_layer(subject)) {
        sr_colour_layer(studio, subject.kind, values, rgba, pixels);
        return SUPERRES_OK;
    }
    const int rows = (int)((pixels + BATCH_WIDTH - 1) / BATCH_WIDTH);
    memset(values + 3 * pixels, 0, sizeof(float) * 3 * ((size_t)rows * BATCH_WIDTH - pixels));
    const superres_image camera = {values, sizeof(float) * 3 * BATCH_WIDTH, BATCH_WIDTH, rows,
                                   SUPERRES_RGB_FLOAT};
    const superres_image screen = {rgba, 4 * BATCH_WIDTH, BATCH_WIDTH, rows, SUPERRES_RGBA8};
    return superres_burst_develop(studio->burst, &camera, &screen, &studio->error);
}

static superres_status hand_out_colours(sr_studio *studio, unsigned look, sr_plate *const *plates,
                                        int count)
{
    const uint8_t *rgba = studio->colours.memory;
    int done = 0;
    sr_lock(&studio->gallery->lock);
    for (; done < count; done++) {
        sr_plate *plate = plates[done];
        const size_t bytes = 4 * pixels_in(plate);
        if (!plate->rgba && !(plate->rgba = malloc(bytes)))
            break;
        memcpy(plate->rgba, rgba, bytes);
        plate->look = look;
        rgba += bytes;
    }
    sr_unlock(&studio->gallery->lock);
    return done == count ? SUPERRES_OK : sr_studio_lacks_memory(studio);
}

superres_status sr_develop_plates(sr_studio *studio, sr_subject subject, sr_plate *const *plates,
                                  int count)
{
    size_t total = 0;
    for (int i = 0; i < count; i++)
        total += pixels_in(plates[i]);
    const superres_settings settings = sr_studio_screen_settings(studio);
    SR_PASS_ON(sr_studio_configure(studio, &settings));
    SR_PASS_ON(sr_studio_reserve(studio, &studio->values, sizeof(float) * 3 * BATCH_PIXELS));
    SR_PASS_ON(sr_studio_reserve(studio, &studio->colours, 4 * (total + BATCH_WIDTH)));

    size_t done = 0, batched = 0;
    for (int i = 0; i < count; i++) {
        memcpy((float *)studio->values.memory + 3 * batched, plates[i]->values,
               sizeof(float) * 3 * pixels_in(plates[i]));
        batched += pixels_in(plates[i]);
        if (i + 1 == count || batched + pixels_in(plates[i + 1]) > BATCH_PIXELS) {
            SR_PASS_ON(develop_batch(studio, subject, batched, done));
            done += batched;
            batched = 0;
        }
    }
    return hand_out_colours(studio, look_of(studio, subject), plates, count);
}

typedef struct {
    sr_subject subject;
    sr_plate **plates;
    int count;
} stale_list;

static superres_status start_list(sr_studio *studio, stale_list *list, sr_subject subject, int room)
{
    *list = (stale_list){subject, (sr_plate **)calloc((size_t)room + 1, sizeof(sr_plate *)), 0};
    return list->plates ? SUPERRES_OK : sr_studio_lacks_memory(studio);
}

static void add_if_stale(const sr_studio *studio, stale_list *list, sr_plate *plate)
{
    if (plate->values && (!plate->rgba || plate->look != look_of(studio, list->subject)))
        list->plates[list->count++] = plate;
}

static superres_status finish_list(sr_studio *studio, stale_list *list, bool *changed)
{
    superres_status status = SUPERRES_OK;
    if (list->count) {
        status = sr_develop_plates(studio, list->subject, list->plates, list->count);
        *changed = true;
    }
    free((void *)list->plates);
    return status;
}

superres_status sr_develop_wish(sr_studio *studio, sr_wish wish, double density, bool *changed)
{
    const sr_gallery *gallery = studio->gallery;
    const sr_span span = sr_gallery_span(gallery, wish.region);
    stale_list list;
    SR_PASS_ON(start_list(studio, &list, wish.subject, gallery->columns * gallery->rows));
    for (int row = span.top; row < span.bottom; row++)
        for (int column = span.left; column < span.right; column++) {
            sr_tile *tile = sr_gallery_shown_tile(gallery, wish.subject, column, row);
            if (tile)
                add_if_stale(studio, &list, &tile->levels[sr_tile_kept_level(tile, density)]);
        }
    return finish_list(studio, &list, changed);
}

superres_status sr_develop_thumbnails(sr_studio *studio, bool *changed)
{
    const sr_gallery *gallery = studio->gallery;
    stale_list list;
    SR_PASS_ON(start_list(studio, &list, (sr_subject){SR_SUBJECT_FRAME, 0}, gallery->frame_count));
    for (int i = 0; i < gallery->frame_count; i++)
        add_if_stale(studio, &list, &gallery->thumbnails[i]);
    return finish_list(studio, &list, changed);
}
