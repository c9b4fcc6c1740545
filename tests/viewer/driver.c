#include "driver.h"

#include <time.h>

#include "common/console.h"

static void ignore_news(void *unused)
{
    (void)unused;
}

sr_session *driver_start(const sr_options *options, const char *data_folder, int width, int height)
{
    sr_session *session = sr_session_start(options, data_folder, ignore_news, NULL);
    if (session)
        sr_layout_resize(&session->state, width, height, 1);
    return session;
}

bool driver_await(sr_session *session, bool (*holds)(sr_session *session))
{
    for (const double start = sr_wall_seconds(); sr_wall_seconds() - start < 300;) {
        sr_session_update(session);
        if (holds(session))
            return true;
        nanosleep(&(struct timespec){.tv_nsec = 500000}, NULL);
    }
    return false;
}

bool driver_is_settled(sr_session *session)
{
    if (!sr_worker_is_settled(session->worker))
        return false;
    sr_session_update(session); /* for the news that came just before */
    return sr_worker_is_settled(session->worker);
}

bool driver_shows_error(sr_session *session)
{
    return session->state.banner.text[0] && session->state.banner.is_error;
}
