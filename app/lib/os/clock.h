#ifndef SR_OS_CLOCK_H
#define SR_OS_CLOCK_H

/* Milliseconds on a steady clock. */
double sr_now_ms(void);

#endif
