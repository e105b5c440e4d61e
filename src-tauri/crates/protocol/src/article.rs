//! Commands to the page script that help to find a page's article.

use crate::typescript::commands;

commands! {
    ScriptCommand;
}
