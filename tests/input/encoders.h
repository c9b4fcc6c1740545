/* The compressions of DNG, for writing test files. */
#ifndef INPUT_ENCODERS_H
#define INPUT_ENCODERS_H

#include "support.h"

/* Zero stands for the plainest choice. */
typedef struct {
    int components, predictor, precision, point_shift;
    int restart_rows;
    int rows_per_row; /* rows of the block that make one row of the stream */
} lossless_options;

/* Each component gets another Huffman table, with codes of up to 16 bits. */
void encode_lossless_jpeg(buffer *out, const uint16_t *samples, int row_samples, int rows,
                          lossless_options options);

void encode_lossy_jpeg(buffer *out, const uint16_t *samples, int width, int height, int planes);

/* Without loss. `pixels` are floats from 0 to 1. */
void encode_jpeg_xl(buffer *out, const float *pixels, int width, int height, int planes, int bits,
                    bool is_float);

#endif
