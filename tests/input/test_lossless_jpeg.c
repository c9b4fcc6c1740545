#include <stdlib.h>

#include "encoders.h"
#include "io/read/lossless_jpeg.h"

enum { ROWS = 19, MOST_SAMPLES = 15 * 4 * ROWS };

/* Reads in runs that ignore the stream's rows. Frees `stream`. */
static superres_status decode(buffer *stream, uint16_t *samples, int count)
{
    const size_t size = stream->size;
    put_bytes(stream, (char[SR_LOSSLESS_JPEG_PADDING]){0}, SR_LOSSLESS_JPEG_PADDING);
    sr_lossless_jpeg *decoder;
    superres_status status = sr_lossless_jpeg_open(stream->bytes, size, &decoder, NULL);
    for (int done = 0; status == SUPERRES_OK && done < count; done += 7)
        status = sr_lossless_jpeg_read(decoder, samples + done, count - done < 7 ? count - done : 7,
                                       NULL);
    sr_lossless_jpeg_close(decoder);
    buffer_free(stream);
    return status;
}

/* Differences of every size, 32768 among them. */
static void make_samples(uint16_t *samples, uint32_t seed, lossless_options options)
{
    for (uint32_t i = 0; i < MOST_SAMPLES; i++) {
        const uint32_t random = scramble(seed * MOST_SAMPLES + i),
                       rough = random >> 16 >> random % 17;
        const uint32_t value = random % 5 ? rough : random & 0x8000;
        samples[i] = (uint16_t)(value >> (16 - options.precision + options.point_shift)
                                             << options.point_shift);
    }
}

static void every_kind_of_stream_comes_back(void **state)
{
    (void)state;
    for (int kind = 0; kind < 7 * 4 * 3 * 3; kind++) {
        const lossless_options options = {.predictor = 1 + kind % 7,
                                          .components = 1 + kind / 7 % 4,
                                          .restart_rows = kind / 28 % 3,
                                          .precision = kind < 84 ? 16 : 12,
                                          .point_shift = kind < 168 ? 0 : 2};
        const int row = (1 + kind % 15) * options.components;
        uint16_t samples[MOST_SAMPLES], found[MOST_SAMPLES];
        make_samples(samples, (uint32_t)kind, options);
        buffer stream = {0};
        encode_lossless_jpeg(&stream, samples, row, ROWS, options);
        keep_seed("lossless_jpeg", stream.bytes, stream.size);
        assert_true(sr_is_lossless_jpeg(stream.bytes, stream.size));
        assert_int_equal(decode(&stream, found, row * ROWS), SUPERRES_OK);
        assert_memory_equal(found, samples, sizeof *found * row * ROWS);
    }
}

static void a_stream_cut_anywhere_is_refused(void **state)
{
    (void)state;
    const lossless_options options = {.components = 2, .precision = 16, .restart_rows = 5};
    uint16_t samples[MOST_SAMPLES];
    make_samples(samples, 1, options);
    buffer whole = {0};
    encode_lossless_jpeg(&whole, samples, 10, ROWS, options);
    for (size_t size = 0; size < whole.size - 2; size++) {
        buffer cut = {0};
        put_bytes(&cut, whole.bytes, size);
        assert_int_equal(decode(&cut, samples, 10 * ROWS), SUPERRES_ERROR_INPUT);
    }
    assert_int_equal(decode(&whole, samples, 10 * ROWS + 1), SUPERRES_ERROR_INPUT);
}

static void a_code_that_no_table_has_is_refused(void **state)
{
    (void)state;
    uint16_t samples[MOST_SAMPLES] = {0};
    buffer stream = {0};
    encode_lossless_jpeg(&stream, samples, 16, 2, (lossless_options){0});
    stream.size -= 6;
    for (int i = 0; i < 200; i++)
        put_number(&stream, i < 4 ? 0xff00 : 0, 2);
    assert_int_equal(decode(&stream, samples, 32), SUPERRES_ERROR_INPUT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_kind_of_stream_comes_back),
                                       cmocka_unit_test(a_stream_cut_anywhere_is_refused),
                                       cmocka_unit_test(a_code_that_no_table_has_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
