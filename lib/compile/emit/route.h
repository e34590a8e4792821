/* Writes the copies that take a box from one device's slab to another's. */
#ifndef CLDAG_COMPILE_EMIT_ROUTE_H
#define CLDAG_COMPILE_EMIT_ROUTE_H

#include "base/numbering.h"
#include "compile/compiler.h"

struct transfer {
    uint32_t buffer;
    uint32_t from, to; /* devices */
    struct box box;
};
typedef ARRAY(struct transfer) transfer_list;

/* Starts as zeros but for `compiler`. */
struct router {
    struct compiler *compiler;
    struct numbering pairs;           /* the ordered pairs of devices that have a channel */
    ARRAY(struct channel *) channels; /* in the compiler's tables */
    ARRAY(struct parcel) parcels;     /* sent since route_receive was last called */
};

/* Writes the sender's half of a transfer. One that takes a single copy is written whole, on the
 * receiver's lane `role`. */
cldag_status route_send(struct router *router, const struct transfer *transfer, uint32_t role);

/* Writes the receivers' halves of all that was sent. Work written in between overlaps the travel.
 */
cldag_status route_receive(struct router *router);

void router_free(struct router *router);

#endif
