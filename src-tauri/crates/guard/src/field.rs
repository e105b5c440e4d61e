use tabrein_protocol::Raw;

/// What a field should hold after typing.
#[derive(Clone, Copy)]
pub enum Expected<'a> {
    Exactly(&'a str),
    EndingWith(&'a str),
    Containing(&'a str),
    /// The same letters and digits, whatever a mask has put around them.
    Formatted(&'a str),
}

/// Whether a field holds what was typed. An editor lays out white space its own way, so with `editor` only the words
/// are compared.
pub fn reads_back(value: &Raw, expected: Expected<'_>, editor: bool) -> bool {
    let plain = |text: &str| match editor {
        true => text.replace(['\u{200b}', '\u{feff}'], "").split_whitespace().collect::<Vec<_>>().join(" "),
        false => text.replace("\r\n", "\n"),
    };
    let value = plain(value.expose());
    match expected {
        Expected::Exactly(text) => value == plain(text),
        Expected::EndingWith(text) => value.ends_with(&plain(text)),
        Expected::Containing(text) => value.contains(&plain(text)),
        Expected::Formatted(text) => letters(&value).contains(&letters(text)),
    }
}

fn letters(text: &str) -> String {
    text.chars().filter(|character| character.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
