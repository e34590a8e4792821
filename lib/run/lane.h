/* One queue or copier during a run: the commands that it holds back, and those in flight. */
#ifndef CLDAG_RUN_LANE_H
#define CLDAG_RUN_LANE_H

#include "run/view.h"

enum { FLIGHT_LIMIT = 128 };

/* A command that has an event, a copier's or a message. Its end shows that all before it have ended
 * too. */
struct flight {
    cl_event event;
    void *message; /* until it is done */
    uint64_t serial;
    uint64_t ordinal; /* among the lane's commands */
    uint32_t instruction;
};

struct lane {
    const struct driver *driver;
    uint32_t index;
    cl_command_queue queue;  /* of the last command; NULL on the host, and before the first */
    cl_command_queue former; /* the lane's other queue, if it has been used */
    struct copier *copier;   /* or NULL */
    struct network *network; /* if it has messages */
    ARRAY(struct probe) probes;
    view_list views; /* of the last command, until it has ended; meanwhile there is no room */

    ARRAY(uint64_t) held; /* commands, as in run/replayer.h */
    size_t first_held;

    struct flight last; /* the command that was submitted last; its event is not kept here */
    uint64_t ordinal_watched, ordinal_done;
    uint64_t stride;     /* commands between events */
    int64_t paced_at;    /* when that was last set... */
    uint64_t paced_from; /* ...and the ordinal that was done then */
    struct flight flights[FLIGHT_LIMIT];
    uint32_t first_flight, flight_count;
};

/* `lane` starts as zeros. */
void lane_open(struct lane *lane, const struct driver *driver, uint32_t index);

static inline bool lane_is_idle(const struct lane *lane)
{
    return lane->ordinal_done == lane->last.ordinal;
}

/* Turns to a queue. Unless `wait` is then NULL, the next command must wait for it to keep its
 * place. */
cldag_status lane_turn_to(struct lane *lane, cl_command_queue queue, cl_event *wait);

static inline const uint64_t *lane_first_held(const struct lane *lane)
{
    return lane->first_held < lane->held.count ? lane->held.items + lane->first_held : nullptr;
}

void lane_drop_held(struct lane *lane, size_t words);

/* The window that keeps memory independent of a loop's count, and a cancelled run short. */
bool lane_has_room(const struct lane *lane);

/* Whether the next command needs an event to move that window on. */
bool lane_needs_event(const struct lane *lane);

/* Records a submitted command and takes over its event, if it has one. */
void lane_submitted(struct lane *lane, uint32_t instruction, uint64_t serial, cl_event event);

/* The same for a message, which is NULL for a mark. */
void lane_posted(struct lane *lane, uint32_t instruction, uint64_t serial, void *message);

/* Makes sure that an event will show when the last command has ended. */
cldag_status lane_watch_last(struct lane *lane);

/* The event of a command that is in flight and has one. */
cl_event lane_event(const struct lane *lane, uint64_t serial);

/* Retires the flights that have ended, and sets `done` to the last, if any. On failure, `done` is
 * the one that failed. */
cldag_status lane_poll(struct lane *lane, struct flight *done);

/* Waits for whatever is still in flight, gives what it has timed to `meter` unless that is NULL,
 * and frees the lane's parts. */
void lane_close(struct lane *lane, struct meter *meter);

#endif
