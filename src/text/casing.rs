/// How a word is capitalised.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Casing {
    Lower,
    Capital,
    /// Each of several words has a capital, as in a heading.
    Title,
    Upper,
}

impl Casing {
    pub fn of(text: &str) -> Self {
        let is_capital = |word: &str| word.starts_with(char::is_uppercase);
        if !is_capital(text) {
            Self::Lower
        } else if text.chars().nth(1).is_some() && !text.contains(char::is_lowercase) {
            Self::Upper
        } else if text.contains(' ') && text.split_whitespace().all(is_capital) {
            Self::Title
        } else {
            Self::Capital
        }
    }

    /// Adds this casing's capitals to `text`, and keeps those that it has.
    pub fn apply(self, text: &str) -> String {
        match self {
            Self::Lower => text.to_owned(),
            Self::Capital => capitalise(text),
            Self::Title => text.split_inclusive(' ').map(capitalise).collect(),
            Self::Upper => text.to_uppercase(),
        }
    }
}

fn capitalise(text: &str) -> String {
    let mut chars = text.chars();
    chars.next().into_iter().flat_map(char::to_uppercase).chain(chars).collect()
}
