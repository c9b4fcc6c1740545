/* Lossless JPEG (ITU T.81, process 14) of three 16-bit components, with predictor 1: the only one
 * that all raw editors read. */
#ifndef SR_WRITE_LOSSLESS_JPEG_H
#define SR_WRITE_LOSSLESS_JPEG_H

#include <stddef.h>
#include <stdint.h>

/* Rows are `stride` samples apart. Gives a stream to be freed, or NULL when memory runs out. */
uint8_t *sr_encode_lossless_jpeg(const uint16_t *pixels, size_t stride, int width, int height,
                                 size_t *size);

#endif
