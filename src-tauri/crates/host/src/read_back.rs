//! Compares what fields hold with what was typed into them.

use tabrein_guard::{Expected, reads_back};
use tabrein_page::{Output, quote};
use tabrein_protocol::script::{DescribeAll, Field, FieldKind, Selection};

use crate::action::Action;
use crate::typing::Typed;

/// How a field differs from what was typed.
pub struct Difference {
    pub line: Output,
    /// Letters or digits are missing, and not only laid out another way.
    pub loses_text: bool,
}

fn expected<'a>(selection: &Selection, text: &'a str) -> Expected<'a> {
    match selection {
        Selection::All => Expected::Exactly(text),
        Selection::End => Expected::EndingWith(text),
        Selection::Keep | Selection::Passage(_) => Expected::Containing(text),
    }
}

impl Action<'_> {
    /// A field that is no longer there to ask is passed over.
    pub async fn read_back(&self, typed: &[Typed]) -> Vec<Difference> {
        let mut differences = Vec::new();
        for together in typed.chunk_by(|one, other| one.document == other.document) {
            let nodes = together.iter().flat_map(|typed| &typed.parts).map(|part| part.0).collect();
            let fields = self.job.script(&together[0].document, DescribeAll { nodes }).await;
            let mut fields = fields.unwrap_or_default().into_iter();
            for typed in together {
                let own: Vec<_> = fields.by_ref().take(typed.parts.len()).collect();
                differences.extend(self.difference(typed, own));
            }
        }
        differences
    }

    /// `fields` describe the parts of `typed`.
    fn difference(&self, typed: &Typed, fields: Vec<Option<Field>>) -> Option<Difference> {
        let (mut differs, mut loses_text, mut value) = (false, false, String::new());
        for ((_, text), field) in typed.parts.iter().zip(fields) {
            let field = field?;
            if field.protected {
                let line = typed.name.clone().after("note: ").before(" is still empty");
                return (!field.filled && !text.is_empty()).then_some(Difference { line, loses_text: true });
            }
            // A chosen option's label is known only in its redacted form.
            if self.job.redactor().text(&field.value) != *text {
                differs |= !reads_back(&field.value, expected(&typed.selection, text), field.kind == FieldKind::Editor);
                loses_text |= !reads_back(&field.value, Expected::Formatted(text), false);
            }
            value += &self.shown_value(&typed.name, &field);
        }
        let value: String = value.chars().take(300).collect();
        let line = typed
            .name
            .clone()
            .after("note: ")
            .before(&format!(" holds {}, which differs from what was typed", quote(&value)));
        differs.then_some(Difference { line, loses_text })
    }
}
