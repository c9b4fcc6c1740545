/* Untrusted bytes. Reading past the end gives zeros and sets `overrun`, which stays set, so that a
 * parser checks once for a run of fields. */
#ifndef SR_READ_CURSOR_H
#define SR_READ_CURSOR_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define SR_HOST_IS_LITTLE_ENDIAN (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)

typedef struct {
    const uint8_t *at;
    size_t left;
    bool little_endian, overrun;
} sr_cursor;

/* The next `bytes`, as a cursor of their own. */
static inline sr_cursor sr_take(sr_cursor *from, uint64_t bytes)
{
    sr_cursor part = *from;
    if (bytes > from->left) {
        from->overrun = part.overrun = true;
        from->left = part.left = 0;
        return part;
    }
    part.left = (size_t)bytes;
    if (bytes > 0) /* an empty cursor may point nowhere */
        from->at += bytes;
    from->left -= (size_t)bytes;
    return part;
}

static inline uint64_t sr_take_unsigned(sr_cursor *from, size_t bytes)
{
    const sr_cursor part = sr_take(from, bytes);
    uint64_t value = 0;
    for (size_t i = 0; i < part.left; i++)
        value = value << 8 | part.at[part.little_endian ? part.left - 1 - i : i];
    return value;
}

static inline int sr_take_u8(sr_cursor *from)
{
    return (int)sr_take_unsigned(from, 1);
}

static inline int sr_take_u16(sr_cursor *from)
{
    return (int)sr_take_unsigned(from, 2);
}

static inline uint32_t sr_take_u32(sr_cursor *from)
{
    return (uint32_t)sr_take_unsigned(from, 4);
}

static inline float sr_take_float(sr_cursor *from)
{
    const uint32_t bits = sr_take_u32(from);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline double sr_take_double(sr_cursor *from)
{
    const uint64_t bits = sr_take_unsigned(from, 8);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* IEEE half precision, or with a `width` of 24 bits DNG's own float. Infinity is merely large. */
static inline float sr_small_float(uint32_t bits, int width)
{
    const int fraction_bits = width == 16 ? 10 : 16, bias = width == 16 ? 15 : 63;
    const int exponent = (int)(bits >> fraction_bits) & (2 * bias + 1);
    const uint32_t one = 1U << fraction_bits, fraction = bits & (one - 1);
    const float size = ldexpf((float)(exponent ? one | fraction : fraction),
                              (exponent ? exponent : 1) - bias - fraction_bits);
    return bits >> (width - 1) ? -size : size;
}

/* Any number, NaN too, as an int from `low` to `high`. */
static inline int sr_clamped(double value, int low, int high)
{
    return value >= high ? high : value > low ? (int)value : low;
}

#endif
