#include "support/process.h"
#include "support/site.h"

#include <signal.h>

TEST(a_signal_ends_the_wait_for_a_stalled_stdout) {
    Site *site = SITE({"*"});
    Process *crawl = START_WITH(&(ProcessOptions){.pipes_output = true}, Site_url(site, "/[1-600]"),
                                "--rate", "0", "-o", "-", "-o", "a.json");
    wait_until(Lab_exists("a.json"));
    assert_int_not_equal(Process_wait(Process_signal(crawl, SIGTERM)), 0);
    assert_int_equal(cJSON_GetArraySize(Records_read("a.json")), 600);
}
