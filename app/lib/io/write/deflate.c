#include "io/write/deflate.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "base/status.h"
#include "os/parallel.h"

enum {
    PIECE_BYTES = 256 << 10,
    PIECES_PER_THREAD = 2,
    MAX_PIECES = 64,
    HEADER_BYTES = 2,
    CHECKSUM_BYTES = 4,
    FLUSH_BYTES = 16
};

typedef struct {
    uint8_t *predicted; /* one row */
    uint8_t *packed;    /* with room for zlib's header before it and the checksum after */
    size_t packed_bytes, plain_bytes;
    uLong checksum;
    bool succeeded;
} piece;

/* Rows wait in a batch until there is a piece or two for every core. */
typedef struct {
    const sr_picture *picture;
    const sr_deflate_format *format;
    size_t row_bytes, predicted_bytes, packed_capacity;
    int piece_rows, batch_rows;
    int first_row, held_rows;
    uint8_t *rows;  /* the row above the batch, then the batch */
    uLong checksum; /* of the stream so far */
    piece pieces[MAX_PIECES];
} deflater;

static int smaller(int a, int b)
{
    return a < b ? a : b;
}

int sr_deflate_rows_per_piece(const sr_picture *picture)
{
    return smaller((int)(PIECE_BYTES / sr_picture_row_bytes(picture)) + 1, picture->height);
}

static bool ends_stream(const deflater *d, int index)
{
    return !d->format->is_one_stream ||
           d->first_row + (index + 1) * d->piece_rows >= d->picture->height;
}

/* What prediction leaves of a photograph is noise, in which a search for matches finds next to
 * nothing at several times the cost, so only runs are matched. */
static void compress_piece(void *user, int index)
{
    deflater *d = user;
    piece *p = &d->pieces[index];
    z_stream stream = {.next_out = p->packed + HEADER_BYTES, .avail_out = (uInt)d->packed_capacity};
    p->succeeded = deflateInit2(&stream, 1, Z_DEFLATED, -MAX_WBITS, 8, Z_RLE) == Z_OK;
    p->checksum = adler32(0, NULL, 0);
    const int end = smaller((index + 1) * d->piece_rows, d->held_rows);
    const int last_flush = ends_stream(d, index) ? Z_FINISH : Z_SYNC_FLUSH;
    for (int y = index * d->piece_rows; y < end && p->succeeded; y++) {
        const uint8_t *above = d->rows + (size_t)y * d->row_bytes;
        d->format->predict(d->picture, above + d->row_bytes, above, p->predicted);
        p->checksum = adler32_z(p->checksum, p->predicted, d->predicted_bytes);
        stream.next_in = p->predicted;
        stream.avail_in = (uInt)d->predicted_bytes;
        p->succeeded =
            deflate(&stream, y + 1 < end ? Z_NO_FLUSH : last_flush) >= Z_OK && stream.avail_out > 0;
    }
    p->plain_bytes = stream.total_in;
    p->packed_bytes = stream.total_out;
    deflateEnd(&stream);
}

/* Puts zlib's header and checksum around the piece where its stream begins or ends. */
static superres_status emit_piece(deflater *d, int index, superres_error *error)
{
    static const uint8_t header[HEADER_BYTES] = {0x78, 0x01};
    const piece *p = &d->pieces[index];
    if (!p->succeeded)
        return sr_fail(error, SUPERRES_ERROR_MEMORY, "out of memory to compress the picture");
    const int number = d->first_row / d->piece_rows + index;
    uint8_t *start = p->packed + HEADER_BYTES, *end = start + p->packed_bytes;
    if (number == 0 || !d->format->is_one_stream) {
        start = memcpy(p->packed, header, sizeof header);
        d->checksum = p->checksum;
    } else {
        d->checksum = adler32_combine(d->checksum, p->checksum, (z_off_t)p->plain_bytes);
    }
    for (int shift = 24; shift >= 0 && ends_stream(d, index); shift -= 8)
        *end++ = (uint8_t)(d->checksum >> shift);
    return d->format->emit(d->format->user, number, start, (size_t)(end - start), error);
}

static superres_status flush_batch(deflater *d, superres_error *error)
{
    const int count = (d->held_rows + d->piece_rows - 1) / d->piece_rows;
    sr_parallel_for(count, compress_piece, d);
    for (int i = 0; i < count; i++)
        SR_TRY(emit_piece(d, i, error));
    memcpy(d->rows, d->rows + (size_t)d->held_rows * d->row_bytes, d->row_bytes);
    d->first_row += d->held_rows;
    d->held_rows = 0;
    return SUPERRES_OK;
}

static superres_status take_band(void *user, int32_t y, const superres_image *band,
                                 superres_error *error)
{
    deflater *d = user;
    for (int done = 0; done < band->height;) {
        const int count = smaller(band->height - done, d->batch_rows - d->held_rows);
        sr_parallel_copy(d->rows + (size_t)(1 + d->held_rows) * d->row_bytes, d->row_bytes,
                         (const char *)band->pixels + (size_t)done * band->stride, band->stride,
                         d->row_bytes, count);
        d->held_rows += count;
        done += count;
        if (d->held_rows == d->batch_rows || y + done == d->picture->height)
            SR_TRY(flush_batch(d, error));
    }
    return SUPERRES_OK;
}

superres_status sr_deflate_picture(const sr_picture *picture, const sr_deflate_format *format,
                                   superres_error *error)
{
    const int count = smaller(PIECES_PER_THREAD * sr_thread_count(), MAX_PIECES);
    deflater d = {.picture = picture,
                  .format = format,
                  .row_bytes = sr_picture_row_bytes(picture),
                  .piece_rows = sr_deflate_rows_per_piece(picture)};
    d.batch_rows = count * d.piece_rows;
    d.predicted_bytes = d.row_bytes + format->extra_row_bytes;
    d.packed_capacity = deflateBound(NULL, d.predicted_bytes * (size_t)d.piece_rows) + FLUSH_BYTES;

    /* Rounded up, so that each predicted row is aligned for any sample. */
    const size_t piece_bytes =
        (d.predicted_bytes + HEADER_BYTES + d.packed_capacity + CHECKSUM_BYTES + 63) / 64 * 64;
    uint8_t *scratch = malloc((size_t)count * piece_bytes);
    d.rows = calloc((size_t)d.batch_rows + 1, d.row_bytes);
    superres_status status;
    if (scratch && d.rows) {
        for (int i = 0; i < count; i++) {
            d.pieces[i].predicted = scratch + (size_t)i * piece_bytes;
            d.pieces[i].packed = d.pieces[i].predicted + d.predicted_bytes;
        }
        status = picture->stream(picture, take_band, &d, error);
    } else {
        status = sr_fail(error, SUPERRES_ERROR_MEMORY, "out of memory to compress the picture");
    }
    free(scratch);
    free(d.rows);
    return status;
}
