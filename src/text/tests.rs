use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::*;
use crate::testing::seeded;

/// Words, marks and awkward characters, in any order.
pub fn awkward_text() -> impl Strategy<Value = String> {
    let parts = "a|an|A|word|Big|kids|more|most|well-known|é|e\u{301}|🙂|İ|ß|中|12|'|’|s| | | | |\n|\n\n|\r\n|\r|\t|. |,|—|*|**|_|`|$|[|](x)|# |> |- |&amp;|\\|<b>|@|\u{feff}|\u{ad}|\u{1}";
    prop::collection::vec(select(parts.split('|').collect::<Vec<_>>()), 0..30).prop_map(|parts| parts.concat())
}

pub fn span_in(text: &str, (a, b): (Index, Index)) -> Span {
    let [a, b] = [a, b].map(|index| text.floor_char_boundary(index.index(text.len() + 1)));
    a.min(b)..a.max(b)
}

fn passage(marked: &str, format: Format) -> String {
    let caret = marked.find('‸').unwrap();
    let passage = Prose::new(marked.replace('‸', ""), format).target(&(caret..caret)).unwrap().passage;
    format!("{}[{}]{}", passage.before, passage.word, passage.after)
}

#[test]
fn the_passage_is_the_sentence_as_a_reader_sees_it() {
    let plain = |marked| passage(marked, Format::Plain);
    assert_eq!(
        plain("It rained all day long. Dr. Lee took the ‸old\r\nroad home. We slept."),
        "Dr. Lee took the [old] road home."
    );
    assert_eq!(
        plain("One. It rained all day. How ‸odd! We slept well. Two."),
        "It rained all day. How [odd]! We slept well."
    );
    assert_eq!(
        passage("# Title\nShe *took* the [‸old road](a.md) home &amp; slept.", Format::Markdown),
        "She took the [old] road home & slept."
    );
}

#[test]
fn places_outside_the_text_are_named() {
    assert_eq!(offset_at("ab\néc", 2, 2).unwrap(), 5);
    assert!(offset_at("ab", 2, 1).unwrap_err().to_string().contains("no line 2"));
    assert!(check_span("é", &(1..2)).unwrap_err().to_string().contains("inside a character"));
}

#[test]
fn a_huge_word_is_no_target() {
    assert_eq!(Prose::new("x".repeat(10_000), Format::Plain).target(&(5_000..5_000)), None);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, ..seeded() })]

    #[test]
    fn an_edit_and_its_inverse_cancel(text in awkward_text(), new in awkward_text(), ends: (Index, Index)) {
        let mut edited = text.clone();
        let inverse = Edit::new(span_in(&text, ends), new.as_str()).apply(&mut edited);
        prop_assert_eq!(&edited[inverse.span()], new);
        inverse.apply(&mut edited);
        prop_assert_eq!(edited, text);
    }

    #[test]
    fn a_replacement_touches_only_its_word_and_what_must_agree(text in awkward_text(), ends: (Index, Index), is_caret: bool, is_markdown: bool) {
        let span = span_in(&text, ends);
        let span = if is_caret { span.start..span.start } else { span };
        let prose = Prose::new(text.as_str(), if is_markdown { Format::Markdown } else { Format::Plain });
        prop_assert_eq!(prose.visible().len(), text.len());
        let Some(target) = prose.target(&span) else { return Ok(()) };
        prop_assert!(text[target.span.clone()].starts_with(char::is_alphabetic) && !target.passage.word.is_empty());
        prop_assert!(target.span.start <= span.end && span.start <= target.span.end);
        let edit = crate::english::replacement(&target, "old", crate::english::Form::Singular);
        prop_assert_eq!(edit.end, target.span.end);
        let marks = |text: &str| text.replace(char::is_alphabetic, "");
        prop_assert!(marks(&edit.text).starts_with(&marks(&text[edit.start..target.span.start])));
    }
}
