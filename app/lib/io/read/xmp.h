/* The rating, caption and keywords in XMP. What a packet does not state is left as it is. */
#ifndef SR_READ_XMP_H
#define SR_READ_XMP_H

#include "base/frame.h"

#define SR_JPEG_XMP_SIGNATURE "http://ns.adobe.com/xap/1.0/"
#define SR_PNG_XMP_KEY "XML:com.adobe.xmp"

void sr_read_xmp(const char *packet, size_t size, sr_notes *notes);

/* Where editors keep them for a raw file: IMG.xmp, or IMG.CR3.xmp, which wins; or .XMP. */
void sr_read_sidecars(const char *path, sr_notes *notes);

#endif
