// What is new, how deep it is and what is left to fetch.
#include "rig.h"

static GRegex *regex(const char *pattern) {
    return Lab_keep(g_regex_new(pattern, 0, 0, NULL), (GDestroyNotify)g_regex_unref);
}

TEST(a_url_is_claimed_once) {
    Rig *rig = Rig_start("/ /");
    assert_string_equal(Rig_claimed(rig), "/");
    Rig_ok(rig, "/", "/a / /a b:81/x");
    assert_string_equal(Rig_claimed(rig), "/a b:81/x");
    assert_int_equal(Rig_claim(rig, "/a")->depth, 1);
    assert_int_equal(Rig_claim(rig, "b:81/x")->host, Rig_host(rig, "b:81")->id);
    assert_true(Rig_host(rig, "a")->given);
    assert_false(Rig_host(rig, "b:81")->given);
    assert_int_equal(rig->totals.queued, 2);
    assert_int_equal(rig->totals.given_hosts, 1);

    Rig_fail(rig, "/a", 404);
    Rig_ok(rig, "b:81/x", "/a");
    assert_string_equal(Rig_paths(rig), "/=0 /a=1</ b:81/x=1</");
    assert_int_equal(rig->totals.queued, 0);
    assert_int_equal(rig->totals.fetched, 3);
    assert_int_equal(rig->totals.reasons[REASON_HTTP], 1);
    assert_int_equal(Rig_host(rig, "a")->outcomes[OUTCOME_FAILED], 1);
}

TEST(claims_keep_to_the_allowance_lowest_first) {
    Rig *rig = Rig_open(Rig_place(), STORE_CREATE);
    rig->appetite = 2;
    Rig_give(rig, "/1 /2 /3 /4", PAGE);
    assert_string_equal(Rig_claimed(rig), "/1 /2");
    assert_int_equal(Rig_host(rig, "a")->backlog, 2);
    Store_want(rig->store, Rig_host(rig, "a")->id, 3);
    Rig_ok(rig, "/1", "/5 /6");
    assert_string_equal(Rig_claimed(rig), "/2 /3 /4 /5");
    assert_int_equal(Rig_host(rig, "a")->backlog, 1);
}

TEST(reopening_gives_back_claims_and_true_totals) {
    Rig *rig = Rig_start("/ b/");
    Rig_ok(rig, "/", "/a c/");
    Rig_fail(rig, "b/", 500);
    Totals before = rig->totals;
    Rig_reopen(rig);
    assert_memory_equal(&rig->totals, &before, sizeof before);
    assert_string_equal(Rig_claimed(rig), "/a c/");
    assert_true(Rig_host(rig, "a")->given);
    Rig_ok(rig, "/a", "/ b/");
    assert_string_equal(Rig_claimed(rig), "c/");
}

TEST(a_shorter_path_spreads_through_stored_links_and_releases_parked_urls) {
    Rig *rig = Rig_open(Rig_place(), STORE_CREATE);
    Store_limit_depth(rig->store, 4);
    Rig_give(rig, "/", PAGE);
    Rig_ok(rig, "/", "/slow /a");
    Rig_ok(rig, "/a", "/b");
    Rig_ok(rig, "/b", "/x");
    Rig_ok(rig, "/x", "/y /held");
    Rig_ok(rig, "/y", "/z");
    assert_string_equal(Rig_claimed(rig), "/held /slow");
    assert_int_equal(rig->totals.queued, 2);
    Rig_ok(rig, "/slow", "/x");
    Rig_ok(rig, "/held", "");
    Rig_ok(rig, "/z", "");
    assert_string_equal(Rig_paths(rig),
                        "/=0 /slow=1</ /a=1</ /b=2</a /x=2</slow /y=3</x /held=3</x /z=4</y");
}

TEST(a_new_depth_limit_parks_and_releases) {
    Rig *rig = Rig_start("/");
    Rig_ok(rig, "/", "/a");
    Rig_close(rig);
    rig = Rig_open(rig->place, STORE_EXISTING);
    Store_limit_depth(rig->store, 0);
    Rig_sync(rig);
    assert_int_equal(rig->totals.queued, 0);
    Store_limit_depth(rig->store, UINT32_MAX);
    Rig_sync(rig);
    assert_string_equal(Rig_claimed(rig), "/a");
}

TEST(giving_a_known_url_only_makes_it_given) {
    Rig *rig = Rig_start("/");
    Rig_ok(rig, "/", "/a b/");
    Rig_ok(rig, "/a", "");
    Rig_ok(rig, "b/", "/c");
    Rig_ok(rig, "/c", "");
    Rig_give(rig, "b/ /", PAGE);
    assert_string_equal(Rig_claimed(rig), "");
    assert_string_equal(Rig_paths(rig), "/=0 b/=0 /a=1</ /c=1<b/");
    assert_true(Rig_record(rig, "b/")->traits & TRAIT_GIVEN);
    assert_int_equal(rig->totals.given_hosts, 2);
}

TEST(files_list_given_urls_by_their_lowest_position) {
    Rig *rig = Rig_open(Rig_place(), STORE_CREATE);
    const char *const urls[] = {"/c", "/a", "/b", "/c", "/t1", "/t2", "/t3", "/a"};
    const uint64_t positions[] = {UINT64_C(1) << 61, 0, 7, 3, 5, 5, 5, 9};
    for (size_t i = 0; i < G_N_ELEMENTS(urls); i++) {
        Found url = Rig_found(urls[i], PAGE | TRAIT_GIVEN);
        Store_give(rig->store, &url, positions[i]);
    }
    Rig_sync(rig);
    for (size_t i = 7; i-- > 1;)
        Rig_ok(rig, urls[i], "");
    assert_string_equal(Rig_list(rig, (RecordQuery){0}), "/a /c /t1 /t2 /t3 /b");
}

TEST(a_url_that_gains_work_is_fetched_again) {
    Rig *rig = Rig_start("/ /1 /2");
    Rig_ok(rig, "/", "/done? /busy?");
    Rig_ok(rig, "/done", "");
    Rig_ok(rig, "/1", "/done /busy");
    assert_int_equal(Rig_claim(rig, "/done")->traits, PAGE);
    assert_int_equal(Rig_claim(rig, "/busy")->traits, 0);
    Rig_ok(rig, "/busy", "");
    assert_int_equal(Rig_claim(rig, "/busy")->traits, PAGE);
    Rig_ok(rig, "/busy", "");
    Rig_ok(rig, "/done", "");
    Rig_ok(rig, "/2", "/done /busy?");
    assert_int_equal(rig->totals.queued, 0);
    assert_int_equal(rig->totals.outcomes[OUTCOME_OK], 5);
    assert_int_equal(rig->totals.fetched, 5);
}

static void name_sitemap(const Record *record, G_GNUC_UNUSED const void *body,
                         G_GNUC_UNUSED size_t length, void *text) {
    g_string_append_printf(text, "%s: %s", record->url, record->message);
}

TEST(sitemaps_give_urls_and_have_no_record) {
    Rig *rig = Rig_start("");
    Rig_give(rig, "m/index", TRAIT_SITEMAP);
    Rig_ok(rig, "map:m/index", "map:m/1 map:m/2 map:m/bad");
    Rig_ok(rig, "map:m/2", "/d /c");
    Rig_ok(rig, "map:m/1", "/b /a");
    Rig_fail(rig, "map:m/bad", 500);
    assert_false(Rig_host(rig, "m")->given);
    assert_int_equal(rig->totals.fetched, 0);
    assert_int_equal(Rig_claim(rig, "/a")->traits, PAGE | TRAIT_GIVEN | TRAIT_LISTED);
    Rig_give(rig, "m/1", PAGE);
    for (const char *const *url = (const char *[]){"/a", "/b", "/c", "/d", "m/1", NULL}; *url;
         url++)
        Rig_ok(rig, *url, "");
    assert_string_equal(Rig_paths(rig), "m/1=0 /b=0 /a=0 /d=0 /c=0");

    g_autoptr(GString) failed = g_string_new("");
    assert_true(StoreReader_failed_sitemaps(rig->reader, name_sitemap, failed, NULL));
    Store_retry(rig->store, &(FailureFilter){0});
    Rig_sync(rig);
    assert_string_equal(Rig_claimed(rig), "map:m/bad");
    assert_true(StoreReader_failed_sitemaps(rig->reader, name_sitemap, failed, NULL));
    assert_string_equal(failed->str, "http://m/bad: it went wrong");
}

TEST(links_to_a_covered_url_lead_to_its_record) {
    Rig *rig = Rig_start("/");
    Rig_ok(rig, "/", "/a /slow");
    Rig_ok(rig, "/a", "/b");
    Rig_ok(rig, "/b", "/old");
    assert_int_equal(Rig_hop(rig, "/old", "b/new"), HOP_GO);
    assert_int_equal(rig->hop.host, Rig_host(rig, "b")->id);
    assert_false(Rig_host(rig, "b")->given);
    Rig_arrive(rig, "/old", "b/new", "");
    Rig_reopen(rig);
    Rig_ok(rig, "/slow", "b/new");
    assert_int_equal(rig->totals.queued, 0);
    assert_string_equal(Rig_paths(rig), "/=0 /a=1</ /slow=1</ /b=2</a /old=2</slow");
    Rig_give(rig, "b/new", PAGE);
    assert_string_equal(Rig_claimed(rig), "b/new");
}

TEST(a_given_url_is_never_a_duplicate_and_gives_its_hosts) {
    Rig *rig = Rig_start("/1 /2 /3");
    assert_int_equal(Rig_hop(rig, "/1", "/2"), HOP_GO);
    assert_int_equal(Rig_hop(rig, "/2", "b/"), HOP_GO);
    assert_int_equal(Rig_hop(rig, "/3", "b/"), HOP_GO);
    assert_true(Rig_host(rig, "b")->given);
}

TEST(a_duplicate_passes_its_path_on) {
    Rig *rig = Rig_start("/ /late");
    Rig_ok(rig, "/", "/a");
    Rig_ok(rig, "/a", "/b /twin");
    Rig_ok(rig, "/b", "/page?");
    Rig_ok(rig, "/page", "");
    assert_int_equal(Rig_hop(rig, "/twin", "/page"), HOP_DUPLICATE);
    Rig_arrive(rig, "/twin", "/page", NULL);
    assert_int_equal(Rig_claim(rig, "/page")->depth, 2);
    Rig_fail(rig, "/page", 404);
    Rig_ok(rig, "/late", "/twin");
    assert_string_equal(Rig_paths(rig), "/=0 /late=0 /a=1</ /b=2</a /twin=1</late /page=1</late");
    assert_string_equal(Rig_linked_from(rig, "/page"), "/late /a /b");
}

TEST(urls_that_redirect_in_a_circle_are_not_all_duplicates) {
    Rig *rig = Rig_start("/");
    Rig_ok(rig, "/", "/1 /2 /3");
    assert_int_equal(Rig_hop(rig, "/1", "/2"), HOP_DUPLICATE);
    Rig_arrive(rig, "/1", "/2", NULL);
    assert_int_equal(Rig_hop(rig, "/2", "/3"), HOP_DUPLICATE);
    assert_int_equal(Rig_hop(rig, "/3", "/1"), HOP_GO);
    assert_int_equal(Rig_hop(rig, "/3", "/1 /2"), HOP_GO);
    assert_int_equal(Rig_hop(rig, "/3", "/1 /2 /3"), HOP_GO);
}

TEST(a_hop_to_a_parked_url_keeps_the_page) {
    Rig *rig = Rig_open(Rig_place(), STORE_CREATE);
    Store_limit_depth(rig->store, 1);
    Rig_give(rig, "/", PAGE);
    Rig_ok(rig, "/", "/a /b /c");
    Rig_ok(rig, "/a", "/far");
    assert_int_equal(Rig_hop(rig, "/b", "/far"), HOP_GO);
    assert_int_equal(Rig_hop(rig, "/c", "/far"), HOP_DUPLICATE);
    Store_forget_hops(rig->store, Rig_claim(rig, "/b")->id);
    Rig_arrive(rig, "/c", "/far", NULL);
    assert_int_equal(Rig_claim(rig, "/far")->depth, 1);
}

TEST(a_recorded_duplicate_keeps_the_page_when_its_cover_ends) {
    Rig *rig = Rig_start("/");
    Rig_ok(rig, "/", "/b /c");
    assert_int_equal(Rig_hop(rig, "/b", "/page"), HOP_GO);
    assert_int_equal(Rig_hop(rig, "/c", "/page"), HOP_DUPLICATE);
    Rig_arrive(rig, "/c", "/page", NULL);
    Rig_ok(rig, "/b", "");
    assert_string_equal(Rig_claimed(rig), "/page");
}

TEST(a_login_form_that_only_refunded_urls_led_to_is_not_queued) {
    Rig *rig = Rig_start("/");
    Rig_ok(rig, "/", "/b /c");
    assert_int_equal(Rig_hop(rig, "/b", "/login"), HOP_GO);
    assert_int_equal(Rig_hop(rig, "/c", "/login"), HOP_DUPLICATE);
    Store_forget_hops(rig->store, Rig_claim(rig, "/b")->id);
    Store_forget_hops(rig->store, Rig_claim(rig, "/c")->id);
    Rig_sync(rig);
    assert_string_equal(Rig_claimed(rig), "/b /c");
}

TEST(a_cover_ends_when_the_redirect_does) {
    Rig *rig = Rig_start("/ /1 /2 /3");
    Rig_hop(rig, "/1", "/x");
    Rig_hop(rig, "/1", "/x /unlinked");
    Rig_hop(rig, "/2", "/y");
    Rig_hop(rig, "/3", "/z");
    Rig_ok(rig, "/", "/x /y /z");
    Rig_close(rig);
    rig = Rig_open(rig->place, STORE_EXISTING);
    rig->appetite = 2;
    Rig_sync(rig);
    Rig_ok(rig, "/1", "");
    Store_drop(rig->store, Rig_claim(rig, "/2"));
    Store_drop_matching(rig->store, regex("3$"));
    rig->appetite = 0;
    Rig_reopen(rig);
    assert_string_equal(Rig_claimed(rig), "/x /y /z");
}

TEST(dropped_urls_stay_away) {
    Rig *rig = Rig_open(Rig_place(), STORE_CREATE);
    rig->appetite = 3;
    Rig_give(rig, "/ /x1 /x2 /x3 /keep", PAGE);
    uint64_t count = 0;
    assert_true(StoreReader_count_queued(rig->reader, regex("/x"), &count, NULL));
    assert_int_equal(count, 3);
    Store_drop(rig->store, Rig_claim(rig, "/x1"));
    Store_drop_matching(rig->store, regex("/x"));
    Rig_ok(rig, "/", "/x1 /x3");
    Rig_give(rig, "/x1 /x3", PAGE);
    Rig_reopen(rig);
    assert_string_equal(Rig_claimed(rig), "/keep /x2");
    assert_string_equal(Rig_list(rig, (RecordQuery){0}), "/");
}

TEST(retry_withdraws_the_records_that_it_picks) {
    Rig *rig = Rig_start("/ok /404 /500 /slow /other");
    Rig_ok(rig, "/ok", "");
    Rig_fail(rig, "/404", 404);
    Rig_fail(rig, "/500", 500);
    Rig_fail(rig, "/slow", 0);
    Rig_fail(rig, "/other", 0);
    Store_retry(rig->store, &(FailureFilter){.status = 500, .cause = "refused"});
    Store_retry(rig->store, &(FailureFilter){.url = "http://a/slow"});
    Store_retry(rig->store, &(FailureFilter){.url = "http://a/ok"});
    Store_retry(rig->store, &(FailureFilter){.reason = REASON_DNS});
    Rig_sync(rig);
    assert_string_equal(Rig_claimed(rig), "/500 /slow");
    assert_string_equal(Rig_list(rig, (RecordQuery){0}), "/ok /404 /other");
    assert_int_equal(rig->totals.outcomes[OUTCOME_FAILED], 2);
    Rig_ok(rig, "/500", "");
    assert_int_equal(rig->totals.fetched, 4);

    Store_requeue_all(rig->store);
    Rig_sync(rig);
    assert_string_equal(Rig_claimed(rig), "/500 /ok /slow");
}

static void answer(Rig *rig, const char *url, const char *links, uint64_t digest) {
    Rig_settle(rig, url, links,
               (Result){.record = {.status = 200, .etag = "tag", .title = "Kept", .data = "{}"},
                        .digest = digest});
}

static void answer_304(Rig *rig, const char *url) {
    assert_string_equal(Rig_claim(rig, url)->etag, "tag");
    Rig_settle(rig, url, NULL,
               (Result){.record = {.status = 304, .fetched_at = 7}, .not_modified = true});
}

static void begin_refresh(Rig *rig) {
    Store_begin_refresh(rig->store);
    Rig_sync(rig);
}

static void end_refresh(Rig *rig) {
    assert_int_equal(rig->totals.queued, 0);
    Store_end_refresh(rig->store);
    Rig_sync(rig);
}

TEST(a_refresh_says_what_changed) {
    Rig *rig = Rig_start("/");
    answer(rig, "/", "/304 /same /404 /lost /slow /dead", 1);
    answer(rig, "/304", "/under304", 1);
    answer(rig, "/slow", "/underslow", 1);
    answer(rig, "/lost", "/dead", 1);
    for (const char *const *url =
             (const char *[]){"/same", "/404", "/under304", "/underslow", NULL};
         *url; url++)
        answer(rig, *url, "", 1);
    Rig_fail(rig, "/dead", 404);
    end_refresh(rig);
    assert_int_equal(Rig_record(rig, "/")->change, CHANGE_NONE);

    begin_refresh(rig);
    assert_string_equal(Rig_claimed(rig), "/");
    answer(rig, "/", "/304 /same /404 /slow /new /dead", 2);
    answer_304(rig, "/304");
    Rig_reopen(rig);
    begin_refresh(rig); // the unfinished pass goes on
    Store_end_refresh(rig->store);
    answer(rig, "/same", "", 1);
    answer(rig, "/new", "", 1);
    Rig_fail(rig, "/404", 404);
    Rig_fail(rig, "/dead", 404);
    Rig_fail(rig, "/slow", 0);
    answer_304(rig, "/under304");
    answer_304(rig, "/underslow");
    end_refresh(rig);
    assert_string_equal(Rig_changes(rig), "/=changed /304=same /same=same /404=gone /lost=gone "
                                          "/slow=same /dead=same /under304=same /underslow=same "
                                          "/new=new");
    assert_string_equal(Rig_list(rig, (RecordQuery){.changed = true}), "/ /404 /lost /new");
    assert_string_equal(Rig_linked_from(rig, "/dead"), "/");
    assert_int_equal(rig->totals.fetched, 9);
    const Record *kept = Rig_record(rig, "/304");
    assert_int_equal(kept->status, 200);
    assert_int_equal(kept->fetched_at, 7);
    assert_string_equal(kept->title, "Kept");
    assert_string_equal(kept->data, "{}");

    Store_retry(rig->store, &(FailureFilter){.reason = REASON_TIMEOUT});
    Rig_sync(rig);
    assert_null(Rig_claim(rig, "/slow")->etag);
    answer(rig, "/slow", "/lost", 2);
    answer_304(rig, "/lost");
    assert_int_equal(Rig_record(rig, "/slow")->change, CHANGE_CHANGED);
    assert_int_equal(Rig_record(rig, "/lost")->change, CHANGE_NEW);
}

TEST(a_refresh_measures_depth_afresh_and_keeps_redirects_as_they_were) {
    Rig *rig = Rig_start("/");
    answer(rig, "/", "/a /moved /old", 1);
    answer(rig, "/a", "/new", 1);
    assert_int_equal(Rig_hop(rig, "/old", "/new"), HOP_DUPLICATE);
    Rig_arrive(rig, "/old", "/new", NULL);
    answer(rig, "/new", "", 1);
    answer(rig, "/moved", "", 1);

    begin_refresh(rig);
    answer(rig, "/", "/a /old", 1);
    assert_int_equal(Rig_hop(rig, "/old", "/new"), HOP_DUPLICATE);
    Rig_arrive(rig, "/old", "/new", NULL);
    answer_304(rig, "/new");
    answer(rig, "/a", "/moved", 1);
    answer_304(rig, "/moved");
    end_refresh(rig);
    assert_string_equal(Rig_paths(rig), "/=0 /a=1</ /moved=2</a /old=1</ /new=1</");
    assert_string_equal(Rig_list(rig, (RecordQuery){.changed = true}), "");
}

TEST(new_fields_are_no_change_and_new_work_needs_the_page) {
    Rig *rig = Rig_start("/");
    answer(rig, "/", "/checked?", 1);
    answer(rig, "/checked", "", 1);
    const Record *root = Rig_record(rig, "/");
    Store_revise(rig->store, root->id, root->sequence, "[1]", 2, 0);
    begin_refresh(rig);
    Rig_settle(rig, "/", "/checked", (Result){.record.data = "[1]", .digest = 2});
    assert_int_equal(Rig_record(rig, "/")->change, CHANGE_SAME);
    assert_null(Rig_claim(rig, "/checked")->etag);
}
