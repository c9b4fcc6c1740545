/* Lossless JPEG (ITU T.81, process 14), as DNG uses it: a flat run of samples, whose rows and
 * components need not be the tile's. */
#ifndef SR_READ_LOSSLESS_JPEG_H
#define SR_READ_LOSSLESS_JPEG_H

#include <superres/types.h>

/* Bytes that must be writable after the end of a stream. */
enum { SR_LOSSLESS_JPEG_PADDING = 32 };

typedef struct sr_lossless_jpeg sr_lossless_jpeg;

/* Whether a JPEG stream is of this kind. */
bool sr_is_lossless_jpeg(const uint8_t *stream, size_t size);

/* Borrows `stream`, and overwrites it. Close the decoder whatever the result. */
superres_status sr_lossless_jpeg_open(uint8_t *stream, size_t size, sr_lossless_jpeg **decoder,
                                      superres_error *error);
void sr_lossless_jpeg_close(sr_lossless_jpeg *decoder);

/* The samples in one of the stream's own rows, and the number of such rows. */
void sr_lossless_jpeg_shape(const sr_lossless_jpeg *decoder, size_t *row_samples, size_t *rows);

/* The next `count` samples. */
superres_status sr_lossless_jpeg_read(sr_lossless_jpeg *decoder, uint16_t *samples, size_t count,
                                      superres_error *error);

#endif
