use std::ops::Range;

use anyhow::Result;

use crate::Folders;
use crate::english::Dialect;
use crate::models::Store;
use crate::suggest::{Answer, Question};
use crate::text::{Format, Prose, check_span};
use crate::worker::{Resident, Setup};

/// A loaded model, with the command line's default settings.
pub struct Suggester(Resident);

impl Suggester {
    /// Loads a model by hub name or folder. One that is not on disk is downloaded first.
    pub fn load(model: &str) -> Result<Self> {
        let folder = Store::of_user(&Folders::of_user()?.data).fetch(model, drop)?;
        Resident::load(Setup { folder, device: Default::default(), precision: Default::default() }).map(Self)
    }

    /// Substitutes for the words in a range of bytes. An empty range is a caret, and means the word there.
    pub fn suggest(&mut self, text: &str, span: Range<usize>, format: Format) -> Result<Answer> {
        check_span(text, &span)?;
        let Some(target) = Prose::new(text, format).target(&span) else { return Ok(Answer::default()) };
        let question = Question::about(&target, Dialect::of(text), Default::default());
        Ok(Answer::new(&target, &self.0.run(|engine| engine.rank(&question, &|| false))?, None))
    }
}
