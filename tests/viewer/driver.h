/* Runs a session as the window would, without one. */
#ifndef TESTS_VIEWER_DRIVER_H
#define TESTS_VIEWER_DRIVER_H

#include "viewer/session.h"

sr_session *driver_start(const sr_options *options, const char *data_folder, int width, int height);

/* Updates the session until `holds`; false if that takes more than five minutes. */
bool driver_await(sr_session *session, bool (*holds)(sr_session *session));

/* The burst is aligned, and all that is on screen is up to date. */
bool driver_is_settled(sr_session *session);

bool driver_shows_error(sr_session *session);

#endif
