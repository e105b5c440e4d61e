//! Finds the paths in Rust source. It reads tokens, not a syntax tree, so that it also sees into macros.

use std::collections::BTreeMap;

use rustc_lexer::TokenKind;

pub struct Path {
    pub line: usize,
    pub segments: Vec<String>,
    /// The name after `as`.
    alias: Option<String>,
}

struct Token<'a> {
    text: &'a str,
    line: usize,
    is_name: bool,
}

/// Each path that starts with `crate`, `super` or `self` in the source of `module`, spelt from the crate's root.
pub fn from_root(source: &str, module: &[String]) -> Vec<Path> {
    let tokens = tokens(source);
    // For each open brace, the name of the inline module that it starts, if it does.
    let mut braces: Vec<Option<&str>> = Vec::new();
    let (mut found, mut rest) = (Vec::new(), &tokens[..]);
    while !rest.is_empty() {
        match peek(rest) {
            ["crate" | "super" | "self", ":", ":"] | ["crate" | "super", "as", _] => {
                let here = module.iter().cloned().chain(braces.iter().flatten().map(ToString::to_string));
                let paths = read_tree(&mut rest, &[]).into_iter();
                found.extend(
                    paths.map(|path| Path { segments: resolve(here.clone().collect(), path.segments), ..path }),
                );
                continue;
            }
            ["mod", name, "{"] => {
                braces.push(Some(name));
                rest = &rest[2..];
            }
            ["{", ..] => braces.push(None),
            ["}", ..] => _ = braces.pop(),
            _ => {}
        }
        rest = &rest[1..];
    }
    found
}

/// The names that a crate's root file imports or re-exports, each with the module or the crate that it comes from.
pub fn imports(source: &str) -> BTreeMap<String, String> {
    let tokens = tokens(source);
    let (mut imports, mut depth) = (BTreeMap::new(), 0);
    for (at, token) in tokens.iter().enumerate() {
        match token.text {
            "{" => depth += 1,
            "}" => depth -= 1,
            "use" if depth == 0 => {
                for path in read_tree(&mut &tokens[at + 1..], &[]) {
                    let segments = resolve(Vec::new(), path.segments);
                    imports.extend(path.alias.or(segments.last().cloned()).zip(segments.first().cloned()));
                }
            }
            _ => {}
        }
    }
    imports
}

fn resolve(mut base: Vec<String>, segments: Vec<String>) -> Vec<String> {
    for segment in segments {
        match segment.as_str() {
            "crate" => base.clear(),
            "super" => _ = base.pop(),
            "self" => {}
            _ => base.push(segment),
        }
    }
    base
}

/// Takes a path off the front of `rest`. One with groups, such as `a::{b, c::d}`, gives a path for each leaf.
fn read_tree(rest: &mut &[Token], prefix: &[String]) -> Vec<Path> {
    let Some(token) = rest.first() else { return Vec::new() };
    if token.text == "{" {
        let mut paths = Vec::new();
        // Each turn steps over the opening brace or a comma.
        while rest.split_off_first().is_some_and(|token| token.text != "}") {
            if peek(rest)[0] != "}" {
                paths.extend(read_tree(rest, prefix));
            }
        }
        return paths;
    }
    let mut segments = prefix.to_vec();
    if token.is_name || token.text == "*" {
        segments.push(token.text.to_owned());
        *rest = &rest[1..];
        if let [":", ":", _] = peek(rest) {
            *rest = &rest[2..];
            return read_tree(rest, &segments);
        }
    }
    let mut alias = None;
    if let ["as", name, _] = peek(rest) {
        alias = Some(name.to_owned());
        *rest = rest.get(2..).unwrap_or_default();
    }
    vec![Path { line: token.line, segments, alias }]
}

fn peek<'a>(tokens: &[Token<'a>]) -> [&'a str; 3] {
    [0, 1, 2].map(|at| tokens.get(at).map_or("", |token| token.text))
}

/// Without comments and spaces.
fn tokens(mut source: &str) -> Vec<Token<'_>> {
    let (mut tokens, mut line) = (Vec::new(), 1);
    for token in rustc_lexer::tokenize(source) {
        let text;
        (text, source) = source.split_at(token.len);
        match token.kind {
            TokenKind::Whitespace | TokenKind::LineComment | TokenKind::BlockComment { .. } => {}
            kind => tokens.push(Token { text, line, is_name: matches!(kind, TokenKind::Ident | TokenKind::RawIdent) }),
        }
        line += text.matches('\n').count();
    }
    tokens
}
