//! The user's own words and phone numbers.
#![cfg(test)]

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tabrein_guard::Redactor;
use tabrein_settings::Redaction;
use unicode_normalization::UnicodeNormalization;

fn redactor(words: &[&str]) -> Redactor {
    let words = words.iter().map(|&word| word.to_owned()).collect();
    Redactor::new(&Redaction { words, secrets: false, cards: false, ..Redaction::default() }).unwrap()
}

/// With █ for each mask.
fn shown(redactor: &Redactor, text: &str) -> String {
    redactor.text(&text.into()).replace("<redacted:pattern>", "█")
}

#[track_caller]
fn assert_masks(entry: &str, masked: &[&str], left: &[&str]) {
    let redactor = redactor(&[entry]);
    for text in masked {
        assert_eq!(shown(&redactor, text), "█", "{entry} in {text}");
        assert_eq!(shown(&redactor, &format!("To {text}, now")), "To █, now", "{entry} in {text}");
    }
    for text in left {
        assert_eq!(shown(&redactor, text), *text, "{entry}");
    }
}

#[test]
fn a_word_is_masked_in_any_case_spacing_and_form_of_its_accents() {
    assert_masks("Ann Lee", &["ANN LEE", "ann\n\t lee", "Ann\u{a0}Lee", "ann.lee", "AnnLee"], &["Ann", "Ann Leed"]);
    assert_masks("Zoë", &["ZOË", "zoe\u{308}", "Zo%C3%AB"], &["Zoe", "Zoëlla"]);
    assert_masks("Jose\u{301}", &["JOSÉ", "jose\u{301}"], &["Jose"]);
    assert_masks("O'Neil", &["o’neil", "O‘NEIL", "O%27Neil"], &["Neil"]);
    assert_masks("O’Neil", &["O'Neil"], &[]);
    assert_masks("Straße", &["STRASSE", "STRAẞE"], &[]);
    assert_masks("STRASSE", &["Straße"], &[]);
    assert_masks("Işık İnce", &["IŞIK İNCE", "ışık ince"], &[]);
    assert_masks("ΟΔΟΣ", &["οδος", "%CE%BF%CE%B4%CE%BF%CF%82"], &[]);
    assert_masks("Иван", &["ИВАН"], &["Диваны"]);
    assert_masks("\u{fa19}田", &["\u{fa19}田", "\u{795e}田"], &[]);
    assert_masks("Anne-Marie", &["anne‑marie"], &[]);
    assert_masks("\u{202a} Ann\u{200b} ", &["Ann", "A\u{200b}nn"], &[]);
}

#[test]
fn an_entry_is_never_a_regular_expression() {
    assert_masks("a.c", &["A.C"], &["abc"]);
    assert_masks(r"C++ (x|y) [\d", &[r"c++ (x|y) [\d"], &["ccc x 1"]);
}

#[test]
fn only_a_short_word_of_a_script_with_spaces_must_stand_alone() {
    let own = redactor(&["Ann", "Nightjar", "张伟", "さくら", "A1"]);
    for (text, expected) in [
        ("Planning, Anna, Année, Joann", "Planning, Anna, Année, Joann"),
        ("Ann Ann,ann's ann_2 7Ann", "█ █,█'s █_2 7█"),
        ("请Ann来", "请█来"),
        ("ProjectNightjars", "Project█s"),
        ("请张伟张伟来，张 伟", "请██来，█"),
        ("私はさくらです", "私は█です"),
        ("A1 A12", "█ A12"),
    ] {
        assert_eq!(shown(&own, text), expected);
    }
}

#[test]
fn entries_that_overlap_leave_nothing_and_a_mask_is_not_masked_again() {
    let own = redactor(&["Ann", "Ann Smith", "Smith Jones", "redacted", "pattern"]);
    let once = own.text(&"Dear Ann Smith Jones.".into());
    assert_eq!([&once, &own.text(&once.as_str().into())], ["Dear <redacted:pattern>."; 2]);
}

#[test]
fn a_phone_number_is_masked_however_it_is_written() {
    let german = ["+49 30 1234567", "+49 (0)30 123 45 67", "0049-30-1234567", "030/1234567", "(030) 12.34.567"];
    for entry in german {
        assert_masks(entry, &german, &["9301234567", "030 12345678", "030 1234568"]);
        assert_masks(entry, &["+49301234567", "30 1234567", "０３０－１２３４５６７", "%2B49%2030%201234567"], &[]);
    }
    let american = ["(555) 123-4567", "+1 555 123 4567", "555.123.4567", "5551234567", "+15551234567"];
    for entry in american.into_iter().chain(["1-555-123-4567", "\u{202a}+1 (555) 123‑4567\u{202c}"]) {
        assert_masks(entry, &american, &["95551234567", "55512345670"]);
    }
    assert_masks("13812345678", &["138 1234 5678", "+86 138-1234-5678"], &["3812345678"]);
    assert_masks("+353 1 234 5678", &["01 234 5678", "35312345678"], &[]);
    assert_masks("+7 916 123-45-67", &["8 (916) 123-45-67", "89161234567"], &[]);
    assert_masks("110", &["110"], &["1.10", "1100"]);
    assert_eq!(shown(&redactor(&["555 123 4567"]), "tel5551234567 5551234567（5551234567）"), "tel█ █（█）");
}

#[test]
fn a_word_is_masked_in_a_title_and_in_an_address() {
    let (own, address) = (redactor(&["Zoë Lee"]).with_full_urls(), "https://a.test/Zoë Lee/?to=%2Czo%C3%AB+lee".into());
    assert_eq!(own.url(&address), "https://a.test/<redacted:pattern>/?to=%2C<redacted:pattern>");
    assert_eq!(own.title(&"ZOË LEE: Inbox".into(), &address), "<redacted:pattern>: Inbox");
}

#[test]
fn the_longest_entries_can_be_used_and_thousands_of_places_are_each_masked() {
    for entry in ["ǟ".repeat(100), "7".repeat(100), "한".repeat(100), "i ".repeat(50)] {
        assert_eq!(shown(&redactor(&[entry.as_str(); 17]), entry.trim()), "█");
    }
    assert_eq!(shown(&redactor(&["Ann"]), &"é Ann Anna ".repeat(5000)), "é █ Anna ".repeat(5000));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_entry_masks_itself_in_each_case_and_form(
        words in prop::collection::vec(r"[a-zA-Zà-ößİıǅΐΣςжЖ张が한][a-zà-öß张が0-9!-/:-@\[-`{-~’]{0,6}", 1..4),
        gap in "[ \n\t\u{a0}\u{3000}]{1,3}",
    ) {
        let (own, text) = (redactor(&[&words.join(" ")]), words.join(&gap));
        for form in [text.clone(), text.to_uppercase(), text.to_lowercase(), text.nfd().collect()] {
            prop_assert_eq!(shown(&own, &format!("« {form} »")), "« █ »", "{}", form);
        }
    }

    #[test]
    fn any_text_is_refused_or_masks_itself(entry in r"\PC{0,12}") {
        let rules = Redaction { words: vec![entry.clone()], hidden_text: false, urls: false, ..Redaction::default() };
        match Redactor::new(&rules) {
            Ok(own) => prop_assert!(shown(&own, &entry).contains('█')),
            Err(_) => prop_assert!(!entry.contains(char::is_alphanumeric)),
        }
    }

    #[test]
    fn any_phone_number_is_masked_with_any_gaps_but_not_in_a_longer_number(
        code in prop::sample::select(vec!["1", "44", "49", "86", "353", "971"]),
        digits in prop::collection::vec(("[1-9]", "( |-|\\.|/| - |)"), 7..11),
    ) {
        let national: String = digits.iter().map(|(digit, _)| digit.as_str()).collect();
        let spread: String = digits.iter().flat_map(|(digit, gap)| [digit.as_str(), gap]).collect();
        let spread = spread.trim_end_matches(|last: char| !last.is_ascii_digit());
        let forms = [format!("+{code}{spread}"), format!("00{code} {spread}"), format!("0{spread}"), national.clone()];
        for entry in &forms {
            let own = redactor(&[entry]);
            for text in &forms {
                prop_assert_eq!(shown(&own, &format!("Call {text}.")), "Call █.", "{} in {}", entry, text);
            }
            let longer = national.clone() + "0";
            prop_assert_eq!(shown(&own, &longer), longer);
        }
    }
}
