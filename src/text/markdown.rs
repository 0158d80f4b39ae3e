//! Veils a Markdown text: marks are overwritten in place, so that offsets stay those of the source.

use pulldown_cmark::{Event, LinkType, Options, Parser, Tag};

use super::Span;

/// Stands for each byte that a reader of the rendered text would not see.
pub const HIDDEN: char = '\u{1}';
/// Stands where a paragraph, heading, list item or table cell starts.
pub const BLOCK_START: char = '\u{2}';

pub struct Veiled {
    pub text: String,
    /// Inline code, mathematics and bare links, in order: part of the sentence, but not words.
    pub literals: Vec<Span>,
}

pub fn veil(source: &str) -> Veiled {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_HEADING_ATTRIBUTES
        | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS
        | Options::ENABLE_PLUSES_DELIMITED_METADATA_BLOCKS
        | Options::ENABLE_MATH
        | Options::ENABLE_GFM;
    let mut canvas = Canvas { text: String::with_capacity(source.len()) };
    let mut literals = Vec::new();
    let mut hidden_until = 0;
    let bom = source.len() - source.trim_start_matches('\u{feff}').len();
    for (event, span) in Parser::new_ext(&source[bom..], options).into_offset_iter() {
        let span = span.start + bom..span.end + bom;
        match event {
            _ if span.start < hidden_until => {}
            Event::Start(Tag::CodeBlock(_) | Tag::MetadataBlock(_)) => hidden_until = span.end,
            Event::Start(Tag::Link { link_type: LinkType::Autolink | LinkType::Email, .. }) => {
                literals.push(span);
            }
            Event::Start(Tag::Paragraph | Tag::Heading { .. } | Tag::Item | Tag::TableCell) if span.start > 0 => {
                canvas.show(span.start - 1..span.start, &BLOCK_START.to_string());
            }
            Event::Text(text) => canvas.show(span, &text),
            Event::Code(text) | Event::InlineMath(text) => {
                canvas.show(span.clone(), &text);
                literals.push(span);
            }
            Event::SoftBreak | Event::HardBreak => canvas.show(span, " "),
            Event::InlineHtml(html) if html.starts_with("<br") => canvas.show(span, " "),
            _ => {}
        }
    }
    canvas.hide_until(source.len());
    Veiled { text: canvas.text, literals }
}

struct Canvas {
    text: String,
}

impl Canvas {
    /// An entity such as `&amp;` shows as its character, at the start of its span.
    fn show(&mut self, span: Span, shown: &str) {
        if span.start >= self.text.len() && shown.len() <= span.len() {
            self.hide_until(span.start);
            self.text.push_str(shown);
        }
    }

    fn hide_until(&mut self, offset: usize) {
        self.text.extend(std::iter::repeat_n(HIDDEN, offset - self.text.len()));
    }
}
