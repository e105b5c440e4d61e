use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use tabrein_protocol::Code;
use tabrein_protocol::editing::{Document, Span, SpanKind};
use tabrein_protocol::tools::TextFormat;
use tabrein_settings::Redaction;

use super::*;
use crate::Redactor;

/// Each span is given by its text.
fn view(kind: TextKind, text: &str, spans: &[(&str, SpanKind)]) -> DocumentView {
    let units = |text: &str| text.encode_utf16().count() as u32;
    let span = |&(words, kind): &(&str, SpanKind)| {
        let start = units(&text[..text.find(words).unwrap()]);
        Span { start, end: start + units(words), kind, label: "".into() }
    };
    let document = Document { text: text.into(), spans: spans.iter().map(span).collect(), ..Document::default() };
    Redactor::new(&Redaction::default()).unwrap().document("", &document, kind)
}

fn replace(view: &DocumentView, passage: &str, text: &str) -> Result<Plan, Code> {
    view.plan(&Placement::Passage(passage.to_owned()), None, &Content::plain(text)).map_err(|error| error.code)
}

/// What an editor that does as it is told makes of the steps.
fn carry_out(text: &str, steps: &[Step]) -> String {
    let (mut units, mut selection): (Vec<_>, _) = (text.encode_utf16().collect(), 0..0);
    for step in steps {
        let typed = match step {
            Step::Select(start, end) => {
                selection = *start as usize..*end as usize;
                continue;
            }
            Step::Clear => {
                selection = 0..units.len();
                ""
            }
            Step::Delete => "",
            Step::DeleteForward => {
                selection.end += 1;
                ""
            }
            Step::Insert(text) | Step::InsertOutsideLink(text) | Step::InsertFormatted { text, .. } => text,
        };
        units.splice(selection.clone(), typed.encode_utf16());
        let caret = selection.start + typed.encode_utf16().count();
        selection = caret..caret;
    }
    String::from_utf16(&units).unwrap()
}

#[test]
fn only_the_characters_that_differ_are_typed() {
    let text = "The runbook for billing. See the board today.";
    let view = view(TextKind::Rich, text, &[("runbook", SpanKind::Format), ("the board", SpanKind::Link)]);
    let plan = replace(&view, text, "The runbook for filing. See the board soon.").unwrap();
    let insert = |text: &str| Step::Insert(text.to_owned());
    assert_eq!(plan.steps, [Step::Select(39, 44), insert("soon"), Step::Select(16, 19), insert("fi")]);
    assert_eq!(plan.losses, []);
    assert_eq!(replace(&view, "See the board today", "Ask").unwrap().losses, [Loss::Link("the board".to_owned())]);
}

#[test]
fn a_passage_may_be_quoted_as_it_was_read() {
    let text = "Plan\n\u{fffc}\nAsk legal by Friday.";
    let view = view(TextKind::Rich, text, &[("legal", SpanKind::Link), ("\u{fffc}", SpanKind::Picture)]);
    let read = "# Plan\n![map]\nAsk [e3 link \"legal\"] by **Friday**.";
    let plan = replace(&view, read, &read.replace("Ask", "Call")).unwrap();
    assert_eq!(carry_out(text, &plan.steps), text.replace("Ask", "Call"));
    let code = self::view(TextKind::Code, "a:\n  - b", &[]);
    assert_eq!(carry_out("a:\n  - b", &replace(&code, "\\  - b", "\\  - c").unwrap().steps), "a:\n  - c");
}

#[test]
fn only_the_markup_of_the_quotation_is_dropped_and_other_formatting_is_refused() {
    let text = "Call it now.";
    let view = view(TextKind::Rich, text, &[("it", SpanKind::Format)]);
    let plan = replace(&view, "**it** now", "**it** with __init__ and 2*3*4").unwrap();
    assert_eq!(carry_out(text, &plan.steps), "Call it with __init__ and 2*3*4.");
    for (passage, new) in [("**it** now", "it **now**"), ("[it](/old) now", "[it](/new) soon"), ("## Call", "### Ring")]
    {
        assert_eq!(replace(&view, passage, new).err(), Some(Code::BadRequest), "{new}");
    }
}

#[test]
fn links_keep_their_words_and_cells_their_edges() {
    let text = "Please see the board for details on billing.";
    let linked = view(TextKind::Rich, text, &[("the board", SpanKind::Link)]);
    assert_eq!(replace(&linked, text, "For details on billing, see the board.").unwrap().losses, []);
    let two = view(TextKind::Rich, "one two", &[("one", SpanKind::Link), ("two", SpanKind::Link)]);
    assert_eq!(replace(&two, "one two", "uno dos").unwrap().losses, []);
    let row = view(TextKind::Rich, "Pen\n12", &[]);
    assert_eq!(replace(&row, "Pen 12", "Ink 14").err(), Some(Code::NoSuchTarget));
    assert_eq!(carry_out("Pen\n12", &replace(&row, "| Pen | 12 |", "| Ink | 14 |").unwrap().steps), "Ink\n14");
}

#[test]
fn a_mask_can_be_edited_around_but_not_written_moved_or_guessed() {
    let text = "See https://a.test/q?from=now and more";
    let view = view(TextKind::Field, text, &[]);
    let plan = replace(&view, "See https://a.test/q?… and", "Open https://a.test/q?… or").unwrap();
    assert_eq!(carry_out(text, &plan.steps), "Open https://a.test/q?from=now or more");
    assert_eq!(plan.losses, []);
    assert_eq!(replace(&view, "more", "https://a.test/q?…").err(), Some(Code::BadRequest));
    assert_eq!(replace(&view, "from=now", "x").err(), Some(Code::NoSuchTarget));
    assert_eq!(replace(&view, "q?… and", "q and").unwrap().losses, [Loss::Concealed]);
}

#[test]
fn a_verdict_tells_harm_from_typography() {
    let before = view(TextKind::Rich, "One.", &[]);
    let plan = before.plan(&Placement::End, None, &Content::plain("\n\"Two\"")).unwrap();
    for (after, verdict) in [
        ("One.\n\"Two\"\n", Verdict::Exact),
        ("One.\n\n“Two”", Verdict::Reformatted),
        ("One.\"Two\"", Verdict::Wrong),
        ("\"Two\"", Verdict::Wrong),
        ("One.\n\"Two\"\n\"Two\"", Verdict::Wrong),
        ("One.", Verdict::Wrong),
    ] {
        assert_eq!(plan.verdict(&before, &view(TextKind::Rich, after, &[])), verdict, "{after:?}");
    }
    let linked = view(TextKind::Rich, "See it", &[("it", SpanKind::Link)]);
    let plan = replace(&linked, "See", "Read").unwrap();
    assert_eq!(plan.verdict(&linked, &view(TextKind::Rich, "Read it", &[])), Verdict::Wrong);
}

#[test]
fn formatted_content_keeps_its_formatting_and_no_script() {
    let source =
        "# A\n\n- <img src=/p.png onerror=x()>**b** [c](javascript:x())\n\n<script>x()</script>\n\n|d|e|\n|-|-|\n|1|&|";
    let content = Content::new(source, TextFormat::Markdown);
    let html = content.html.as_deref().unwrap();
    assert!(
        html.starts_with(r#"<h1>A</h1><ul><li><img src="/p.png"><strong>b</strong> <a>c</a></li></ul><table>"#),
        "{html}"
    );
    assert!(!html.contains("x()"));
    assert_eq!((content.text.as_str(), content.pictures()), ("A\nb c\nd\te\n1\t&", vec!["/p.png".to_owned()]));
}

#[test]
fn cells_may_take_a_format_but_not_another_value() {
    let wanted = Cells::new("Pen\t1200\n=A1\t2030-01-31\n");
    assert_eq!(wanted.size(), (2, 2));
    assert!(Cells::new("Pen\t1,200.00\nPen\t1/31/30").hold(&wanted));
    assert!(!Cells::new("Pen\t120\nPen\t1/31/30").hold(&wanted));
    assert!(!Cells::new("").hold(&wanted));
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(14), failure_persistence: None, ..Config::default() })]

    #[test]
    fn the_steps_give_what_the_same_edit_gives_a_string(
        passage in "<[ab é😀\n]{0,12}>",
        text in "[ab<> é😀\n]{0,12}",
        around in "[ab é😀\n]{0,8}",
        kind in prop::sample::select(vec![TextKind::Field, TextKind::Code, TextKind::Rich]),
        link in "[ab]{2}",
    ) {
        let document = format!("{around}{passage}{around}");
        let links = [(link.as_str(), SpanKind::Link)];
        let view = view(kind, &document, &links[..usize::from(kind == TextKind::Rich && document.contains(&link))]);
        let plan = replace(&view, &passage, &text).unwrap();
        prop_assert_eq!(carry_out(&document, &plan.steps), document.replace(&passage, &text));
    }
}
