//! Word boundaries as a reader sees them, and the stretches of prose that are not words.

use std::sync::LazyLock;

use linkify::LinkFinder;
use regex::Regex;

use super::Span;

/// Letters and digits with their accents, joined by single hyphens and apostrophes.
static WORD: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?:[\p{L}\p{N}][\p{L}\p{N}\p{M}]*)(?:['’\-‐‑\u{AD}][\p{L}\p{N}][\p{L}\p{N}\p{M}]*)*"));

static NOTATION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?x)
        \\(?:emph|text(?:bf|it|sc|sl|rm)|underline|(?:sub)*section|chapter|paragraph|title|caption|footnote|item)
            (?-u:\b)                                        # LaTeX commands whose argument is prose
        | \\[A-Za-z]+\*?(?:\[[^\]\n]*\]|\{[^}\n]*\})*       # and the others, with their arguments
        | \$\$[^$]+\$\$
        | \$[^\s$0-9](?:[^$\n]*[^\s$])?\$ | \$[0-9](?:[^$\n]*[^\s$\-–/])?\$     # mathematics, but not $5-$9
        | \[(?:[^\[\]\n]*\x20)?-?@[^\[\]\n]*\] | @[A-Za-z0-9_]+                 # citations and handles
        | `[^`\n]+`
        | [A-Za-z0-9]+(?:_[A-Za-z0-9]+)+                    # identifiers
        | [A-Za-z0-9][A-Za-z0-9\-]*(?:\.[a-z][a-z0-9]*)+    # file and host names, and e.g.
        | (?-u:\b)(?:[A-Z]\.){2,}",
    )
});

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

/// Every word and number in `text`.
pub fn word_spans(text: &str) -> impl Iterator<Item = Span> {
    WORD.find_iter(text).map(|found| found.range())
}

/// Addresses, mathematics, commands, citations and code.
pub fn notation_spans(text: &str) -> Vec<Span> {
    let mut finder = LinkFinder::new();
    let links = finder.url_must_have_scheme(false).links(text);
    // A full stop with no space after it makes "end.Then" look like a host name.
    let is_typo = |link: &str| {
        !link.contains(['/', '@']) && link.split('.').skip(1).any(|part| part.starts_with(char::is_uppercase))
    };
    let links = links.filter(|link| !is_typo(link.as_str())).map(|link| link.start()..link.end());
    links.chain(NOTATION.find_iter(text).map(|found| found.range())).collect()
}

/// Counts as word processors do: whatever stands between spaces or dashes and has a letter or digit.
pub fn count_words(text: &str) -> usize {
    let parts = text.split(|c: char| c.is_whitespace() || c == '—');
    parts.filter(|part| part.contains(char::is_alphanumeric)).count()
}

pub fn is_apostrophe(c: char) -> bool {
    matches!(c, '\'' | '’')
}
