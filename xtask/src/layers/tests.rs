use std::path::Path;

use super::problems_in;

const ROOT: &str = "
    mod top; mod middle; mod bottom;
    pub use top::{Upper, inner::Deep as Renamed};
    use crate::bottom::Lower;
    use std::io;
    const OWN: u8 = 1;";

/// The problems in a crate of three layers, once `file` is added to it.
fn problems(file: &str, source: &str) -> Vec<String> {
    let files = [("lib.rs", ROOT), ("top.rs", ""), ("middle/mod.rs", ""), ("bottom.rs", ""), (file, source)];
    let sources = files.map(|(file, source)| (Path::new("src").join(file), source.to_owned()));
    let problems = problems_in(Path::new("src/lib.rs"), &["top", "middle", "bottom"], &sources.into());
    problems.iter().map(|problem| problem.replace('\\', "/")).collect()
}

#[test]
fn a_use_of_a_higher_layer_is_named_with_its_file_and_line() {
    for (file, source, line, import) in [
        ("middle/mod.rs", "\nuse crate::top::A;", 2, "top::A"),
        ("middle/mod.rs", "use crate::{\nbottom::{A, B as C},\ntop::{self},\n};", 3, "top"),
        ("middle/mod.rs", "use {std::fs, crate::top::*};", 1, "top::*"),
        ("middle/mod.rs", "use super::top;", 1, "top"),
        ("middle/a.rs", "use super::super::top::A;", 1, "top::A"),
        ("middle/a.rs", "use self::super::{b, super::top};", 1, "top"),
        ("middle/mod.rs", "mod tests { fn f() {} use super::super::top; }", 1, "top"),
        ("middle/mod.rs", "mod tests { use crate::{bottom}; }\nuse super::top;", 2, "top"),
        ("middle/a.rs", "/*\n*/ fn f() { vec![crate::top::g::<u8>()]; }", 2, "top::g"),
        ("middle/a.rs", "macro_rules! m { () => { $crate::top::g() } }", 1, "top::g"),
        ("middle/a.rs", "use crate::Upper;", 1, "Upper"),
        ("middle/a.rs", "fn f(_: crate::Renamed) {}", 1, "Renamed"),
    ] {
        let wanted = format!("src/{file}:{line}: `crate::{import}` is in `top`, which is above `middle`");
        assert_eq!(problems(file, source), [wanted], "{source}");
    }
}

#[test]
fn the_root_is_above_every_layer() {
    for (source, import) in
        [("use crate::OWN;", "crate::OWN"), ("use super::*;", "crate::*"), ("use crate as c;", "crate")]
    {
        let wanted = format!("src/top.rs:1: `{import}` is in the crate's root, which is above `top`");
        assert_eq!(problems("top.rs", source), [wanted]);
    }
}

#[test]
fn a_layer_may_use_itself_and_what_is_below_it() {
    let source = r##"
        //! See [`crate::top`].
        use crate::{Lower, bottom::top, io, middle::b};
        use super::top;
        pub(crate) const TEXT: [&str; 2] = ["crate::top", r#"" crate::top"#];
        pub(super) fn f<'a>(_: &'a u8) -> char { '}' }
        mod tests { use super::*; use super::super::top; }"##;
    assert_eq!(problems("middle/a.rs", source), [""; 0]);
}

#[test]
fn the_list_must_match_the_modules() {
    assert_eq!(problems("stray/a.rs", ""), ["src/stray/a.rs: the module `stray` is not in the list of layers"]);
    assert_eq!(problems_in(Path::new("lib.rs"), &["gone"], &[].into()), ["lib.rs: the layer `gone` does not exist"]);
}
