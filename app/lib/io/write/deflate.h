/* Deflates a picture on all cores, in pieces of whole rows. The bytes that come out depend on
 * neither the bands nor the number of cores. */
#ifndef SR_WRITE_DEFLATE_H
#define SR_WRITE_DEFLATE_H

#include "io/write/picture.h"

typedef struct {
    /* Turns a row into the bytes to compress. `above` is zeros for the first row. Any thread. */
    void (*predict)(const sr_picture *picture, const uint8_t *row, const uint8_t *above,
                    uint8_t *out);
    size_t extra_row_bytes; /* that `predict` adds */
    bool is_one_stream;     /* the pieces join into one zlib stream, instead of each being one */
    /* Takes the pieces in order, on the caller's thread. */
    superres_status (*emit)(void *user, int piece, uint8_t *bytes, size_t count,
                            superres_error *error);
    void *user;
} sr_deflate_format;

int sr_deflate_rows_per_piece(const sr_picture *picture);

/* Streams the picture. */
superres_status sr_deflate_picture(const sr_picture *picture, const sr_deflate_format *format,
                                   superres_error *error);

#endif
