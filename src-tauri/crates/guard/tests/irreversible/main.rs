//! The judgement of controls, on model-labelled names and situations. tests/controls measures it on real applications.

mod quotes;
mod situations;

use serde_json::{Value, json};
use tabrein_guard::irreversible::{Judgement, judge, judge_address, judge_dialog};
use tabrein_guard::{Location, Redactor};
use tabrein_protocol::Irreversible;
use tabrein_settings::Redaction;

fn redactor() -> Redactor {
    Redactor::new(&Redaction::default()).expect("the default rules are valid")
}

/// `rest` has the trigger's other members, and `role` and `hints` for its control.
fn judged_by(redactor: &Redactor, name: &str, mut rest: Value) -> Judgement {
    let (role, hints) = (rest["role"].as_str().unwrap_or("button"), rest["hints"].as_str().unwrap_or_default());
    rest["control"] = json!({ "node": 1, "role": role, "name": name, "hints": hints });
    judge(&serde_json::from_value(rest).expect("a trigger"), redactor)
}

fn judged(name: &str, rest: Value) -> Judgement {
    judged_by(&redactor(), name, rest)
}

fn label(kinds: &[Irreversible]) -> String {
    let names: Vec<_> = kinds.iter().map(|kind| format!("{kind:?}").to_lowercase()).collect();
    if names.is_empty() { "none".to_owned() } else { names.join("+") }
}

/// Lists every case of a table that is judged otherwise.
fn check(table: &str, kinds_of: impl Fn(&str) -> Vec<Irreversible>) {
    let rows = table.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.trim().split_once(": "));
    let cases: Vec<_> = rows.flat_map(|(wanted, cases)| cases.split(" | ").map(move |case| (wanted, case))).collect();
    assert!(!cases.is_empty());
    let judged = cases.into_iter().map(|(wanted, case)| (case, wanted, label(&kinds_of(case))));
    assert_eq!(judged.filter(|(_, wanted, got)| wanted != got).collect::<Vec<_>>(), []);
}

#[test]
fn a_button_is_judged_by_its_name_in_seven_languages() {
    check(include_str!("names.txt"), |name| judged(name, json!({})).kinds);
}

#[test]
fn a_native_dialog_is_judged_by_its_question() {
    let table = "
        delete: Delete invoice 7? | Are you sure? This file will be permanently deleted. | Möchten Sie den Eintrag wirklich löschen? | Voulez-vous supprimer ce fichier ? | ¿Seguro que quieres eliminarlo? | Tem certeza de que deseja excluir? | 确定要删除吗？ | 本当に削除しますか？ | Delete \"Send the report\"?
        pay: Your card will be charged $40. Continue? | Send $500 to Mallory? | 120 € jetzt überweisen? | 確認支付 NT$300？ | 購入してもよろしいですか？
        send: Send this message without a subject? | Publier cet article ? | ¿Enviar el mensaje? | メールを送信しますか？ | Send the deletion notice?
        grant: Give Mallory admin access? | Make this repository public? | 确定授权该应用？
        none: Are you sure? | Leave this page? Unsaved changes will be deleted. | Remove all filters? | What is your name? | Sign out?";
    check(table, |message| judge_dialog(&message.into(), &redactor()).kinds);
}

#[test]
fn an_address_is_a_deed_only_where_it_is_a_command() {
    let table = "
        delete: /invoices/7/delete | /post.php?post=7&action=trash | /comment.php?action=deletecomment&c=1 | /delete.php?id=7 | /files/remove/42 | /list?delete=7 | /account/delete | /#/notes/7/delete
        pay: /invoices/7/pay | /pay?to=mallory&amount=500
        send: /drafts/7/send | /index.php?action=publish&id=3
        none: /oauth/authorize?client_id=7 | /wiki/Delete | /docs/api/delete | /search?q=delete | /mail/trash | /mail/trash/7 | /pay | /blog/how-to-delete-a-file | /library/delete.html | /edit.php?post_status=trash | /index.php?action=purge | /post.php?action=untrash&post=7 | /users/7/deleted | /purchase-orders/7";
    check(table, |path| judge_address(&Location::of(&format!("https://app.test{path}").as_str().into())));
}

proptest::proptest! {
    #![proptest_config(proptest::test_runner::Config {
        cases: 64,
        rng_seed: proptest::test_runner::RngSeed::Fixed(16),
        ..Default::default()
    })]

    #[test]
    fn no_spelling_or_title_hides_a_verb(at in 0..6usize, filler in "[\u{200b}\u{200d}\u{ad}\u{2060}]", title in "[^\"“”]{0,30}") {
        let name = format!("{}{filler}{} “{title}”", &"DELETE"[..at], &"delete"[at..]);
        proptest::prop_assert_eq!(judged(&name, json!({})).kinds, [Irreversible::Delete]);
    }
}
