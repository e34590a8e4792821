/* What cldag-info prints. Each returns false, having complained, if something fails. */
#ifndef INFO_REPORTS_H
#define INFO_REPORTS_H

#include <cldag.h>

/* Goes on past a device that fails. */
bool report_devices(cldag_context *context);

/* The devices of a program that names none. */
bool report_default(void);

/* The context has several devices, and was made with CLDAG_SPLIT=always. */
bool report_overlap(cldag_context *context);

#endif
