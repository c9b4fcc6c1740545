/* libsuperres: merges a handheld burst of raw frames into one sharper, cleaner, larger picture.
 *
 *   superres_frames    the input: files, or samples in the caller's memory
 *   superres_context   a GPU or the CPU, with its working memory; serves many bursts
 *   superres_burst     frames + context + settings; keeps each stage's result and renders
 *
 * Errors.    A call that can fail returns a status and, unless `error` is NULL, describes the
 *            failure there. The library never prints and never exits.
 * Structs.   A struct that may grow begins with `size`. Set it to the struct's sizeof, for results
 *            too; fields beyond it keep their defaults and are never written.
 * Ownership. What a call creates is the caller's to destroy; every destroy call accepts NULL.
 *            Arguments are copied or no longer used once a call returns, unless it says otherwise.
 * Threads.   A context and its bursts are used by one thread at a time, which need not stay the
 *            same. Different contexts work at once. Calls on `const superres_frames *` may be made
 *            from any number of threads.
 */
#ifndef SUPERRES_SUPERRES_H
#define SUPERRES_SUPERRES_H

#include <superres/burst.h>
#include <superres/clips.h>
#include <superres/context.h>
#include <superres/frames.h>
#include <superres/machine.h>
#include <superres/save.h>
#include <superres/settings.h>
#include <superres/types.h>

#endif
