#include "base/format.h"
#include "base/hash.h"
#include "base/text.h"
#include "base/verdict.h"
#include "support/lab.h"

TEST(figures_read_as_people_write_them) {
    assert_string_equal(Format_count(0).text, "0");
    assert_string_equal(Format_count(4725).text, "4,725");
    assert_string_equal(Format_count(UINT64_MAX).text, "18,446,744,073,709,551,615");
    assert_string_equal(Format_bytes(512).text, "512B");
    assert_string_equal(Format_bytes(1000).text, "1.0K");
    assert_string_equal(Format_bytes(38 << 10).text, "38K");
    assert_string_equal(Format_span(640 * MILLISECOND).text, "640ms");
    assert_string_equal(Format_span(8200 * MILLISECOND).text, "8.2s");
    assert_string_equal(Format_span(3 * HOUR).text, "3h");
    assert_string_equal(Format_stopwatch(100 * HOUR + 161 * SECOND).text, "100:02:41");
    assert_string_equal(Format_date(1798884000123456).text, "2027-01-02T10:00:00.123Z");
}

TEST(sizes_and_spans_fit_five_cells) {
    for (uint64_t amount = 1; amount < UINT64_MAX / 2; amount += amount / 200 + 1) {
        assert_in_range(strlen(Format_bytes(amount).text), 2, 5);
        if (amount < 8760 * HOUR)
            assert_in_range(strlen(Format_span((Micros)amount).text), 2, 5);
    }
}

TEST(text_from_a_server_cannot_steer_a_terminal) {
    g_autofree char *shown = Text_printable("a\x1b[2J\r\n\xc2\x9b\xff中\xe2\x80\xa8z");
    assert_string_equal(shown, "a\uFFFD[2J\uFFFD\uFFFD\uFFFD\uFFFD中\uFFFDz");
    assert_false(Text_is_printable(0x202E));
}

TEST(what_is_stored_never_changes) {
    assert_int_equal(Hash_bytes("", 0), 0x2D06800538D394C2);
    const char *names = "";
    for (Reason reason = REASON_HTTP; reason <= REASON_TRAP; reason++) {
        Reason parsed = REASON_NONE;
        assert_true(Reason_parse(Reason_name(reason), &parsed) && parsed == reason);
        names = Lab_text("%s %s", names, Reason_name(reason));
    }
    assert_string_equal(names, " http dns connect tls timeout incomplete decode too_large "
                               "redirect_loop private_address robots extract cancelled scope "
                               "duplicate logout trap");
}
