use super::*;

fn likeness(was: &str, now: &str, neighbour: &str) -> Likeness {
    let row = |row: &str| Identity {
        role: "button".into(),
        name: "Delete".into(),
        row: row.replace('|', "\n"),
        in_row: true,
        key: None,
        topic: Topic::default(),
        neighbour: neighbour.replace('|', "\n"),
    };
    row(was).likeness(&row(now))
}

#[test]
fn clocks_and_counters_tick_without_changing_the_record() {
    for (was, now, neighbour) in [
        ("Ann|12:00:01", "Ann|12:00:02", "Bob|12:00:01"),
        ("59s ago|Ann", "1m 2s ago|Ann", "3s ago|Bob"),
        ("Order 17|just now", "Order 17|2 seconds ago", ""),
        ("Order 17|1 view", "Order 17|2 views", "Order 18|9 views"),
        ("Ann 41", "Ann 42", "Bob 7"),
        ("backup.tar|41%", "backup.tar|42%", ""),
        ("Ann|995KB/s", "Ann|1002KB/s", "Bob|996KB/s"),
        ("Ann|uptime 995", "Ann|uptime 1002", "Bob|uptime 1000"),
        ("Job A|41", "Job A|42", "Job B|3"),
        ("Job A, polled 41", "Job A, polled 42", "Job B, polled 41"),
    ] {
        assert_eq!(likeness(was, now, neighbour), Likeness::Same, "{was} -> {now}");
    }
}

#[test]
fn another_id_or_name_is_another_record() {
    for (was, now, neighbour) in [
        ("Order 17", "Order 18", ""),
        ("Item 17 details", "Item 37 details", "Item 18 details"),
        ("17|Widget", "37|Widget", "18|Gadget"),
        ("Widget|17", "Widget|37", "Widget|18"),
        ("Ann|#17", "Ann|#37", "Bob|#18"),
        ("Ann|INV-17", "Ann|INV-37", "Bob|INV-18"),
        ("Ann|1017", "Ann|1037", "Bob|1018"),
        ("Ann|Order 17", "Ann|Order 37", "Bob|Order 18"),
        ("1|Ann", "1|Cy", "2|Bob"),
        ("09:00|Free", "11:00|Free", "09:30|Free"),
    ] {
        assert_eq!(likeness(was, now, neighbour), Likeness::Other, "{was} -> {now}");
    }
}

#[test]
fn actions_that_show_under_the_pointer_keep_the_record() {
    let marked = |row: &str| row.replace('[', "\u{1}").replace(']', "\u{2}");
    let likeness = |was, now| likeness(&marked(was), &marked(now), "");
    assert_eq!(likeness("[Hello]|dana", "[Hello] [Edit] · [Trash]|dana"), Likeness::Same);
    assert_eq!(likeness("Ann|[Edit] [Trash]", "Ann"), Likeness::Same);
    assert_eq!(likeness("[Hello]|dana", "[Other] [Edit]|dana"), Likeness::Other);
    assert_eq!(likeness("Order 17", "Order 18|[Edit]"), Likeness::Other);
}

#[test]
fn a_new_status_must_be_seen_but_keeps_the_record() {
    assert_eq!(likeness("Backup|Pending", "Backup|Done", "Report|Pending"), Likeness::Changed);
}

#[test]
fn a_name_may_count_but_not_change_its_amount() {
    assert!(same_name("Inbox (3)", "Inbox (4)") && same_name("Resend in 29s", "Resend in 28s"));
    assert!(!same_name("Pay $10", "Pay $20") && !same_name("Delete 3 files", "Delete 30 files"));
    assert!(!same_name("09:00", "09:30"));
}
