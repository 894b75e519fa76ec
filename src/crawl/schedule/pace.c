#include "crawl/schedule/pace.h"

#include <glib.h>
#include <math.h>

// Starts are evenly spaced, but timers are coarse, so one may come this much early. Spacing them
// over a second plus this slack keeps any one second within the limit.
#define SLACK (10 * MILLISECOND)
// A server that counts gaps, not requests, takes less.
#define SLOWED_SLACK MILLISECOND

// Together these have about one request in thirty refused by a server with a fixed limit, while
// one that refuses a few at random does not drive the rate to nothing.
#define CUT 0.75
#define CAUTIOUS_GAIN 1.01
#define BOLD_GAIN 1.1
enum { GUESS_RUN = 10, LONG_RUN = 40, SHORT_RUN = 20, LEAST_MEASURED_RATE = 8 };
// The slowing ends when it allows this many times what is being asked of the host.
enum { AMPLE = 16 };
#define LONG_CALM (5 * SECOND)

static Micros slack(const Pace *pace) {
    return pace->slowed_rate > 0 ? SLOWED_SLACK : SLACK;
}

double Pace_rate(const Pace *pace, double rate) {
    return pace->slowed_rate > 0 && (rate == 0 || pace->slowed_rate < rate) ? pace->slowed_rate
                                                                            : rate;
}

static double gap(const Pace *pace, double rate) {
    rate = Pace_rate(pace, rate);
    return rate > 0 ? MIN((double)(SECOND + SLACK) / rate, (double)(1000 * HOUR)) : 0;
}

Micros Pace_next_turn(const Pace *pace, double rate) {
    double spacing = gap(pace, rate);
    if (!pace->last_start || spacing == 0)
        return 0;
    return (Micros)ceil(pace->turn + spacing) - slack(pace);
}

void Pace_start(Pace *pace, double rate, Micros now) {
    pace->turn = pace->last_start ? MAX(pace->turn + gap(pace, rate), (double)now) : (double)now;
    pace->last_start = now;
    if (now - pace->second_began >= SECOND) {
        pace->starts_before = now - pace->second_began < 2 * SECOND ? pace->starts : 0;
        pace->starts = 0;
        pace->second_began = now;
    }
    pace->starts++;
}

// On the high side: too high costs one more refusal, and too low a long climb.
static double measured_rate(const Pace *pace, Micros now) {
    double lately =
        (double)pace->starts * SECOND / (double)MAX(now - pace->second_began, SECOND / 2);
    return MAX(MAX(lately, pace->starts_before), LEAST_MEASURED_RATE);
}

void Pace_slow_down(Pace *pace, double rate, Micros started, Micros longest_gap, Micros now) {
    pace->accepted = 0;
    // Requests that were already under way say nothing about the new rate.
    if (started < pace->slowed_at)
        return;
    // A rate that has been climbing is ahead of its measure.
    pace->is_guess = pace->slowed_rate == 0;
    double measured = measured_rate(pace, now) * (pace->is_guess ? 1 : 4);
    double allowed = Pace_rate(pace, rate);
    double present = allowed > 0 ? MIN(allowed, measured) : measured;
    pace->slowed_rate = MAX(present * CUT, (double)SECOND / (double)longest_gap);
    pace->slowed_at = now;
}

void Pace_recover(Pace *pace, double rate, Micros now) {
    if (pace->slowed_rate == 0)
        return;
    pace->accepted++;
    bool bold = pace->accepted > (pace->is_guess ? GUESS_RUN : LONG_RUN) ||
                (pace->accepted > SHORT_RUN && now - pace->slowed_at > LONG_CALM);
    pace->slowed_rate *= bold ? BOLD_GAIN : CAUTIOUS_GAIN;
    if (pace->slowed_rate >= (rate > 0 ? rate : AMPLE * measured_rate(pace, now)))
        pace->slowed_rate = 0;
}
