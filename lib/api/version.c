#include <cldag.h>

const char *cldag_version(void)
{
    return CLDAG_VERSION;
}
