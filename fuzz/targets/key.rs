//! The user approves a chord by its written form, so that form must stand for the keys that are pressed.
#![cfg_attr(fuzzing, no_main)]

use tabrein_protocol::Chord;

tabrein_fuzz::fuzz_target!(|text: &str| {
    let Ok(chord) = text.parse::<Chord>() else { return };
    assert_eq!(chord.to_string().parse().as_ref(), Ok(&chord), "{text:?} is shown as {chord}");
});
