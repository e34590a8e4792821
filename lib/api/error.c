#include "base/error.h"

const char *cldag_last_error(void)
{
    return error_last()->message;
}
