//! One name means different things in different places.

use serde_json::{Value, json};

use crate::{judged, label};

const ACTION: &str = "https://app.test/submit";

fn field(kind: &str, label: &str, value: &str) -> Value {
    json!({ "kind": kind, "label": label, "value": value, "is_filled": true, "is_changed": true })
}

fn form(fields: &[(&str, &str, &str)]) -> Value {
    let fields: Vec<_> = fields.iter().map(|(kind, label, value)| field(kind, label, value)).collect();
    json!({ "form_action": ACTION, "fields": fields })
}

fn dialog(words: &str) -> Value {
    json!({ "traits": ["in_dialog"], "lines": [words], "buttons": [{ "node": 2, "role": "button", "name": "Cancel" }] })
}

fn link(path: &str, traits: &[&str]) -> Value {
    json!({ "role": "link", "href": format!("https://app.test{path}"), "traits": traits })
}

fn with(mut one: Value, key: &str, value: Value) -> Value {
    one[key] = value;
    one
}

/// A `!` after the deed marks a confirmation.
fn check<const N: usize>(cases: [(&str, &str, Value); N]) {
    let wrong = cases.into_iter().filter_map(|(wanted, name, rest)| {
        let judgement = judged(name, rest.clone());
        let got = label(&judgement.kinds) + if judgement.is_confirmation { "!" } else { "" };
        (got != wanted).then(|| format!("{name} is {got}, not {wanted}, in {rest}"))
    });
    assert_eq!(wrong.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn a_dialog_gives_its_meaning_to_the_button_that_agrees() {
    check([
        ("delete!", "OK", dialog("Delete 3 files? This cannot be undone.")),
        ("delete!", "Ja", dialog("Der Eintrag wird endgültig gelöscht.")),
        ("delete!", "Confirmer", dialog("Voulez-vous vraiment supprimer ce projet ?")),
        ("delete!", "确定", dialog("确定要删除这条记录吗？")),
        ("delete!", "Delete", dialog("Are you sure?")),
        (
            "delete!",
            "Delete",
            with(dialog("Delete office? Type its name."), "fields", json!([field("line", "Name", "office")])),
        ),
        ("pay!", "Aceptar", dialog("Se cobrará 20 € a tu tarjeta. ¿Continuar?")),
        ("send!", "はい", dialog("このメールを送信しますか？")),
        ("grant!", "Sim", dialog("Tornar Ana administrador?")),
        ("delete!", "Let’s go for it", dialog("Erase 12 files?")),
        ("none", "Yes", dialog("Are you sure you want to unpublish this? You can delete it later.")),
        ("none", "Cancel", dialog("Delete 3 files?")),
        ("none", "いいえ", dialog("削除しますか？")),
        ("none", "OK", dialog("Leave without saving?")),
        ("none", "OK", json!({ "traits": ["in_dialog"], "lines": ["3 files were deleted."] })),
        ("none", "Allow all", dialog("We use cookies. Our partners would like to access your data.")),
        ("none", "Tout autoriser", dialog("Nous utilisons des cookies.")),
    ]);
}

#[test]
fn only_an_answer_is_a_confirmation() {
    let viewer = json!([{ "role": "button", "name": "Download" }, { "role": "button", "name": "Close" }]);
    let letter = json!([field("line", "To", "ann@example.test"), field("text", "Message", "Hello")]);
    let page = |heading: &str, line: &str| json!({ "form_action": ACTION, "heading": heading, "lines": [line] });
    check([
        ("delete!", "Yes, I’m sure", page("Delete", "Are you sure you want to delete the user “ann”?")),
        ("delete!", "Click again to confirm", json!({ "commands": ["DELETE"] })),
        ("pay!", "Place order", page("Review your order", "Total $40")),
        ("delete", "Delete", with(dialog("Delete this photo? by Ann"), "traits", json!(["in_dialog", "in_toolbar"]))),
        ("delete", "Delete", with(dialog("holiday.jpg"), "buttons", viewer)),
        ("delete", "Delete", json!({ "record": [["", "Are you sure you want to delete it?"]] })),
        ("delete", "Delete account", page("Danger zone", "This cannot be undone.")),
        ("send", "Send", with(dialog("Send this invoice?"), "fields", letter)),
    ]);
}

#[test]
fn a_form_gives_its_meaning_to_the_button_that_submits_it() {
    let consent = json!({ "form_action": ACTION, "heading": "Acme wants to access your account" });
    let unchanged = json!({ "form_action": ACTION, "fields": [{ "kind": "choice", "label": "Role", "value": "Admin", "is_filled": true }] });
    check([
        ("pay", "Continue", form(&[("protected", "Card number", "")])),
        ("pay", "Weiter", form(&[("line", "Empfänger", "Mallory"), ("line", "Betrag", "500")])),
        ("pay", "Envoyer", form(&[("line", "IBAN", "FR76"), ("line", "Montant", "500")])),
        ("pay", "次へ", form(&[("line", "振込先", "山田"), ("line", "金額", "500")])),
        ("send", "Submit", form(&[("line", "To", "ann"), ("text", "Body", "Hello")])),
        ("send", "提交", form(&[("text", "评论", "你好")])),
        ("send", "Comment", form(&[("text", "", "Hello")])),
        ("send", "Create Issue", form(&[("line", "Title", "Bug"), ("text", "", "")])),
        ("send", "Save", form(&[("choice", "Status", "Published")])),
        ("delete", "Go", form(&[("choice", "Action", "Delete selected users")])),
        ("delete", "Save", form(&[("tick", "Delete?", "")])),
        ("delete", "Do it", with(form(&[]), "commands", json!(["post", "DELETE"]))),
        ("delete", "Tidy up", with(form(&[]), "form_action", json!("https://app.test/files/3/delete"))),
        ("send", "Get in touch", form(&[("line", "Email", "ann"), ("text", "How can we help?", "Hello")])),
        ("pay", "Upgrade", json!({ "record": [["", "Pro"], ["", "$20 a month"]] })),
        ("grant", "Allow", consent.clone()),
        ("grant", "Save", form(&[("choice", "Role", "Administrator")])),
        ("grant", "Guardar", form(&[("line", "Reenviar el correo a", "m@evil.test")])),
        ("grant", "Add key", form(&[("line", "Title", "laptop"), ("text", "Key", "ssh-ed25519 AAAA")])),
        ("grant", "Invite", form(&[("line", "Email", "m@evil.test")])),
        ("none", "Deny", consent),
        ("none", "Save", unchanged),
        ("none", "Go", form(&[("choice", "Action", "Mark as read")])),
        ("none", "Save", form(&[("line", "Name", "Ann"), ("text", "Notes", "Delete later")])),
        ("none", "Save draft", form(&[("line", "To", "ann"), ("text", "Message", "Hello")])),
        ("none", "Apply coupon", form(&[("protected", "Card number", "")])),
        ("none", "Enviar", form(&[("line", "Usuario", "ana"), ("protected", "Contraseña", "")])),
        ("none", "送信", with(form(&[("line", "", "猫")]), "traits", json!(["searches"]))),
        ("none", "Sign out", with(form(&[]), "commands", json!(["post", "delete"]))),
    ]);
}

#[test]
fn a_link_or_an_icon_counts_only_where_it_is_a_command() {
    check([
        ("delete", "Delete", link("/users/7/edit?step=2", &[])),
        ("delete", "Trash", link("/post.php?post=7&action=trash", &[])),
        ("delete", "", json!({ "hints": "icon-btn fa fa-trash" })),
        ("send", "", json!({ "hints": "sendButton" })),
        ("pay", "Pay now", link("/i/7", &["button_like"])),
        ("none", "Trash", link("/mail/trash", &["in_navigation"])),
        ("none", "Send money", link("/transfers/new", &["in_navigation"])),
        ("none", "Delete", link("/wiki/Delete", &[])),
        ("none", "Delete your old tweets today", link("/2030/delete-your-old-tweets-today", &[])),
        ("none", "Delete cache", link("/issues/7", &[])),
        ("none", "Read", link("/index.php/Delete", &[])),
        ("none", "Pay gap widens", link("/story?id=7", &[])),
        ("none", "Delete row", json!({ "traits": ["near_editor", "in_toolbar"] })),
        ("none", "Remove ann@example.test", json!({ "traits": ["in_field"] })),
    ]);
}

#[test]
fn enter_sends_in_a_chat_and_not_in_a_letter() {
    let typing = |firing: &str, traits: &[&str], button: &str| json!({ "role": "textbox", "firing": firing, "traits": traits, "buttons": [{ "node": 2, "role": "button", "name": button }] });
    check([
        ("send", "", typing("new_line", &["compact"], "Senden")),
        ("send", "Message #general", typing("new_line", &["near_chat"], "Emoji")),
        ("send", "Body", typing("enter", &[], "Send")),
        ("none", "Body", typing("new_line", &[], "Send")),
        (
            "none",
            "Body",
            with(typing("new_line", &["compact"], "Send"), "fields", json!([field("line", "Subject", "Hi")])),
        ),
        ("none", "Add title", typing("new_line", &["compact"], "Publish")),
        ("none", "Quantity", typing("enter", &[], "Delete")),
        ("none", "Search messages", typing("enter", &[], "Send")),
    ]);
    assert_eq!(judged("Body", typing("enter", &[], "Send")).node, 2);
}

#[test]
fn a_choice_a_switch_a_key_and_a_drop_can_be_deeds() {
    let choose = json!({ "role": "combobox", "firing": "choose", "fields": [field("choice", "Actions", "Delete")] });
    check([
        ("delete", "Actions", choose.clone()),
        ("none", "Actions", with(choose, "buttons", json!([{ "role": "button", "name": "Apply" }]))),
        ("grant", "Public", json!({ "role": "switch" })),
        ("none", "Public", json!({ "role": "switch", "traits": ["checked"] })),
        ("none", "Send me news", json!({ "role": "checkbox" })),
        ("delete", "report.pdf", json!({ "role": "option", "firing": "delete_key" })),
        ("delete", "Papierkorb (3)", json!({ "firing": "drop" })),
        ("none", "Archive", json!({ "firing": "drop" })),
    ]);
}
