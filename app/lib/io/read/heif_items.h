/* The items of a HEIF or AVIF file: pictures, tiles and tags, with their properties and data. */
#ifndef SR_READ_HEIF_ITEMS_H
#define SR_READ_HEIF_ITEMS_H

#include "io/read/boxes.h"
#include "io/read/reader.h"

typedef struct {
    const sr_file *file;
    uint8_t *bytes;
    sr_cursor meta; /* the boxes in those */
    uint32_t primary;
} sr_heif;

/* Close it whatever the result. */
superres_status sr_heif_open(sr_heif *heif, const sr_file *file, superres_error *error);
void sr_heif_close(sr_heif *heif);

/* Empty if there is no such item. */
void sr_heif_type(const sr_heif *heif, uint32_t item, char type[5]);

/* Lists up to `most` of the items that `item` refers to, or with `backward` that refer to it, in
 * this way. Gives how many there are. */
int sr_heif_links(const sr_heif *heif, const char *way, uint32_t item, bool backward,
                  uint32_t *items, int most);

enum { SR_MAX_PROPERTIES = 32 };

/* In the order in which they apply. Gives their count. */
int sr_heif_properties(const sr_heif *heif, uint32_t item, sr_box properties[SR_MAX_PROPERTIES]);

typedef struct {
    uint8_t *bytes; /* to be freed */
    size_t size, capacity;
} sr_bytes;

superres_status sr_bytes_append(sr_bytes *to, const void *from, size_t size, superres_error *error);

/* Appends the item's data or, if `to` is NULL, sees that it is all there. */
superres_status sr_heif_read(const sr_heif *heif, uint32_t item, sr_bytes *to,
                             superres_error *error);

#endif
