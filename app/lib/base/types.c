#include <superres/types.h>

const char *superres_version(void)
{
    return SR_VERSION;
}

size_t superres_pixel_size(superres_format format)
{
    switch (format) {
    case SUPERRES_RGB16:
        return 3 * sizeof(uint16_t);
    case SUPERRES_RGB8:
        return 3;
    case SUPERRES_RGB_FLOAT:
        return 3 * sizeof(float);
    case SUPERRES_RGBA8:
        return 4;
    }
    return 0;
}
