/* What XMP says of a picture. */
#ifndef SR_READ_XMP_H
#define SR_READ_XMP_H

#include "base/frame.h"

#define SR_JPEG_XMP_SIGNATURE "http://ns.adobe.com/xap/1.0/"
#define SR_PNG_XMP_KEY "XML:com.adobe.xmp"

enum { SR_XMP_VALUE_BYTES = 40 };

typedef struct {
    sr_notes notes;
    unsigned stated; /* a bit for each sr_note that is there, empty or not */
    bool states_rating;
    /* An editor has copied the file's tags into it, so what it lacks has been removed. */
    bool is_whole;
    char latitude[SR_XMP_VALUE_BYTES], longitude[SR_XMP_VALUE_BYTES];
    char altitude[SR_XMP_VALUE_BYTES], is_below_sea[SR_XMP_VALUE_BYTES];
    char artist[256], copyright[256]; /* as ExifTool copies them from EXIF; Dublin Core's win */
    char fault[128];                  /* why the parser stopped, and where; else empty */
} sr_xmp;

/* Adds to `xmp`, which starts all zero, as far as the packet is sound. */
void sr_parse_xmp(const char *packet, size_t size, sr_xmp *xmp);

/* Takes what a packet within a picture states, and leaves the rest of `notes` as it is. */
void sr_read_xmp(const char *packet, size_t size, sr_notes *notes);

#endif
